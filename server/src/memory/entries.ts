// What each note file says about runs and decisions.
import type { ChangeRow } from '../domain/projects/change.ts'
import type { Checklist } from '../domain/projects/memory.ts'
import type { Run } from '../domain/runs/run.ts'
import { blocks, day, inline, list } from './markdown.ts'
import { WORDS, type Words } from './words.ts'

export interface Recorded extends Pick<Run, 'id' | 'title' | 'startedAt' | 'ending' | 'decisions'> {
  tasks: { spec: { title: string }; summary: string; stage: string }[]
  /** What became of its change. */
  fate?: ChangeRow['state'] | null
}

export const RUNS_SHOWN = 10
const HISTORY_CHARS = 6000
const BRIEF_CHARS = 400

/** The time tells a run from one with the same number in another installation. */
export function keyOf({ id, startedAt }: Recorded): string {
  return `run-${id}-${startedAt.toString(36)}`
}

export function headingOf(run: Recorded, say: Words): string {
  return `${day(run.startedAt)}: ${inline(run.title, 120)} (${say.run(run.id)})`
}

export function changelogEntry(run: Recorded, say: Words): string {
  return blocks(`## ${headingOf(run, say)}`, list(taskLines(run, say, { most: 30, chars: 300 })))
}

export function dashboardEntry(
  run: Recorded,
  earlier: Recorded[],
  { done, total }: Checklist,
  say: Words,
): string {
  const past = earlier.map((each) => `${headingOf(each, say)}: ${outcomeOf(each, say, 100)}`)
  return blocks(
    `## ${say.latest}`,
    `${headingOf(run, say)}: ${outcomeOf(run, say, 300)}`,
    list(taskLines(run, say, { most: 10, chars: 0 })),
    total > 0 ? blocks(`## ${say.progress}`, say.checklist(done, total)) : '',
    past.length > 0 ? blocks(`## ${say.earlier}`, list(past)) : '',
  )
}

/** Newest first, until HISTORY_CHARS is reached. */
export function historyEntry(runs: Recorded[], say: Words): string {
  let text = `## ${say.history}`
  for (const [index, run] of runs.entries()) {
    const longer = blocks(
      text,
      `### ${headingOf(run, say)}`,
      outcomeOf(run, say, 300),
      list([...(isIn(run) ? taskLines(run, say, { most: 6, chars: 240 }) : []), ...saidIn(run, say)]),
    )
    if (index > 0 && longer.length > HISTORY_CHARS) break
    text = longer
  }
  return text
}

/** A line for each run, newest first, until BRIEF_CHARS is reached. Only the newest tells of its work. */
export function briefHistory(runs: Recorded[], say: Words): string {
  const lines: string[] = []
  for (const [index, run] of runs.entries()) {
    const work = index === 0 && isIn(run) ? taskLines(run, say, { most: 2, chars: 100 }) : []
    const outcome = `${inline(run.title, 120)} (${say.run(run.id)}): ${outcomeOf(run, say, 100)}`
    const line = [outcome, ...work, ...saidIn(run, say)].join('; ')
    if (index > 0 && list([...lines, line]).length > BRIEF_CHARS) break
    lines.push(line)
  }
  return `${say.history}:\n${list(lines)}`
}

function saidIn({ decisions }: Recorded, say: Words): string[] {
  return decisions
    .slice(-5)
    .map(({ question, text }) => [question && inline(question, 100), inline(text, 200)].filter(Boolean))
    .map((parts) => `${say.chairman}: ${parts.join(' → ')}`)
}

/** What a run that gave up had built is not in the project. */
function isIn({ ending, fate }: Recorded): boolean {
  return !['failed', 'cancelled'].includes(ending?.status ?? '') && !isDropped(fate)
}

/** Its language follows the decisions alone, so that every writer of this entry writes the same text. */
export function decisionsEntry(decisions: string[]): string {
  const say = wordsFor(decisions)
  const lines = list(decisions.map((text) => inline(text, Infinity)))
  return blocks(`## ${say.decisions}`, say.howToDecide, lines || say.none)
}

export function wordsFor(texts: string[]): Words {
  return WORDS[/\p{Script=Hangul}/u.test(texts.join('')) ? 'ko' : 'en']
}

const isDropped = (fate: Recorded['fate']): fate is 'discarded' | 'undone' =>
  fate === 'discarded' || fate === 'undone'

function outcomeOf({ ending, fate }: Recorded, say: Words, chars: number): string {
  if (isDropped(fate)) return say.dropped[fate]
  if (!ending) return ''
  if (ending.status === 'done') return say.status.done
  return `${say.status[ending.status]}. ${inline(ending.reasons[say === WORDS.ko ? 'ko' : 'en'], chars)}`.trim()
}

function taskLines(run: Recorded, say: Words, { most, chars }: { most: number; chars: number }): string[] {
  const lines = run.tasks
    .filter(({ stage }) => stage === 'merged')
    .map(({ spec, summary }) =>
      [inline(spec.title, 100), chars > 0 && inline(summary, chars)].filter(Boolean).join(': '),
    )
  return lines.length > most ? [...lines.slice(0, most), say.more(lines.length - most)] : lines
}
