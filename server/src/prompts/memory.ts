import type { Briefing } from './briefing.ts'
import { headed, quote } from './layout.ts'

/** Those who set direction and plan. A worker or an evaluator has its task. */
const READERS = ['opord', 'directive', 'plan', 'diagnosis', 'council']

export function projectMemory({ run: { memory, route }, call }: Briefing): string {
  if (!memory || !(READERS.includes(call.kind) || route === 'council')) return ''
  return headed("The project's memory and dashboard", quote(memory.notes), quote(memory.dashboard))
}
