import { effect, signal } from '@preact/signals'

const KEY = 'echelon.theme'

/** `system`, `light` or `dark`. */
export const theme = signal(localStorage.getItem(KEY) ?? 'system')
effect(() => void (document.documentElement.dataset.theme = theme.value))

export function chooseTheme(choice: string): void {
  localStorage.setItem(KEY, choice)
  theme.value = choice
}
