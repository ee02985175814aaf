import type { InstantAgent } from './agent.ts'

/** A product under measurement, in a temporary folder. Disposing of it stops it and deletes the folder. */
export interface Contender extends AsyncDisposable {
  name: string
  folder: string
  agent: InstantAgent
  /** Resolves once it takes orders. */
  start(): Promise<void>
  stop(): Promise<unknown>
  pid(): number | undefined
  /** Does all that comes before an order, and returns the one request that gives it. */
  draftOrder(): Promise<() => Promise<unknown>>
  /** Whether all its orders have been dealt with. Throws if one failed, so that no failure counts as a call. */
  isIdle(): Promise<boolean>
}
