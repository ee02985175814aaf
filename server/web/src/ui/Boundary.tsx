import type { ComponentChildren } from 'preact'
import { useErrorBoundary } from 'preact/hooks'

/** One part that cannot be drawn must not take the page, and SCRAM, with it. */
export function Boundary({
  fallback,
  children,
}: {
  fallback: ComponentChildren
  children: ComponentChildren
}): ComponentChildren {
  const [error] = useErrorBoundary((cause) => console.warn(cause))
  return error ? fallback : children
}
