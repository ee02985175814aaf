// A run as the database holds it.
import { z } from 'zod'
import { Problem } from '../domain/problem.ts'
import { Run } from '../domain/run.ts'

type Unparsed = { version: number } & Record<string, unknown>

/** `UPGRADES[n]` turns version n + 1 into version n + 2. A change to `Run` or to a state's name adds one. */
const UPGRADES: ((stored: Unparsed) => Unparsed)[] = []

export const RUN_VERSION = UPGRADES.length + 1

const StoredRun = z.object({
  version: z.number(),
  /** The machine's state: a name, or a phase with the state inside it. */
  value: z.union([z.string(), z.record(z.string(), z.string())]),
  context: Run,
})
export type StoredRun = z.infer<typeof StoredRun>

export function parseStoredRun(json: unknown): StoredRun {
  const stored = z.looseObject({ version: z.int().min(1) }).parse(json)
  if (stored.version > RUN_VERSION) {
    throw new Problem(
      `A run was stored by a newer Echelon (version ${stored.version}; this one reads up to ${RUN_VERSION}). Upgrade Echelon.`,
    )
  }
  const upgraded = UPGRADES.slice(stored.version - 1).reduce((older, upgrade) => upgrade(older), stored)
  return StoredRun.parse({ ...upgraded, version: RUN_VERSION })
}
