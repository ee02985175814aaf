import { ReportCard } from '../../domain/company/messages.ts'
import { withSpending } from '../../domain/shown/figures.ts'
import { isLive, isTrimmed, showRun } from '../../domain/shown/run.ts'
import type { Command } from '../command.ts'
import { findChange } from '../company/changes.ts'
import { reachCompany } from '../company/reach.ts'
import { readCalls, readMessages, readRun, readTasks } from '../company/runs.ts'
import { readSurroundings } from '../company/surroundings.ts'
import { readFailures } from '../follow/failures.ts'
import { matterCaveat, matterHint } from '../follow/narrate.ts'
import { openMatters } from '../follow/snapshot.ts'
import { clean, oneLine } from '../terminal/clean.ts'
import { indent, paragraphs } from '../terminal/layout.ts'
import { type Format, print, printJson } from '../terminal/print.ts'
import { parseId } from '../values.ts'
import { messageText, withOutcome } from '../views/message.ts'
import { reportText } from '../views/report.ts'
import { callsTable, runLine, shownJson, tasksTable, underWayLines } from '../views/run.ts'

export function declare(command: Command): void {
  command
    .description("Show a run's chain of command, tasks, checks, files and model calls")
    .argument('<run>', "the run's number", parseId)
    .jsonOption()
    .examples('show 4', 'show 4 --json')
    .action(show)
}

async function show(id: number, { json }: Format): Promise<void> {
  const db = await reachCompany()
  const run = await readRun(db, id)
  const [messages, tasks, calls, named, around] = await Promise.all([
    readMessages(db, run),
    readTasks(db, run),
    readCalls(db, run),
    findChange(db, id),
    readSurroundings(db, [run]),
  ])
  const reported = messages.findLast((message) => message.msg_type === 'report' && message.run_id === id)
  const report = ReportCard.safeParse(reported?.payload).data ?? null
  const change = named?.change ?? null
  if (json) return printJson({ run, messages, tasks, calls, report, change, shown: shownJson(run, around) })

  print(oneLine(run.title, 300), 'bold')
  const { detail } = showRun('en', run, around)
  const why = report || isLive(run) ? detail : run.reason
  print(clean([runLine(run, around), why, run.workspace].filter(Boolean).join('\n')))
  if (isTrimmed(messages))
    print('Its logs, diffs and messages between agents have been removed (ECHELON_KEEP_DAYS).')
  const busy = underWayLines(run, around)
  if (busy.length > 0) part('Under way', busy.join('\n'))
  const failures = report ? [] : [...(await readFailures(db, id)).values()]
  if (failures.length > 0) part('Failed', failures.join('\n'))
  const chain = messages.filter((message) => !report || message !== reported)
  const facts = { run, company: around.company, messages }
  part(
    'Chain of command',
    chain.map((message) => messageText(withOutcome(message, facts), 'full')).join('\n'),
  )
  if (tasks.length > 0) part('Tasks', tasksTable(run, tasks, around))
  if (calls.length > 0) part('Model calls', callsTable(calls))
  // The change may have been settled, or its branch made again, since the report.
  const present = change && {
    change,
    commit: change.commit,
    branch: change.state === 'pending' ? change.branch : null,
  }
  if (report) part('Report', reportText({ ...withSpending(report, run, calls), ...present }, 'full', id))
  for (const matter of openMatters({ run, messages }))
    print(`\n${paragraphs(matterCaveat(run, matter, around), matterHint(id, matter))}`)
}

function part(heading: string, body: string): void {
  print(`\n${heading}`, 'bold')
  print(indent(body))
}
