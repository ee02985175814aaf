// Copies of an environment that are made while the chairman reads the plan. A checkout takes one by renaming it.
import { randomUUID } from 'node:crypto'
import { globSync, statSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import path from 'node:path'
import { buildOnce, copyTrees } from '../system/files.ts'
import type { EnvironmentSpec } from './contract.ts'
import { filesOf, hasRoom, type Kept, markUsed, SPARE, trimEnvironments } from './store.ts'

/** The checkouts of a small change: the baseline, the worker's, the checks' and the evaluator's. */
const WANTED = 4

const sparesOf = ({ folder }: Kept): string[] => globSync(`${SPARE}*`, { cwd: folder })

/** `root` is a checkout. A rename cannot leave its file system. */
export async function makeSpares(
  spec: EnvironmentSpec,
  kept: Kept,
  root: string,
  signal: AbortSignal,
): Promise<void> {
  await markUsed(kept)
  if (!kept.outputs || statSync(root).dev !== statSync(kept.folder).dev) return
  if (!(await hasRoom(spec, (WANTED + 1) * kept.outputs.bytes))) return
  for (let made = 0; made < WANTED && sparesOf(kept).length < WANTED; made++) {
    const spare = path.join(kept.folder, SPARE + randomUUID())
    await buildOnce(spare, (draft) => copyTrees([filesOf(kept.folder)], draft, signal))
  }
  await trimEnvironments(path.dirname(spec.folder), spec.limitBytes)
}

/** The folder of one that nobody else will get, or null. Its files are the caller's to move, and the rest to remove. */
export async function takeSpare(kept: Kept): Promise<string | null> {
  const taken = path.join(path.dirname(kept.folder), `.taken-${randomUUID()}`)
  for (const name of sparesOf(kept)) {
    const isMine = await rename(path.join(kept.folder, name), taken).then(
      () => true,
      () => false,
    )
    if (isMine) return taken
  }
  return null
}
