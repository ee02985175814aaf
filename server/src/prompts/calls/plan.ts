import type { StepOf } from '../../domain/runs/job.ts'
import { sectionOf } from '../../pipeline/core/chain.ts'
import { DOCUMENT_ENDINGS, writesDocuments } from '../../pipeline/tasks/documents.ts'
import { mustProve } from '../../pipeline/tasks/regression.ts'
import { actionsText, mayDraftActions } from '../parts/actions.ts'
import type { Briefing, Request } from '../parts/briefing.ts'
import { operationsOrder, ruling, whyReplan } from '../parts/delegation.ts'
import { earlierScope } from '../parts/earlier.ts'
import { BOUNDS, bullets, headed, named, quote } from '../parts/layout.ts'
import { cautions, hooks, instructions } from '../parts/guidance.ts'
import { hostText } from '../parts/host.ts'
import { repositoryFiles } from '../parts/repository.ts'
import { limitsForLeader } from '../parts/rights.ts'
import { earlierWork, otherSections, projectSettings } from './plan-facts.ts'

const FIELDS = bullets(
  '`accept`: false only if it is impossible or against the order. `reason`: your assumptions, or what must change.',
  '`tasks`: as few as will do, tests with their code. They run in parallel, so two share a file only if one `needs` the other.',
  '`brief`: the files, behaviour and interfaces, for a worker who sees only it and the order. `size`: S a file or two, M a feature, L a subsystem. `criteria`: what the diff must show.',
  "`checks`: shell commands, run in a clean checkout after setup. One must fail on the old code with the task's tests, and pass after the task. Each ends by itself, uses `$PORT` for a port and publishes nothing. Call tools directly, even missing ones, with no `|| true` or version manager.",
  '`kind`: only for a `refactoring`, a `document` or `tests` alone, where none need fail. `changes_tests`: paths of tests or test settings that it must alter or remove, not just add to. An undeclared one stops the work.',
  '`requirements`: each behaviour or document ordered. Its `check` is the one of your `checks` that covers it, or null.',
)

export function planRequest(briefing: Briefing, { domain }: StepOf<'plan'>): Request {
  const { run } = briefing
  const section = sectionOf(run, domain)
  if (!section) throw new Error(`Run ${run.id} has no section for ${domain}`)
  const isEmpty = briefing.repository?.files.length === 0
  const isForDocuments = writesDocuments(run, section.worker)
  const proves = mustProve(run, domain)
  const mayAct = mayDraftActions(briefing)
  return {
    title: 'Plan your section',
    duty: ['Read the code first. You cannot run or change it.'],
    reply: FIELDS,
    background: [hostText(briefing), projectSettings(briefing), instructions(briefing), hooks(briefing)],
    facts: [
      operationsOrder(run),
      ruling(run),
      headed(`Your section, ${named(domain)}`, quote(section.objective, BOUNDS.plan)),
      ...otherSections(run, section),
      ...earlierWork(run, section),
      earlierScope(run),
      whyReplan(run),
      repositoryFiles(briefing),
      cautions(briefing),
    ],
    notes: [
      isEmpty &&
        'One first task lays the skeleton, with a .gitignore, the manifest with all dependencies, and whatever `settings` call. Every other task needs it. If an earlier section has that task, build on it.',
      run.revision &&
        "Your tasks revise the earlier change, and their checks take the place of its own. List again each of those that should still hold. An order only to push or deploy it needs no task: the actions run on that change's commit.",
      isForDocuments &&
        `Your worker, ${section.worker}, writes documents (${DOCUMENT_ENDINGS}) and no other file. Give each task the \`paths\` that they go in. It needs criteria, and no check. If the section needs code, set \`needs_code\` and give no task: a developer then gets it.`,
      limitsForLeader(run, section.worker),
      run.order.budget !== null &&
        `The chairman set the whole run's budget at ${run.order.budget} tokens, and ${run.tokens} are spent.`,
      proves &&
        '`proof`: `regression` names the `task` that writes the fix and its test, the `command` that runs that test, and the test `files` alone. `typecheck` checks types and must pass, so name only one that the project itself runs. Where there is none, give null and say why. Finding the cause is no requirement.',
      mayAct && `${actionsText(briefing)} If no file is to change, leave \`tasks\` empty.`,
    ],
    unused: [
      !proves && 'proof',
      !mayAct && 'actions',
      !isForDocuments && 'tasks.paths',
      !isForDocuments && 'needs_code',
      ...(briefing.isOffline ? ['copy', 'read', 'hosts', 'ports'] : []).map((field) => `settings.${field}`),
    ],
  }
}
