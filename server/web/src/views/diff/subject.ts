// What the view is about: a change, the work that a run kept, or what an outward action would send out.
import type { ActionCard, ReportCard, WorkEvidence } from '../../../../src/domain/company/messages.ts'
import type { MessageRow, ProjectRow, RunRow } from '../../../../src/domain/company/rows.ts'
import type { ChangeRow } from '../../../../src/domain/projects/change.ts'
import type { ComparisonRow } from '../../../../src/domain/review/comparison.ts'
import { db } from '../../data/client.ts'
import { rowsOf } from '../../data/pages.ts'
import { readSent, type SentReview } from './comments/sent.ts'

/** A card from an earlier Echelon lacks some of these. */
export type Evidence = Partial<
  WorkEvidence & Pick<ReportCard, 'status' | 'reasons' | 'actions' | 'file_notes'>
>

/** Where a diff is stored. A run's `own` is in `diffs`. */
export type Source = Pick<ComparisonRow, 'run_id' | 'name'> & { kind: ComparisonRow['kind'] | 'own' }

type Since = Pick<ComparisonRow, 'name' | 'earlier'>

export type Subject = { run: number; title: string; evidence: Evidence } & (
  | {
      about: 'change'
      change: ChangeRow
      order: number
      canStart: boolean
      since: Since[]
      sent: SentReview | null
    }
  | { about: 'run'; kept: ReportCard['kept'] }
  | { about: 'action'; request: number; card: ActionCard }
)

export async function readChange(change: ChangeRow): Promise<Subject> {
  const { run_id: run, title, latest_run_id } = change
  const [row, evidence, since, sent, canStart] = await Promise.all([
    runRow(latest_run_id),
    readEvidence(latest_run_id),
    rowsOf<Since>(db.from('comparisons').select('name, earlier').match({ run_id: run, kind: 'since' })),
    readSent(run),
    hasRunCommand(change.project_id),
  ])
  since.sort((a, b) => Number(b.name) - Number(a.name))
  return { about: 'change', run, title, evidence, change, order: row?.message_id ?? 0, canStart, since, sent }
}

/** For a run that has no change of its own. It may have revised one, which has been revised again since. */
export async function readRun(run: number): Promise<Subject | { revised: number } | null> {
  const [row, report] = await Promise.all([runRow(run), readReport(run)])
  if (report?.change && report.change.run_id !== run) return { revised: report.change.run_id }
  if (!row || !report || !(report.branch || report.changes?.length)) return null
  return { about: 'run', run, title: row.title, evidence: report, kept: report.kept ?? [] }
}

export async function readAction(request: number): Promise<Subject | null> {
  const [message] = await rowsOf<MessageRow>(db.from('messages').select().eq('id', request))
  const card = message?.payload as ActionCard | undefined
  if (!message?.run_id || !card?.outgoing) return null
  const run = message.run_id
  const [row, evidence] = await Promise.all([runRow(run), card.evidence ?? evidenceOfCommit(card.commit)])
  return { about: 'action', run, title: row?.title ?? '', evidence, request, card }
}

type Named = Pick<RunRow, 'title' | 'message_id'>

async function runRow(run: number): Promise<Named | undefined> {
  return (await rowsOf<Named>(db.from('runs').select('title, message_id').eq('id', run)))[0]
}

/** A preview goes by the project's settings as they are now. */
async function hasRunCommand(id: number): Promise<boolean> {
  const [project] = await rowsOf<Pick<ProjectRow, 'settings'>>(
    db.from('projects').select('settings').eq('id', id),
  )
  return !!project?.settings?.run
}

async function latestPayload<Card>(match: Record<string, unknown>): Promise<Card | undefined> {
  const query = db.from('messages').select('payload').match(match).order('id', { ascending: false }).limit(1)
  return (await rowsOf<{ payload: Card }>(query))[0]?.payload
}

function readReport(run: number): Promise<Partial<ReportCard> | undefined> {
  return latestPayload({ run_id: run, msg_type: 'report' })
}

/** A run reports only once its outward actions are decided. Until then their cards have its evidence. */
async function readEvidence(run: number): Promise<Evidence> {
  const asked = { run_id: run, msg_type: 'approval_request', 'payload->>kind': 'sil4' }
  return (await readReport(run)) ?? (await latestPayload<ActionCard>(asked))?.evidence ?? {}
}

/** An action alone may send out what an earlier run delivered. */
async function evidenceOfCommit(commit: string): Promise<Evidence> {
  const query = db.from('changes').select('latest_run_id').eq('commit', commit).limit(1)
  const [change] = await rowsOf<Pick<ChangeRow, 'latest_run_id'>>(query)
  return change ? readEvidence(change.latest_run_id) : {}
}
