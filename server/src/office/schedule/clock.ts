import type { Runtime } from '../../runtime/context.ts'

export async function openClock(_runtime: Runtime): Promise<{ close(): Promise<void> }> {
  return { close: async () => {} }
}
