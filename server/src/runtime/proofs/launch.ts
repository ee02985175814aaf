// Starts the project's `run` command on a commit, and on the base too where that shows who is to blame.
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { permitCommand } from '../../adapters/shell-gate.ts'
import { storable } from '../../domain/clean.ts'
import type { ProjectSettings } from '../../domain/projects/project.ts'
import { hasFailed, type Launch, type Sighting, sighting } from '../../domain/runs/launch.ts'
import { approvedSettings } from '../../domain/runs/run.ts'
import { compareLaunches, isInDoubt } from '../../pipeline/proofs/launch-verdict.ts'
import type { LaunchResult } from '../../runner/contract.ts'
import { findBrowser } from '../../sandbox/programs.ts'
import { saveScreenshots } from '../../store/screenshots.ts'
import { findMissingTools } from '../../workspace/missing-tools.ts'
import type { RunAttempt } from '../jobs/owner.ts'
import { partOf } from '../jobs/supervise.ts'
import { jobWorktree, removeJobFolder, repositoryOf } from '../projects/folders.ts'
import { versionsAt } from '../projects/versions.ts'
import type { CheckParts } from './checks.ts'
import { shellSpec } from './shell-spec.ts'

/** A standing check whose output `run` may need. */
const BUILDS = /\b(build|compile|bundle|package|assemble)\b(?![./])|^make$/
const ONLY_OPENS = /^(?:open|xdg-open|start)\s+(["']?)([\w ./-]+\.html?)\1$/

/** What runs before the `run` command. */
export function preparationsOf({ setup, checks }: ProjectSettings): string[] {
  return [...(setup ? [setup] : []), ...checks.filter((check) => BUILDS.test(check))]
}

export const pageOpenedBy = (command: string): string | null => ONLY_OPENS.exec(command)?.[2] ?? null

export async function launchCommit(
  parts: CheckParts,
  attempt: RunAttempt,
  { commit, command, decides }: { commit: string; command: string; decides: boolean },
): Promise<Launch> {
  const { run, id } = attempt
  const { database, redact } = parts.core
  const tree = await repositoryOf(parts.workspace, run).treeOf(commit)
  const earlier = [run.launch, ...run.tasks.map(({ launch }) => launch)].filter((launch) => launch !== null)
  const same = earlier.find((launch) => launch.tree === tree && launch.command === command)
  // A failure may have been the machine's, so it is tried again.
  if (same && (same.asBefore || (!hasFailed(same) && (same.decided || !isInDoubt(same))))) return same

  const seen = await start(parts, attempt, commit, command)
  const before =
    decides && isInDoubt(seen) && run.base && !run.project?.empty
      ? await start(parts, { ...attempt, id: partOf(id, 'no-change') }, run.base, command)
      : null
  const ids = earlier.flatMap(({ screenshots }) => screenshots.map((shot) => shot.id))
  return {
    command,
    tree,
    ...compareLaunches(seen, before),
    decided: decides,
    output: storable(redact(seen.output)),
    text: storable(redact(seen.text)),
    screenshots: await database.transaction((sql) => saveScreenshots(sql, run.id, seen.images, ids)),
  }
}

async function start(
  parts: CheckParts,
  attempt: RunAttempt,
  commit: string,
  command: string,
): Promise<Sighting> {
  const { run, id } = attempt
  const { home, env } = parts.core.config
  const { copy } = approvedSettings(run)
  const commands = preparationsOf(approvedSettings(run))
  const repository = repositoryOf(parts.workspace, run)
  const versions = await versionsAt(parts.core.config, repository, commit)
  const [missing] = findMissingTools([...commands, command], { ...env, ...versions.env })
  if (missing) return sighting('not_started', `This host has no ${missing.tool}.`)

  const results = await parts.supervisor
    .shell(attempt, async () => {
      const { path: root } = await repository.openWorktree(jobWorktree(id), {
        base: commit,
        copy,
        throwaway: true,
      })
      const spec = await shellSpec(parts, run, commands, { path: root, commit })
      const page = pageOpenedBy(command)
      const launching = {
        command,
        browser: findBrowser(env) ?? null,
        file: page ? pathToFileURL(path.join(spec.cwd, page)).href : null,
      }
      return permitCommand(command, root, spec.cwd).allow ? { ...spec, launching } : { ...spec, commands: [] }
    })
    .finally(() => removeJobFolder(home, parts.workspace, attempt))
  const failed = results.find(({ outcome }) => outcome === 'failed')
  if (failed) return sighting('not_started', `$ ${failed.command}\n${failed.output}`)
  return (
    (results.at(-1) as LaunchResult | undefined)?.sighting ??
    sighting('not_started', 'It is an outward action.')
  )
}
