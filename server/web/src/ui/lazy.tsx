import { signal } from '@preact/signals'
import type { ComponentType, FunctionComponent } from 'preact'
import { useEffect } from 'preact/hooks'
import { Broken } from './Broken.tsx'

/** Keeps a component out of the page's first load. It is fetched when it is first shown. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): FunctionComponent<Props> {
  const loaded = signal<ComponentType<Props> | 'failed' | null>(null)
  return function Lazy(props) {
    useEffect(() => {
      load().then(
        (component) => (loaded.value = component),
        () => (loaded.value = 'failed'),
      )
    }, [])
    const Loaded = loaded.value
    return Loaded === 'failed' ? <Broken /> : Loaded && <Loaded {...props} />
  }
}
