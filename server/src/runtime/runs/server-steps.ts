// The steps that the server carries out itself.
import { setTimeout as sleep } from 'node:timers/promises'
import type { ServerStep, StepOf } from '../../domain/runs/job.ts'
import type { Results } from '../../pipeline/core/events.ts'
import { taskByKey } from '../../pipeline/core/tasks.ts'
import { withStanding } from '../../pipeline/tasks/checks.ts'
import type { Staff } from '../../staff/staff.ts'
import { closedProposals } from '../../store/council.ts'
import { inOrder } from '../../system/in-order.ts'
import { commitTask } from '../changes/commit.ts'
import { catchUp, deliver } from '../changes/deliver.ts'
import { compareActions } from '../changes/outgoing.ts'
import { keepWork } from '../changes/rescue.ts'
import { settle } from '../changes/settle.ts'
import type { TrialParts } from '../changes/trial.ts'
import type { RunAttempt } from '../jobs/owner.ts'
import { projectOf, repositoryOf, taskWorktree } from '../projects/folders.ts'
import type { IssueParts } from '../projects/issues.ts'
import { launchCommit } from '../proofs/launch.ts'
import { knownResults, resultsOf } from '../proofs/results.ts'
import { proveTask } from '../proofs/step.ts'
import { act, type ActParts } from './act.ts'
import { openProject } from './open-project.ts'
import { restaffRuns } from './restaff.ts'
import { applyStaffing } from './staffing.ts'
import type { Runs } from './transition.ts'
import { vetPlan } from './vet-plan.ts'

export interface StepParts extends TrialParts, ActParts, IssueParts {
  staff: Staff
  runs: Runs
}

export interface StepRules<Kind extends ServerStep['kind'] = ServerStep['kind']> {
  /** Those in `checks` run the project's commands in the sandbox. */
  lane: 'checks' | 'server' | 'waits'
  /** It starts no agent and no command, and SCRAM does not hold it. */
  isHarmless?: true
  perform(parts: StepParts, attempt: RunAttempt, step: StepOf<Kind>): Promise<Results[Kind]>
  /** It waits until no other run of the project is delivering. */
  needsTurn?: true
  /** The commits that the run builds on after this result, which other hosts must then be able to fetch. */
  buildsOn?(result: Results[Kind]): string[]
}

/** How long a merge that no task needs waits for others to be checked with. */
const MERGE_WAIT_MS = 10_000

const SERVER_STEPS: { [Kind in ServerStep['kind']]: StepRules<Kind> } = {
  open_project: {
    lane: 'server',
    perform: (parts, { run }) => openProject(parts, run),
    buildsOn: ({ base }) => [base],
  },
  vet_plan: {
    lane: 'server',
    perform: (parts, { run }, { commands }) => vetPlan(parts, run, commands),
  },
  check_baseline: {
    lane: 'checks',
    async perform(parts, attempt, step) {
      const wanted = { ...step, judgesWork: false }
      const standing = withStanding(attempt.run, []).filter((command) => step.commands.includes(command))
      const known =
        !step.background && (await knownResults(parts, attempt, { ...wanted, commands: standing }))
      return known || resultsOf(parts, attempt, wanted)
    },
  },
  commit: {
    lane: 'server',
    perform: ({ workspace }, { run }, step) =>
      inOrder(taskWorktree(run.id, step.task), () =>
        commitTask(repositoryOf(workspace, run), run, taskByKey(run, step.task), step),
      ),
  },
  check_task: {
    lane: 'checks',
    perform(parts, attempt, step) {
      // A task that carries all of the run's work has it on a newer base.
      const { carry, base } = taskByKey(attempt.run, step.task)
      return resultsOf(parts, attempt, { ...step, base: (carry === attempt.run.head && base) || undefined })
    },
  },
  prove: { lane: 'checks', perform: proveTask },
  launch: { lane: 'checks', perform: launchCommit },
  launch_final: {
    lane: 'checks',
    perform: (parts, attempt, step) => launchCommit(parts, attempt, { ...step, decides: true }),
  },
  merge: {
    lane: 'server',
    perform: ({ workspace }, { run }, { commit, onto }) => repositoryOf(workspace, run).land(commit, onto),
    buildsOn: (merged) => (merged.ok ? [merged.commit] : []),
  },
  await_merges: {
    lane: 'waits',
    isHarmless: true,
    perform: (_, { signal }) => sleep(MERGE_WAIT_MS, {}, { signal }),
  },
  check_merge: { lane: 'checks', perform: resultsOf },
  catch_up: {
    lane: 'server',
    needsTurn: true,
    perform: (parts, { run }, { commit }) => catchUp(parts, run, commit),
    buildsOn: (caught) => [
      ...(caught.ok ? caught.delivery.places.map(({ commit }) => commit) : []),
      caught.base,
    ],
  },
  check_final: { lane: 'checks', perform: resultsOf },
  check_place: { lane: 'checks', perform: resultsOf },
  launch_place: {
    lane: 'checks',
    perform: (parts, attempt, step) => launchCommit(parts, attempt, { ...step, decides: false }),
  },
  deliver: {
    lane: 'server',
    perform: (parts, { run }) => deliver(parts, run),
    buildsOn: (result) => (result.delivered ? [result.commit] : []),
  },
  accept: {
    lane: 'checks',
    async perform(parts, attempt, { change }) {
      const request = { action: 'accept' as const, changes: [{ run_id: change }] }
      const { commit } = await settle(parts, attempt, projectOf(attempt.run).id, request)
      return { commit }
    },
    buildsOn: ({ commit }) => [commit],
  },
  compare_actions: {
    lane: 'server',
    perform: ({ core, workspace }, { run }, step) =>
      compareActions(core, repositoryOf(workspace, run), run, step),
  },
  act: { lane: 'server', perform: act },
  keep_work: {
    lane: 'server',
    isHarmless: true,
    perform: ({ core, workspace }, { run }) => keepWork(core, repositoryOf(workspace, run), run),
  },
  vet_staffing: {
    lane: 'server',
    isHarmless: true,
    perform: ({ staff }, _, { wanted }) => staff.vet(wanted),
  },
  apply_staffing: {
    lane: 'server',
    isHarmless: true,
    async perform(parts, { run }, step) {
      const result = await applyStaffing(parts.staff, parts.core.database, run, step)
      await restaffRuns(parts)
      return result
    },
  },
  open_council: {
    lane: 'server',
    perform: async ({ core }) => ({ closed: await closedProposals(core.database) }),
  },
}

export function rulesOfStep({ kind }: ServerStep): StepRules {
  return SERVER_STEPS[kind] as StepRules
}
