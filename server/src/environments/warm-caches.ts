// The package caches that a project's next install starts with, so that it downloads only what is new.
// They are stored like an environment, with no inputs, so that the same disk limit covers them.
import { hash } from 'node:crypto'
import { cachedEntries } from './cached.ts'
import type { EnvironmentSpec, Inputs } from './contract.ts'
import { copyOut } from './copy.ts'
import { scanWritten } from './scan.ts'
import { discard, hasRoom, keepEnvironment, type Kept, listEnvironments } from './store.ts'

/** Counted from the first install. Later installs only add to the caches, so without an end they would keep growing. */
const LIFE_MS = 30 * 86_400_000

const NO_INPUTS: Inputs = {
  files: [],
  read: [],
  buildsSource: false,
  listed: [],
  words: [],
  version: null,
  listsPackages: false,
}

const keyOf = ({ setup }: EnvironmentSpec): string => `caches${hash('sha1', setup)}`

export const findWarmCaches = (spec: EnvironmentSpec): Kept | undefined =>
  listEnvironments(spec, keyOf(spec))[0]

/** Only from an install on the user's own commit, because an install runs scripts that a worker can write. */
export async function keepWarmCaches(
  spec: EnvironmentSpec,
  root: string,
  signal: AbortSignal,
): Promise<void> {
  const { outputs, obstacle } = await scanWritten(root, cachedEntries(root), new Map())
  if (outputs.written.length === 0 || obstacle || !(await hasRoom(spec, outputs.bytes))) return
  const earlier = listEnvironments(spec, keyOf(spec))
  const madeAt = Date.now()
  const expiresAt = earlier[0]?.expiresAt ?? madeAt + LIFE_MS
  const record = { madeAt, expiresAt, inputs: NO_INPUTS, outputs, obstacle }
  await keepEnvironment(spec, keyOf(spec), record, (kept) => copyOut(root, kept, outputs, signal))
  for (const { folder } of earlier) await discard(folder)
}
