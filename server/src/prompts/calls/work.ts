import type { StepOf } from '../../domain/runs/job.ts'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { taskByKey } from '../../pipeline/core/tasks.ts'
import { isUnplanned } from '../../pipeline/requests/revision.ts'
import { isAwaited, isTaskCheck, isToBeWritten, ownChecks } from '../../pipeline/tasks/checks.ts'
import { writesDocuments } from '../../pipeline/tasks/documents.ts'
import { actionsText, mayDraftActions } from '../parts/actions.ts'
import type { Briefing, Request } from '../parts/briefing.ts'
import {
  BOUNDS,
  bullets,
  headed,
  lines,
  named,
  oneLine,
  quote,
  quoteEach,
  quoteList,
} from '../parts/layout.ts'
import { cautions, commitMessages, commitStyle, instructions } from '../parts/guidance.ts'
import { network } from '../parts/host.ts'
import { repositoryFiles } from '../parts/repository.ts'
import { limitsForWorker } from '../parts/rights.ts'
import { describeSetback, quoteNotes } from '../parts/setback.ts'
import { allChecks, baselineOf, outputsOf, specification } from '../parts/task.ts'

const RULES = bullets(
  'Keep to your folder and this task. Do not commit or switch branches: the server commits what git does not ignore, so remove scratch files.',
  'Run the checks before you reply.',
  'Never delete, skip or loosen a test or check unless the task declares it. The server runs the old tests on your code, and yours on the old code, where one must fail.',
  'Never push, deploy, publish, pay or send, or look for credentials.',
)

const FIELDS = bullets(
  '`accept`: false only if the task is impossible, is against the order, or has a check that no correct work could pass.',
  '`summary`: what works, what you ran, and what you assumed or could not do.',
  "`commit_message`: a subject, a blank line and why, for the maintainers, in their log's language. Name no agent or chairman.",
)

export function workRequest(briefing: Briefing, call: StepOf<'work'>): Request {
  const { run, failedSetup } = briefing
  const task = taskByKey(run, call.task)
  const mayAct = mayDraftActions(briefing) || task.actions.length > 0
  return {
    title: 'Carry out your task',
    duty: [`Make the change in full, with no stubs. ${network(briefing)}\n${RULES}`],
    reply: FIELDS,
    background: [instructions(briefing)],
    facts: [
      specification(task),
      headed('Checks that must pass', quoteList(checkLines(briefing, task), BOUNDS.plan)),
      headed('Merged tasks that yours builds on', foundations(run, task)),
      headed('Tasks that are not yours, and not merged yet', quoteList(neighbours(run, task), BOUNDS.files)),
      repositoryFiles(briefing, false),
      cautions(briefing),
      commitStyle(briefing),
      commitMessages(briefing, task),
      failedSetup &&
        headed(
          'The setup command failed in your folder',
          'Dependencies may be missing. That is expected if your task creates the files it needs. Run it again once you have dealt with the cause.',
          outputsOf([failedSetup]),
        ),
      headed(
        'Actions that you listed before, to repeat if they still apply',
        task.actions.length > 0 && quote(JSON.stringify(task.actions)),
      ),
      fileNotes(briefing, task),
      task.setback && headed('Why the task came back', describeSetback(task.setback)),
    ],
    notes: [
      task.setback &&
        'Your folder holds the work so far. Put right what is described above, and keep every criterion met.',
      isUnplanned(run) &&
        'This revises the earlier change, which is in your folder. Alter it as the chairman now asks, with its tests, and keep the rest. If one of its checks contradicts the order, or the order is far more than an adjustment, hand the task back and it will be planned.',
      writesDocuments(run, task.worker) &&
        'You cannot browse. Mark what you recall as unchecked, and invent no source or figure.',
      startsServer(run, task) && 'Start a server on `PORT` and call it in one command.',
      isNeeded(run, task) && 'In `summary`, name the interfaces that later tasks will use.',
      limitsForWorker(run, task),
      mayAct && actionsText(briefing),
    ],
    // The setback and the notes on files explain these two.
    unused: [
      !mayAct && 'actions',
      !task.notes.some(({ reason }) => reason === 'setup') && !briefing.attachments?.length && 'include',
      task.setback?.cause !== 'conflict' && 'keep',
    ],
  }
}

function startsServer(run: Run, task: Task): boolean {
  return !!approvedSettings(run).run || allChecks(run, task).some((command) => /\bPORT\b/.test(command))
}

function isNeeded(run: Run, task: Task): boolean {
  return run.tasks.some(({ spec }) => spec.needs.includes(task.spec.id))
}

/** The notes on the task's files, apart from those that the setback lists. */
function fileNotes({ missing = [], attachments = [] }: Briefing, { notes, setback }: Task): string {
  const told = setback?.cause === 'held' || setback?.cause === 'left_out' ? setback.files : []
  const others = notes.filter((note) => ![...told, ...missing].some(({ path }) => path === note.path))
  return headed(
    'Notes on files in your folder',
    quoteNotes([...missing, ...others]),
    notes.some(({ reason }) => reason === 'setup') &&
      "If the task needs a file that the setup command wrote, name it in your reply's `include`.",
    attachments.length > 0 &&
      "If the order wants an attached file in the repository, copy it and name the copy in your reply's `include`: the chairman is then asked.",
  )
}

/** The setup comes first, because the others need it. */
function checkLines({ run, failedSetup }: Briefing, task: Task): string[] {
  const { setup } = approvedSettings(run)
  const setupNote = failedSetup || run.project?.empty ? '  the setup' : '  the setup, which has run here'
  return allChecks(run, task)
    .toSorted((a, b) => Number(b === setup) - Number(a === setup))
    .map((command) => lines(`$ ${command}`, noteOn(run, task, command) ?? (command === setup && setupNote)))
}

function noteOn(run: Run, task: Task, command: string): string | null {
  const missing = run.missingTools.find((entry) => entry.command === command)
  if (missing) {
    return `  cannot run here: this host lacks ${named(missing.tool)}. Write the code that would pass it, and do not install or imitate the tool.`
  }
  if (ownChecks(task).includes(command)) return null
  if (baselineOf(run, command) !== 'failed' || run.fixedChecks.includes(command)) return null
  if (run.project?.empty || isTaskCheck(run, command) || isToBeWritten(run, command))
    return '  standing check: it must pass by the end of the run. Make it pass if it depends on your task.'
  return isAwaited(run, command)
    ? '  standing check that this plan adds, and that fails now. Make it pass if it depends on your task.'
    : '  standing check that failed before any work: not yours to fix unless the task says so, but make it no worse.'
}

function foundations(run: Run, task: Task): string {
  const needed = run.tasks.filter(({ spec }) => task.spec.needs.includes(spec.id))
  return quoteEach(
    needed.map(({ spec, files, summary }) => ({
      label: `${named(spec.id)} (${spec.title})`,
      text: lines(summary, `Files: ${oneLine(files.map(({ path }) => path).join(', '))}`),
    })),
  )
}

function neighbours(run: Run, task: Task): string[] {
  return run.tasks
    .filter(({ key, stage }) => key !== task.key && stage !== 'merged')
    .map(({ spec }) => oneLine(spec.title))
}
