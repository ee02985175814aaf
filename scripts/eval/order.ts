import type { Files } from './fixture.ts'

/** Agents are given only `text`. The reference proves, in the tests, that the hidden check can be met. */
export type Order = { id: string; text: string } & (
  | { kind: 'question'; check: RegExp; reference: string }
  /** `check` is a module that runs in the delivered files, with `assert`, `fs` and `spawnSync` in scope. */
  | { kind: 'work'; check: string; reference: Files }
)
