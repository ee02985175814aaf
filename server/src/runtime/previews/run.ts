// One preview from its checkout to its end: setup, build and the `run` command, as the proofs start them.
import { randomBytes } from 'node:crypto'
import { permitCommand } from '../../adapters/shell-gate.ts'
import type { Config } from '../../config/config.ts'
import { lanAddresses, listenAddresses } from '../../config/lan.ts'
import { storable } from '../../domain/clean.ts'
import { messageOf, Problem } from '../../domain/problem.ts'
import type { PreviewLink } from '../../domain/projects/preview.ts'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import type { PreviewResult, Serving, ShellSpec } from '../../runner/contract.ts'
import { entrancePath } from '../../runner/preview/entrance.ts'
import { changeOfRun } from '../../store/changes.ts'
import { type LivePreview, markRunning, type Stop } from '../../store/previews.ts'
import { projectById } from '../../store/projects.ts'
import { loadRun } from '../../store/run-states.ts'
import { poll } from '../../system/poll.ts'
import type { TrialParts } from '../changes/trial.ts'
import { shellLogging } from '../jobs/logging.ts'
import type { CheckAttempt } from '../jobs/owner.ts'
import { Cutoff } from '../jobs/supervise.ts'
import { jobWorktree, removeJobFolder, repositoryOf } from '../projects/folders.ts'
import { withProjectAsItIs } from '../projects/project.ts'
import { pageOpenedBy, preparationsOf } from '../proofs/launch.ts'
import { shellSpec } from '../proofs/shell-spec.ts'

export type PreviewParts = TrialParts

/** Never throws. Gives why it ended, once all its processes have. */
export async function runPreview(
  parts: PreviewParts,
  wanted: LivePreview,
  signal: AbortSignal,
): Promise<Stop> {
  try {
    return await serve(parts, wanted, signal)
  } catch (error) {
    // Only a SCRAM, or a host that is cut off, stops a runner that is still wanted.
    if (error instanceof Cutoff && error.cause === 'stopped') return { reason: 'scram' }
    return { reason: 'error', detail: storable(parts.core.redact(messageOf(error))).slice(0, 1000) }
  }
}

async function serve(parts: PreviewParts, wanted: LivePreview, signal: AbortSignal): Promise<Stop> {
  const { config, database, log } = parts.core
  const { job, command } = wanted
  const { run, commit } = await subjectOf(parts, wanted)
  const attempt: CheckAttempt = { id: job, hasStarted: false, signal, log, noteWait() {}, run }
  const grant = randomBytes(32).toString('base64url')

  function announce({ port }: Serving): void {
    const ends_at = new Date(Date.now() + config.previews.totalMs).toISOString()
    const facts = { links: linksOf(config, port, grant), ends_at }
    const store = (): Promise<boolean> =>
      markRunning(database, job, facts).then(
        () => true,
        () => false,
      )
    poll(store, { everyMs: 1000, signal }).catch(() => {})
  }

  await parts.sandbox.wait(run.id, signal)
  try {
    const spec = await specOf(parts, attempt, { commit, command, grant })
    if (!permitCommand(command, spec.root ?? spec.cwd, spec.cwd).allow) return { reason: 'outward' }
    const results = await parts.supervisor.shell(attempt, async () => spec, announce)
    return { reason: (results.at(-1) as Partial<PreviewResult>).stopped ?? 'setup_failed' }
  } finally {
    removeJobFolder(config.home, parts.workspace, attempt)
  }
}

async function subjectOf(
  { core: { database } }: PreviewParts,
  { run_id }: LivePreview,
): Promise<{ run: Run; commit: string }> {
  const change = await changeOfRun(database, run_id)
  const project = change && (await projectById(database, change.project_id))
  if (!change || !project) throw new Problem('Its project is gone.')
  const { context } = await loadRun(database, change.latest_run_id)
  return { run: withProjectAsItIs(context, project), commit: change.commit }
}

async function specOf(
  parts: PreviewParts,
  attempt: CheckAttempt,
  { commit, command, grant }: { commit: string; command: string; grant: string },
): Promise<ShellSpec> {
  const { run, id } = attempt
  const { previews, lan } = parts.core.config
  const settings = approvedSettings(run)
  const source = { base: commit, copy: settings.copy, throwaway: true }
  const { path } = await repositoryOf(parts.workspace, run).openWorktree(jobWorktree(id), source)
  const page = pageOpenedBy(command)
  return {
    ...(await shellSpec(parts, run, preparationsOf(settings), { path, commit })),
    logging: await shellLogging(parts.core, attempt, 'preview'),
    previewing: { ...previews, command, page, grant, addresses: listenAddresses(lan), server: process.pid },
  }
}

/** `localhost` has other cookies than 127.0.0.1, where the page is. */
function linksOf({ previews: { publicUrl }, lan }: Config, port: number, grant: string): PreviewLink[] {
  const link = (way: PreviewLink['way'], origin: string): PreviewLink => ({
    way,
    url: origin + entrancePath(grant),
  })
  return [
    ...(publicUrl ? [link('public', publicUrl)] : []),
    ...(lan ? lanAddresses(lan) : []).map((address) => link('lan', `http://${address}:${port}`)),
    link('local', `http://localhost:${port}`),
  ]
}
