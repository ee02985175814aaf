import type { ToolRequest } from '../../domain/office/tool-server.ts'
import type { ActionCard } from '../../domain/company/messages.ts'
import type { Language } from '../../domain/runs/run.ts'
import { counted, figure } from '../../domain/text/numbers.ts'

export const en = {
  language: 'en' as Language,
  accepted: 'Accepted.',
  confirmed: (agent: string) => `Confirmed: ${agent} has it.`,
  rejectedTwice: (agent: string) => `${agent} has rejected this twice, so it goes up a level.`,

  planHeading: (title: string, project: string, sil: number, tokens: number) =>
    `Plan: ${title}\nProject ${project}, SIL ${sil}, a budget of ${figure(tokens)} tokens.`,
  checksHeading: 'These commands will run as checks:',
  lacksTool: (tool: string) => `cannot run here: this host has no ${tool}`,
  approvedAlready: {
    unchanged: 'Noted. The plan stays as you approved it, and the work goes on with your note.',
    inside: 'The plan was redone inside the scope, checks and budget that you approved.',
    standing: 'This plan is covered by your standing approval, so work has begun.',
    earlier:
      'This is inside the scope, checks and budget that you approved for the change, so work has begun.',
  },
  planKept: 'The changes are dropped, and the work goes on with the plan that you approved.',
  heard: {
    action:
      'No agent answers at this card. The command has not run, and the card still waits for you. To have it run differently, decline it and send your words as a follow-up. To ask something first, send that as a new order.',
    delivered:
      'No agent answers at this card. The command has not run, and the card still waits for you. The work is delivered already: to have it changed first, decline the command and send your words as a follow-up. To ask something first, send that as a new order.',
    budget:
      'Your words are added to the order, and leave the budget as it is. No agent can act on them until you raise it on the card, which still waits for you. To ask something first, send that as a new order.',
    paused: 'Noted. The run is paused, and goes on with your words once you resume it.',
  },
  revision: {
    rework: (title: string) => `Rework: ${title}`.slice(0, 300).toWellFormed(),
    criteria: [
      'The change does what the chairman now asks.',
      'It still does all that was ordered before, except where the chairman has since said otherwise.',
    ],
    needsPlan: (why: string) => `This revision needs a plan of its own. ${why}`,
    dropped: (change: number) => `You took out change ${change} meanwhile, so this run delivers nothing.`,
    delivered: (change: number, revision: number) => `This is revision ${revision} of change ${change}.`,
    unaltered: (change: number) => `This run has not altered change ${change}.`,
  },

  actionRequest: ({ by, command, reason, commit, reasons, tool }: ActionCard) =>
    `SIL 4: ${by} asks to run this once, with your credentials, ${commit ? `on commit ${commit.slice(0, 10)}` : tool ? 'on your tool server' : 'in an empty folder'}.\n$ ${command}\n${reason}\n\n${reasons.en}`,
  action: {
    drafted: (agent: string) => `Drafted by ${agent} in answer to mail.`,
    toolUse: ({ server, name }: ToolRequest) => `A use of ${name}, a tool of ${server}.`,
    toolWanted: (agent: string, { server, name }: ToolRequest, run: number | null) =>
      `${agent} wants to use ${name} of ${server}${run === null ? '' : `, for run ${run}`}.`,
    succeeded: (command: string) => `Ran as approved: ${command}`,
    failed: (command: string) => `This action failed: ${command}`,
    unknown: (command: string) =>
      `This action was cut off and may have taken effect, so it was not repeated. Check it yourself: ${command}`,
    declined: (command: string) => `Not approved, so not run: ${command}`,
    cancelled: 'The chairman cancelled the remaining actions.',
  },
  strayFiles: (files: string[]) =>
    `A worker who writes documents changed files that are no documents, or lie outside the task's paths: ${files.join(', ')}`,
  staffing: {
    hire: (name: string) => `${name} is hired.`,
    edit: (name: string) => `${name} is updated.`,
    retire: (name: string) => `${name} is retired.`,
    restore: (name: string) => `${name} is restored.`,
    rejected: 'The chairman turned the change down.',
    notApplied: (problem: string) => `Your text was not applied. ${problem}`,
    retiredSince: (name: string) => `${name} has been retired, so the edit is withdrawn.`,
    takesOver: (from: string, to: string) => `The staff has changed, so ${to} takes over from ${from}.`,
    imported: ({ made, refused }: { made: number; refused: number }) =>
      `Agents imported: ${made}.${refused > 0 ? ` Refused: ${refused}.` : ''}`,
    officerHired: (name: string, role: string) => `I have hired a ${name} for this order: ${role}`,
    overCapacity: ({ staff, capacity }: { staff: number; capacity: number }) =>
      `The staff is now ${staff}, and this host has memory to run ${capacity} at once.`,
  },
  council: {
    convenes: (project: string) => `The Council on ${project}`,
    adjourned: 'The Council has adjourned.',
    cutShort: 'The Council was cut short.',
  },
  bugfix: {
    noRemedy:
      'No remedy has passed the four tests. Add a note on what may be changed, or give the order again and waive the protocol.',
  },
  failingAlready:
    'These standing checks fail before any work. The run goes on, and cannot end as done while they do. If a command is wrong, correct it with "echelon project set".',

  andon: {
    fixes: (subject: string) => `"${subject}" is stuck: it still does not pass after the worker's own fixes.`,
    rejections: (subject: string) => `"${subject}" is stuck: the agent has twice declined to take it on.`,
    errors: (subject: string) => `"${subject}" is stuck: it met 3 errors in a row.`,
    timeouts: (subject: string) => `"${subject}" is stuck: it ran out of time twice in a row.`,
    problem: (subject: string) => `"${subject}" is stuck until this problem is fixed.`,
    task_budget: (subject: string) => `"${subject}" has stopped: the task has used 150% of its token budget.`,
    run_budget: (subject: string) =>
      `The run "${subject}" has stopped: it has reached 150% of its token budget.`,
    held: (subject: string) => `The worker on "${subject}" wants to commit files that were held back.`,
    tests: (subject: string) =>
      `The work on "${subject}" changes tests in a way that the plan did not declare.`,
  },
  judged: { retry: 'Try again:', replan: 'Plan it another way:', escalate: 'Passing this up:' },
  spent: (tokens: number, budget: number) =>
    `${figure(tokens)} tokens spent, of a budget of ${figure(budget)}.`,
  emptyDiff: 'The worker changed nothing: the diff is empty.',
  findingsHeading: 'The evaluator noted:',
  evaluatorRefused: 'The evaluator did not pass the work.',
  conflictIn: (files: string[]) => `A merge conflict remains in ${files.join(', ')}.`,
  projectKeepsMoving: 'The project had moved on every time this run was about to deliver.',

  waiting: {
    staffing: "The PM's proposal needs your decision.",
    proposal: 'The Council has proposals for you.',
    action: 'An outward action needs your approval.',
    plan: 'The plan needs your approval.',
    question: 'The CEO has a question for you.',
  },
  pausedByChairman: 'Paused by the chairman.',
  requestClosed: 'That request was withdrawn, so the decision changes nothing. Answer the latest one.',
  tooLateToCancel: 'This run has reached its verdict, so it can no longer be cancelled.',

  status: { done: 'Done.', unverified: 'Unverified.', failed: 'Failed.', cancelled: 'Cancelled.' },
  answered: 'Answered. No file was changed, and the answer was not checked.',
  onlyAnswered: 'No file was changed. Your order reads as a request for a change, and it got only an answer.',
  proved: (count: number) =>
    count > 0
      ? `The evaluator passed every task, and ${counted(count, 'check')} passed on the final commit.`
      : 'The evaluator passed every task. There was no check to run.',
  /** For a plan of outward actions alone. It is shown before they run, and after. */
  noTasks: (count: number) =>
    `This run changes no file.${count > 0 ? ` ${counted(count, 'check')} passed on its commit.` : ''}`,
  couldNotRun: (count: number, tools: string[]) =>
    `${count > 0 ? counted(count, 'check') : 'The setup command'} could not run, because this host has no ${tools.join(' or ')}.`,
  stillFailing: (commands: string[]) => `Failing before this run and failing still: ${commands.join('; ')}`,
  nothingChanged: 'Taken together, the tasks changed nothing.',
  planRejected: (note: string | null) => `The chairman rejected the plan.${note ? ` ${note}` : ''}`,
  cancelledByChairman: 'The chairman cancelled the run.',
  gaveUp: (andon: string) => `The chairman ended the run. ${andon}`,
  pendingChange: (run: number, needs: number[]) =>
    `${needs.length > 0 ? `Its branch also holds the pending work that it needs: ${needs.map((need) => `run ${need}`).join(', ')}.\n` : ''}To take it: echelon accept ${[...needs, run].join(' ')}`,
  acceptedAtOnce: (run: number) => `It is in the project's folder. To take it out: echelon undo ${run}`,
  leftPending: (why: string) => `The change is delivered, and waits for you to accept it.\n${why}`,
  mergeWith: (command: string) => `To merge it: ${command}`,
  keptOnEach: 'The work so far is on these branches:',
  keptOn: (branch: string) => `The work so far is on the branch ${branch}.`,
}

export type Phrases = typeof en
