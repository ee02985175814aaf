// The chain of command. A state's entry asks for its steps, and the run moves on once they are settled.
import { setup } from 'xstate'
import type { Route, RouteWith } from '../domain/runs/routes.ts'
import type { Run } from '../domain/runs/run.ts'
import { askForBudget, hasBudgetToAskFor } from './andon/pull.ts'
import type { RunEvent } from './core/events.ts'
import { isConcluded, isSettled } from './core/jobs.ts'
import { act, byRoute, jumpTo, step, when } from './machine-parts.ts'
import { classifyOrder, hasAnswer, openProject } from './phases/1-intake.ts'
import { writeOpord } from './phases/2-ceo.ts'
import {
  askForRuling,
  handToOfficers,
  hearOpinions,
  hearRebuttals,
  officersDisagree,
} from './phases/3-clevel.ts'
import { planNextSection } from './phases/4-leader.ts'
import { allMerged, hasReadyTask, moveReadyTask } from './phases/5-worker.ts'
import { catchUp, checkFinalCommit, deliver, tryPlace } from './phases/6-review.ts'
import * as report from './phases/7-report.ts'
import { checkBaseline } from './proofs/baseline.ts'
import { hasJobsToRelease, releaseJobs } from './release.ts'
import {
  actionsAreOver,
  askForAction,
  gatherActions,
  hasActionToAsk,
  hasDrafts,
  takeDrafts,
  takeRemoval,
} from './requests/actions.ts'
import { isApproved, seekApproval, vetPlan } from './requests/approval.ts'
import { cancel, pause, resume, takeDecision, takeDrop, takeReply } from './requests/chairman.ts'
import { takeRoster } from './restaff.ts'
import { takeCharge, takeResult } from './results.ts'
import { askForChoice, askForRemedies, diagnose, lacksRemedy } from './routes/bugfix.ts'
import { convene, draftAgenda, isCouncil, propose } from './routes/council.ts'
import { research } from './routes/research.ts'
import { startStaffing } from './routes/staffing.ts'
import { takeLocation } from './requests/location.ts'
import { hasMergeMove, moveMerges } from './tasks/merge-queue.ts'
import { takeMove } from './tasks/takeover.ts'

export const machine = setup({
  types: { context: {} as Run, input: {} as Run, events: {} as RunEvent },
}).createMachine({
  context: ({ input }) => input,
  initial: 'intake',
  states: {
    intake: {
      id: 'intake',
      initial: 'classify',
      states: {
        classify: {
          entry: act(classifyOrder),
          always: [
            when(hasDrafts, 'drafts'),
            ...byRoute<Route>({
              answer: '#ended',
              research: 'project',
              clarify: 'clarify',
              staffing: 'staffing',
              council: '#council',
              direct: 'project',
              bugfix: 'project',
              operation: 'project',
            }),
          ],
        },
        drafts: step(takeDrafts, '#actions'),
        research: { id: 'research', entry: act(research), always: when(isConcluded, '#ended') },
        staffing: { entry: act(startStaffing), always: when(isConcluded, '#ended') },
        clarify: { always: when(hasAnswer, 'classify') },
        project: {
          entry: act(openProject),
          always: byRoute<RouteWith<'build'> | 'research'>({
            research: 'research',
            direct: '#leader',
            bugfix: '#diagnosis',
            operation: '#ceo',
          }),
        },
      },
    },
    ceo: { id: 'ceo', ...step(writeOpord, 'clevel') },
    clevel: {
      initial: 'opinions',
      states: {
        council: { id: 'council', ...step(convene, 'agenda') },
        agenda: step(draftAgenda, 'opinions'),
        opinions: step(
          hearOpinions,
          'directives',
          when(officersDisagree, 'rebuttals'),
          when(isCouncil, 'proposals'),
        ),
        rebuttals: step(hearRebuttals, 'ruling'),
        ruling: step(askForRuling, 'directives', when(isCouncil, 'proposals')),
        proposals: { entry: act(propose), always: when(isConcluded, '#ended') },
        directives: step(handToOfficers, '#leader'),
      },
    },
    leader: {
      id: 'leader',
      initial: 'planning',
      states: {
        diagnosis: { id: 'diagnosis', ...step(diagnose, 'remedies') },
        remedies: step(askForRemedies, 'choice'),
        choice: step(askForChoice, 'planning', when(lacksRemedy, 'remedies')),
        planning: step(planNextSection, 'vetting'),
        vetting: step(vetPlan, 'approval'),
        approval: { entry: act(seekApproval), always: when(isApproved, '#worker') },
      },
    },
    worker: {
      id: 'worker',
      initial: 'baseline',
      states: {
        baseline: step(checkBaseline, 'tasks'),
        tasks: {
          always: [
            when(allMerged, '#review'),
            when(hasMergeMove, moveMerges),
            when(hasReadyTask, moveReadyTask),
          ],
        },
      },
    },
    review: {
      id: 'review',
      initial: 'catchUp',
      states: {
        catchUp: step(catchUp, 'checks'),
        checks: step(checkFinalCommit, 'placing'),
        placing: step(tryPlace, 'delivery'),
        delivery: step(deliver, 'catchUp', when(isConcluded, 'actions')),
        actions: {
          id: 'actions',
          entry: act(gatherActions),
          always: [when(actionsAreOver, '#report'), when(hasActionToAsk, askForAction)],
        },
      },
    },
    report: {
      id: 'report',
      initial: 'workers',
      states: {
        workers: step(report.workersReport, 'leaders'),
        leaders: step(report.leadersReport, 'officers'),
        officers: step(report.officersReport, 'ceo'),
        ceo: step(report.ceoReports, 'chairman'),
        abandon: { id: 'abandon', ...step(report.keepWork, 'chairman') },
        chairman: { entry: act(report.reportToChairman), always: when(isSettled, '#ended') },
      },
    },
    // Not a final state: a call that was stopped by the ending still has its tokens to report.
    ended: { id: 'ended' },
  },
  on: {
    begun: { actions: act(({ run }) => (run.begun = true)) },
    job_ended: { actions: act(takeResult) },
    charged: { actions: act(takeCharge) },
    replied: { actions: act(takeReply) },
    decided: { actions: act(takeDecision) },
    moved: { actions: act(takeMove) },
    relocated: { actions: act(takeLocation) },
    restaffed: { actions: act(takeRoster) },
    work_removed: { actions: act(takeRemoval) },
    change_dropped: { actions: act(takeDrop) },
    pause: { actions: act(pause) },
    resume: { actions: act(resume) },
    cancel: { actions: act(cancel) },
  },
  always: [
    jumpTo('abandon'),
    jumpTo('intake'),
    jumpTo('research'),
    jumpTo('ceo'),
    jumpTo('council'),
    jumpTo('leader'),
    jumpTo('worker'),
    when(hasBudgetToAskFor, askForBudget),
    when(hasJobsToRelease, releaseJobs),
  ],
})
