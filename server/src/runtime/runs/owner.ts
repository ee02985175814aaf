// A run as the owner of jobs: each is a step that the pipeline asked for, and its result is an event.
import { callKey } from '../../domain/office/office.ts'
import { type Call, isCall, type RunJob, type ServerStep, type Step } from '../../domain/runs/job.ts'
import type { Reply } from '../../domain/runs/replies.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Outcome, Results } from '../../pipeline/core/events.ts'
import { isHeld } from '../../pipeline/release.ts'
import { type CallRules, rulesOf } from '../../prompts/call-kinds.ts'
import { loadRun } from '../../store/run-states.ts'
import { stopTree } from '../../store/sessions.ts'
import type { Workspace } from '../../workspace/contract.ts'
import { openTurns } from '../changes/turns.ts'
import type { Core } from '../context.ts'
import { type Lane, openLane } from '../jobs/lanes.ts'
import type { Attempt, Owner, RunAttempt } from '../jobs/owner.ts'
import { projectOf } from '../projects/folders.ts'
import { share } from '../projects/share.ts'
import { callForRun, type RunCallParts } from './call.ts'
import { followingProject } from './follow.ts'
import { rulesOfStep, type StepParts, type StepRules } from './server-steps.ts'

type LaneName = CallRules['lane'] | StepRules['lane']

export function runOwner(parts: RunCallParts & StepParts): Owner<RunJob> {
  const { core, workspace, runs } = parts
  const { config, database, host } = core
  const lanes: Record<LaneName, Lane> = {
    workers: openLane(config.slots),
    checks: openLane(config.slots),
    staff: openLane(3),
    intake: openLane(2),
    server: openLane(4),
    waits: openLane(Infinity),
  }
  const turnLaneOf = openTurns(core)

  /** Null when the run no longer wants the job, or now holds it back. */
  async function lookUp(ref: RunJob, attempt: Attempt): Promise<RunAttempt | null> {
    const { context: run } = await loadRun(database, ref.run)
    const job = run.jobs.find(({ id }) => id === ref.job)
    return job && (attempt.hasStarted || !isHeld(run, job)) ? { ...attempt, run, job } : null
  }

  return {
    async needs(ref, attempt) {
      const found = await lookUp(ref, attempt)
      if (!found) return null
      const {
        run,
        job: { step },
      } = found
      const waitsForTurn =
        !isCall(step) && rulesOfStep(step).needsTurn && !run.hasTurn && run.tasks.length > 0
      const { lane } = isCall(step) ? rulesOf(step) : rulesOfStep(step)
      return {
        lane: waitsForTurn ? turnLaneOf(projectOf(run).id) : lanes[lane],
        isTurn: waitsForTurn,
        group: ref.run,
        agent: isCall(step) ? step.agent : null,
        isHarmless: !isCall(step) && rulesOfStep(step).isHarmless,
        // An approved outward action is not among them, since it never runs in the sandbox.
        commandsOf: lane === 'workers' || lane === 'checks' ? ref.run : undefined,
      }
    },
    async perform(ref, queued) {
      const attempt = await lookUp(ref, queued)
      if (!attempt) return null
      const { step } = attempt.job
      const outcome = await followingProject(
        { database, runs },
        attempt.run,
        async (run): Promise<Outcome> =>
          isCall(step)
            ? callForRun(parts, { ...attempt, run }, step)
            : { ok: true, result: await rulesOfStep(step).perform(parts, { ...attempt, run }, step) },
      )
      if (outcome.ok && host.hasPeers) await shareResult(core, workspace, attempt.run, step, outcome.result)
      return outcome
    },
    takeResult: (sql, { run, job }, outcome, spend) =>
      runs.apply(sql, { run, key: `job ${job}` }, { type: 'job_ended', job, outcome, spend }),
    async takeLoss(sql, { id, run, job }, spend) {
      if (!spend) return
      const step = (await loadRun(sql, run)).context.jobs.find((each) => each.id === job)?.step
      // Its children work in a folder of the dead host.
      if (step && isCall(step)) await stopTree(sql, callKey(step.agent, id), 'Its call has ended.')
      await runs.apply(sql, { run, key: `call ${id}` }, { type: 'charged', job, spend })
    },
  }
}

/** Before the run is told of a result, so that another host can fetch whatever commit it builds on. */
async function shareResult(
  core: Core,
  workspace: Workspace,
  run: Run,
  step: Step,
  result: unknown,
): Promise<void> {
  const commits = isCall(step)
    ? [rulesOf(step).buildsOn?.(result as Reply<Call['kind']>, run, step)]
    : (rulesOfStep(step).buildsOn?.(result as Results[ServerStep['kind']]) ?? [])
  for (const commit of commits.filter((each) => typeof each === 'string'))
    await share(core, workspace, (run.project ?? (result as Results['open_project']).project).id, commit)
}
