import { loadWholeRun } from '../data/messages.ts'
import { useReading } from '../data/reading.ts'

/** Reads all of a run's messages, and again after each catch-up. */
export function useWholeRun(run: number): 'loading' | 'loaded' | 'failed' {
  const { value, problem } = useReading(() => loadWholeRun(run).then(() => 'loaded' as const), [run])
  return problem === null ? (value ?? 'loading') : 'failed'
}
