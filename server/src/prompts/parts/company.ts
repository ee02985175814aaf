// What the CEO is told of the company. It is bounded, and an order gets only what it may be about.
import { plainName } from '../../domain/names.ts'
import type { Run } from '../../domain/runs/run.ts'
import { LIVE_STATUSES } from '../../domain/shown/run.ts'
import { PROOF_WORDS } from '../../domain/text/proof.ts'
import { wordsOf } from '../../pipeline/core/chairman-words.ts'
import type { CompanyFacts } from './briefing.ts'
import { clip, headed, lines, named, oneLine, paragraphs, quoteEach, quoteList } from './layout.ts'

const SHOWN = {
  question: { exchanges: 4, runs: 10 },
  order: { exchanges: 3, runs: 3 },
  /** How many ended runs are shown with their reason. */
  reasons: 3,
  tasks: 12,
}
const CHARS = { projects: 600, lastAnswer: 1000, exchange: 160, report: 4000 }

const QUESTION = /[?？]|^\W*(how|what|why|where|which|tell me|list)\b|뭐|무엇|알려/i
const ASKS_AFTER_RUNS =
  /\b(status|progress|stuck|waiting|happen(ed|ing)|(is it|are things|what's|what is) going|how (did|are|is)|went wrong|why (did|has|is)|(it|that|they|anything) (fail|done|finish)\w*|summar\w+|update me)\b|상황|현황|진행|어떻게 (됐|되)|어때|왜|끝났|보고해/i
const RUN_NUMBER = /(?:\brun|\bchange|실행|#)\s*#?(\d{1,9})\b|\b(\d{1,9})\s*번/gi

type OtherRun = CompanyFacts['runs'][number]
type Exchange = CompanyFacts['conversation'][number]

export function runsNamedIn(text: string): number[] {
  return [...text.matchAll(RUN_NUMBER)].slice(0, 5).map(([, before, after]) => Number(before ?? after))
}

export function companyFacts(run: Run, { conversation, projects, runs }: CompanyFacts): string {
  const words = wordsOf(run).join('\n')
  const asksAfterRuns = run.route === 'council' || ASKS_AFTER_RUNS.test(words)
  const isAsking = asksAfterRuns || QUESTION.test(words)
  const shown = SHOWN[isAsking ? 'question' : 'order']
  const meant = projects.map(({ name }) => name).filter((name) => isMeant(name, run.order.project, words))
  const isAnywhere = meant.length === 0 && run.order.project === null
  const isMeantProject = (project: string | null): boolean => meant.includes(project ?? '')
  /** Whether a project's errors and reports bear on this order. */
  const isConcerned = (project: string | null): boolean =>
    isAnywhere ? asksAfterRuns : isAsking && isMeantProject(project)

  const numbers = runsNamedIn(words)
  const isNamed = ({ id }: OtherRun): boolean => numbers.includes(id)
  const rank = (other: OtherRun): number =>
    isNamed(other) ? 0 : (isAnywhere || isMeantProject(other.project) ? 1 : 3) + Number(!isLive(other))
  // A question may be about any run. Work that is sent to a project needs none of them.
  const listed = runs
    .filter((other) => isAsking || isNamed(other) || (run.order.project === null && rank(other) < 3))
    .toSorted((a, b) => rank(a) - rank(b))
  const ended = listed.filter((other) => !isLive(other))
  const isDetailed = (other: OtherRun): boolean =>
    isNamed(other) || (isConcerned(other.project) && ended.indexOf(other) < SHOWN.reasons)
  const described = listed.slice(0, shown.runs)
  const entries = described.map((other) => describeRun(other, isDetailed(other)))
  const isDescribed = (id: number | null): boolean =>
    described.some((one) => one.id === id && isDetailed(one))

  const reports = conversation.filter(({ from }) => from === 'report')
  const report = reports.findLast((entry) =>
    numbers.length > 0 ? numbers.includes(entry.run ?? NaN) : isConcerned(entry.project),
  )

  const told = [
    ...run.answered.flatMap(({ said, answer }) => [...said, answer]),
    ...(run.earlier?.conversation.flatMap(({ said }) => said) ?? []),
  ]
  const talk = conversation
    .filter(({ project }) => run.order.project === null || project === null || isMeantProject(project))
    .filter((entry) => entry.from !== 'report' || (isConcerned(entry.project) && !isDescribed(entry.run)))
    .filter(({ text }) => !told.some((whole) => whole.startsWith(text)))

  return paragraphs(
    headed('Before this order, oldest first', exchanges(talk.slice(-shown.exchanges))),
    (run.order.project === null || isAsking) &&
      headed(
        'Projects, latest first',
        quoteList(projects.map(describeProject), CHARS.projects) || 'There are none.',
      ),
    headed(
      'Other runs',
      quoteList(entries) || (isAsking && 'There are none.'),
      listed.length > shown.runs && 'There are more.',
      (isAsking || listed.some(isLive)) && listed.length > 0 && guideTo(described),
    ),
    report && reportOf(report),
  )
}

function guideTo(runs: OtherRun[]): string {
  const has = (wanted: OtherRun['status']): boolean => runs.some(({ status }) => status === wanted)
  return [
    has('waiting') && '`waiting` needs the chairman.',
    has('unverified') && '`unverified` ended unproved.',
    'Say so where these do not tell. You cannot change a run: the chairman replies to it.',
  ]
    .filter(Boolean)
    .join(' ')
}

/** Bad news first. Each part has its share of the room, so a long one hides no other. */
function reportOf({ run, report }: Exchange): string {
  const opened = (part: 'proved' | 'unproved' | 'look'): { label: string; text: string } => ({
    label: PROOF_WORDS.en[part],
    text: report?.opening?.[part].map(({ en }) => en).join('\n') ?? '',
  })
  const parts = [
    opened('unproved'),
    opened('look'),
    { label: "The evaluator's findings", text: report?.findings?.map(oneLine).join('\n') ?? '' },
    { label: 'Summary', text: report?.summary ?? '' },
    opened('proved'),
  ].filter(({ text }) => text.trim())
  return headed(`The report of run ${run}`, quoteEach(parts, CHARS.report))
}

function isMeant(name: string, project: string | null, words: string): boolean {
  if (project !== null) return plainName(name) === plainName(project)
  return new RegExp(`(?<![a-z\\d])${RegExp.escape(name)}(?![a-z\\d])`, 'i').test(words)
}

const isLive = ({ status }: OtherRun): boolean => LIVE_STATUSES.includes(status)

function exchanges(conversation: CompanyFacts['conversation']): string {
  const lastAnswer = conversation.findLast(({ from }) => from === 'ceo')
  const entries = conversation.map((entry) => {
    const { from, text, run, project } = entry
    const about = [run !== null && `run ${run}`, project && named(project)].filter(Boolean)
    const said = clip(text, CHARS[entry === lastAnswer ? 'lastAnswer' : 'exchange'])
    return `${from}${about.length > 0 ? ` (${about.join(', ')})` : ''}: ${said.replaceAll('\n', '\n  ')}`
  })
  return quoteList(entries)
}

function describeProject({ name, lastOrder }: CompanyFacts['projects'][number], index: number): string {
  return lastOrder && index < 3 ? `${named(name)}, last order: ${oneLine(lastOrder)}` : named(name)
}

function describeRun(run: OtherRun, inDetail: boolean): string {
  const heading = `run ${run.id} ${named(run.title)}${run.project ? ` in ${named(run.project)}` : ''}: ${run.status}, ${run.tokens} tokens`
  if (!inDetail) return heading
  const merged = run.tasks.filter(({ stage }) => stage === 'merged')
  const tasks = [...run.tasks.filter(({ stage }) => stage !== 'merged'), ...merged]
  return lines(
    `${heading}${isLive(run) ? `, phase ${run.phase}, ${run.progress}%` : ''}`,
    run.reason && `  ${oneLine(run.reason)}`,
    tasks.length > 0 && `  ${merged.length} of ${tasks.length} tasks merged`,
    ...tasks
      .slice(0, SHOWN.tasks)
      .map(
        (task) =>
          `  - ${named(task.title)}: ${task.owner}, stage ${task.stage}, ${task.auto_fixes} auto-fixes`,
      ),
    tasks.length > SHOWN.tasks && `  [cut: ${tasks.length - SHOWN.tasks} more tasks not shown]`,
  )
}
