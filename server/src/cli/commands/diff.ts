import type { SupabaseClient } from '@supabase/supabase-js'
import { Option } from 'commander'
import { type Config, loadConfig } from '../../config/config.ts'
import { Problem } from '../../domain/problem.ts'
import { joinPatches } from '../../domain/review/patch.ts'
import type { Command } from '../command.ts'
import { findChange, readProjectOf } from '../company/changes.ts'
import { reachCompany } from '../company/reach.ts'
import { readRun } from '../company/runs.ts'
import { type DiffChoice, type WantedDiff, wantedDiffs } from '../shared/wanted-diffs.ts'
import { printDiff } from '../terminal/diff.ts'
import { warn } from '../terminal/print.ts'
import { parseChangeId } from '../values.ts'
import { nextSteps } from '../views/change.ts'

export function declare(command: Command): void {
  command
    .description("Print a run's change, or the work that it kept, as a unified diff")
    .argument('<run>', "the run's number", parseChangeId)
    .option('--since <revision>', 'only what has changed since that revision', parseChangeId)
    .addOption(
      new Option('--branch <name>', 'only this branch of a failed or cancelled run').conflicts('since'),
    )
    .addOption(
      new Option('--outgoing', 'what its latest outward action sends out').conflicts(['since', 'branch']),
    )
    .examples('diff 4', 'diff 4 --since 1', 'diff 4 | git apply --stat')
    .action(diff)
}

async function diff(run: number, choice: DiffChoice): Promise<void> {
  const config = loadConfig()
  const db = await reachCompany(config)
  const { project_id: project } = await readRun(db, run)
  const change = (await findChange(db, run))?.change
  // All are read first, so that a pipe gets all of them or nothing.
  const patches: { note: string | null; patch: Buffer }[] = []
  for (const wanted of await wantedDiffs(db, run, change, choice)) {
    const patch = (await fromGit(config, db, project, wanted)) ?? (await fromRows(run, wanted))
    patches.push({ note: wanted.note, patch })
  }
  for (const { note, patch } of patches) {
    if (note) warn(note, 'dim')
    printDiff(patch)
  }
  if (change && !choice.outgoing && process.stdout.isTTY) warn(`\n${nextSteps(change).join('\n')}`, 'dim')
}

async function fromGit(
  config: Config,
  db: SupabaseClient,
  project: number | null,
  { range }: WantedDiff,
): Promise<Buffer | null> {
  if (project === null || !range) return null
  const { wholeDiff } = await import('../../workspace/mirror/whole-diff.ts')
  const wanted = { from: range.base, to: range.head, binary: !process.stdout.isTTY }
  return wholeDiff(config, await readProjectOf(db, project), wanted)
}

/** The copy that the page shows, for work on another host. */
async function fromRows(run: number, { range, stored }: WantedDiff): Promise<Buffer> {
  const rows = await stored()
  const { isWholeCopy } = await import('../../runtime/changes/diffs.ts')
  if (!rows || !isWholeCopy(rows)) {
    const elsewhere = range
      ? `Run this on the host that has the project, or read commit ${range.head} in its repository.`
      : `"echelon show ${run}" names the branch that has the work.`
    const fault = `Only the stored copy of this diff is here, and it is not whole. ${elsewhere}`
    // What is piped may be applied.
    if (!process.stdout.isTTY || !rows) throw new Problem(fault)
    warn(fault)
  }
  return Buffer.from(joinPatches(rows))
}
