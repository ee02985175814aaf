// Passes each job's result to the phase, route or task that asked for it.
import type { Step } from '../domain/runs/job.ts'
import type { Run } from '../domain/runs/run.ts'
import { takeJudgement } from './andon/judgement.ts'
import { charge } from './core/budget.ts'
import type { EventOf, Results } from './core/events.ts'
import type { Taker, Turn } from './core/turn.ts'
import { takeFailure } from './failure.ts'
import { takeIntake, takeProject } from './phases/1-intake.ts'
import { takeOpord } from './phases/2-ceo.ts'
import { takeArgument, takeDirective, takeRuling } from './phases/3-clevel.ts'
import { takePlan } from './phases/4-leader.ts'
import { takeCommit, takeWork } from './phases/5-worker.ts'
import {
  takeAcceptance,
  takeCatchUp,
  takeDelivery,
  takeFinalChecks,
  takeFinalLaunch,
  takePlace,
  takePlaceLaunch,
} from './phases/6-review.ts'
import { takeKeptWork, takeSummary } from './phases/7-report.ts'
import { takeBaseline } from './proofs/baseline.ts'
import { takeLaunch } from './proofs/launch.ts'
import { takeProof } from './proofs/step.ts'
import { takeAction, takeOutgoing } from './requests/actions.ts'
import { takeVetting } from './requests/approval.ts'
import { takeChoice, takeDiagnosis, takeRemedies } from './routes/bugfix.ts'
import { takeAgenda, takeClosedProposals } from './routes/council.ts'
import { takeResearch } from './routes/research.ts'
import { takeApplied, takeDraft, takeVetted } from './routes/staffing.ts'
import { takeMerge, takeMergeChecks, takeMergeWait } from './tasks/merge-queue.ts'
import { takeEvaluation, takeTaskChecks } from './tasks/review.ts'

const takers: { [Kind in Step['kind']]: Taker<Kind> } = {
  intake: takeIntake,
  research: takeResearch,
  open_project: takeProject,
  opord: takeOpord,
  debate: takeArgument,
  ruling: takeRuling,
  directive: takeDirective,
  plan: takePlan,
  vet_plan: takeVetting,
  check_baseline: takeBaseline,
  work: takeWork,
  commit: takeCommit,
  check_task: takeTaskChecks,
  prove: takeProof,
  launch: takeLaunch,
  launch_final: takeFinalLaunch,
  evaluate: takeEvaluation,
  merge: takeMerge,
  await_merges: takeMergeWait,
  check_merge: takeMergeChecks,
  catch_up: takeCatchUp,
  check_final: takeFinalChecks,
  check_place: takePlace,
  launch_place: takePlaceLaunch,
  deliver: takeDelivery,
  accept: takeAcceptance,
  compare_actions: takeOutgoing,
  act: takeAction,
  report: takeSummary,
  keep_work: takeKeptWork,
  andon: takeJudgement,
  staffing: takeDraft,
  vet_staffing: takeVetted,
  apply_staffing: takeApplied,
  open_council: takeClosedProposals,
  council: takeAgenda,
  diagnosis: takeDiagnosis,
  remedies: takeRemedies,
  choice: takeChoice,
}

export function takeCharge(turn: Turn, { job, spend }: EventOf<'charged'>): void {
  charge(turn, stepOfJob(turn.run, job), spend)
}

function stepOfJob({ jobs, withdrawnCalls }: Run, job: number | null): Step | null {
  return jobs.find(({ id }) => id === job)?.step ?? withdrawnCalls?.[job ?? ''] ?? null
}

export function takeResult(turn: Turn, { job: id, outcome, spend }: EventOf<'job_ended'>): void {
  const { run } = turn
  const job = run.jobs.find((candidate) => candidate.id === id && candidate.released)
  const isAwaited = job !== undefined || run.withdrawn.includes(id)
  if (spend && isAwaited) charge(turn, stepOfJob(run, id), spend)
  run.withdrawn = run.withdrawn.filter((other) => other !== id)
  delete run.withdrawnCalls?.[id]
  if (!outcome.ok && outcome.failure.reason === 'forbidden' && isAwaited) {
    turn.effects.push({
      type: 'scram',
      scram: { cause: 'action', run: run.id, detail: outcome.failure.message },
    })
  }
  if (!job) return

  run.jobs = run.jobs.filter((other) => other.id !== id)
  if (!outcome.ok) return takeFailure(turn, job, outcome.failure)
  const take = takers[job.step.kind] as Taker<Step['kind']>
  take(turn, outcome.result as Results[Step['kind']], job.step, job)
}
