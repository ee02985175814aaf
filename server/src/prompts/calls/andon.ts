import { CEO } from '../../domain/agents/agent.ts'
import { isCall, type Step, type StepOf } from '../../domain/runs/job.ts'
import type { AndonCause, Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { retryKey } from '../../pipeline/andon/pull.ts'
import { sectionOf } from '../../pipeline/core/chain.ts'
import { taskOfStep, workStep } from '../../pipeline/core/tasks.ts'
import type { Briefing, Request } from '../parts/briefing.ts'
import { delegations } from '../parts/delegation.ts'
import {
  BOUNDS,
  bullets,
  headed,
  paragraphs,
  quote,
  quoteEach,
  quoteList,
  quoteOutput,
} from '../parts/layout.ts'
import { specification } from '../parts/task.ts'

const CAUSES: Record<AndonCause, string> = {
  fixes: 'The task keeps failing review, and its automatic fixes are used up.',
  rejections: 'The agent handed the request back twice.',
  errors: 'The step ended in an error or an unusable reply three times in a row.',
  timeouts: 'The step ran out of time twice in a row.',
  problem: 'The step met a problem that trying again does not solve. It usually needs the chairman.',
  task_budget: 'The task has gone well past its token budget.',
  held: 'The worker wants to commit files that were held back.',
  tests: 'The work changes tests in a way that the plan did not declare.',
  run_budget: 'The run has gone well past its token budget.',
}

export function andonRequest({ run }: Briefing, call: StepOf<'andon'>): Request {
  const andon = run.andons.find(({ id }) => id === call.andon)
  if (!andon) throw new Error(`Run ${run.id} has no andon with the id ${call.andon}`)
  const { cause, detail, step, opinions } = andon
  const task = taskOfStep(run, step)
  return {
    title: 'Decide what happens to stuck work',
    facts: [
      task ? stuckTask(run, task) : stuckRequest(run, step),
      headed(
        'Why the andon was pulled',
        step && isCall(step) && `The \`${step.kind}\` step of ${step.agent} is paused.`,
        CAUSES[cause],
        quoteOutput(detail.en, BOUNDS.outputs),
        `The run has spent ${run.tokens} of its ${run.budget} tokens. Replans so far: ${run.replans}.`,
      ),
      headed(
        'What those below you said as they passed it up',
        quoteEach(opinions.map(({ agent, reason }) => ({ label: agent, text: reason }))),
      ),
    ],
    duty: [
      'Find the likeliest cause in the evidence, then choose one:',
      bullets(
        '`retry`: the same step runs again with a fresh allowance and your advice. Choose it when you can say what to do differently, or the fault was a passing one. It cannot change a brief or a check.',
        task
          ? "`replan`: this task's work is dropped and its leader plans the section again. Choose it when the task is too large, its brief or a check is wrong, or it needs work that is missing."
          : '`replan`: the CEO writes a new operations order. Choose it when the objective itself is wrong or with the wrong people.',
        `\`escalate\`: ${call.agent === CEO ? 'the chairman' : 'your superior'} decides. Choose it when this needs a decision, access or money that you do not have, or when you see no way that would work.`,
      ),
      'Retries and replans are limited, and each is paid for. Do not repeat what has failed.',
    ],
    reply: bullets(
      '`action`: `retry`, `replan` or `escalate`.',
      '`reason`: the cause as you see it, then the advice, the change of plan or the question. Whoever acts next reads it word for word.',
    ),
  }
}

function stuckTask(run: Run, task: Task): string {
  return paragraphs(
    specification(task),
    headed("The task's checks", quoteList(task.spec.checks.map((command) => `$ ${command}`))),
    headed(
      'The work so far',
      `Tokens spent: ${task.spent}, against a budget of ${task.budget}. Automatic fixes: ${task.autoFixes}. Retries granted: ${run.retries[retryKey(run, workStep(task))] ?? 0}.`,
      task.summary && `The worker's own account:\n${quote(task.summary)}`,
    ),
  )
}

function stuckRequest(run: Run, step: Step | null): string {
  if (step?.kind !== 'plan') return delegations(run)
  const section = sectionOf(run, step.domain)
  return headed('The section to be planned', quote(section?.objective ?? ''))
}
