// The company as it is now, kept current by Realtime.
import { computed, signal } from '@preact/signals'
import type { StaffRow } from '../../../src/domain/agents/agent-rows.ts'
import type { CardRow, KanbanRunRow } from '../../../src/domain/office/kanban-rows.ts'
import type { CallRow, CompanyRow, RunRow, TaskRow } from '../../../src/domain/company/rows.ts'
import type { ChangeRow } from '../../../src/domain/projects/change.ts'
import type { CallFigures } from '../../../src/domain/shown/figures.ts'
import { isLive, LIVE_STATUSES } from '../../../src/domain/shown/run.ts'
import { db } from './client.ts'
import { tableCopy } from './table-copy.ts'
import { byIds, readRows, rowsOf } from './pages.ts'

const LATEST_RUNS = 30
export const LATEST_CHANGES = 20

export const tables = {
  company: tableCopy<CompanyRow>(
    () => 0,
    () => 0,
  ),
  agents: tableCopy<StaffRow>(
    ({ id }) => id,
    (a, b) => a.id.localeCompare(b.id),
  ),
  runs: tableCopy<RunRow>(
    ({ id }) => id,
    (a, b) => b.id - a.id,
  ),
  tasks: tableCopy<TaskRow>(
    ({ run_id, id }) => `${run_id}/${id}`,
    (a, b) => b.run_id - a.run_id || a.position - b.position,
  ),
  changes: tableCopy<ChangeRow>(
    ({ run_id }) => run_id,
    (a, b) => a.run_id - b.run_id,
  ),
  kanban_runs: tableCopy<KanbanRunRow>(
    ({ id }) => id,
    (a, b) => Date.parse(b.created_at) - Date.parse(a.created_at),
  ),
  kanban_cards: tableCopy<CardRow>(
    ({ run_id, id }) => `${run_id}/${id}`,
    (a, b) => a.id - b.id,
  ),
  calls: tableCopy<CallRow>(
    ({ id }) => id,
    (a, b) => Date.parse(a.started_at) - Date.parse(b.started_at),
  ),
}

/** Ended calls too: those that Realtime has told of, and any that the Costs view has read. */
export const recentCalls = tableCopy<LedgerCall>(
  ({ id }) => id,
  () => 0,
)
export type LedgerCall = CallFigures & Pick<CallRow, 'id' | 'run_id' | 'agent_id' | 'started_at'>

export const company = computed(() => tables.company.rows.value[0] ?? null)
/** The retired too, whom old messages still name. */
export const everyAgent = tables.agents.rows
export const agents = computed(() => everyAgent.value.filter(({ retired }) => !retired))
/** Every open run, the latest ended ones, and any that the conversation shows. Newest first. */
export const runs = tables.runs.rows
/** The tasks of `runs`, in plan order. */
export const tasks = tables.tasks.rows
/** Oldest first. */
export const pendingChanges = computed(() =>
  tables.changes.rows.value.filter(({ state }) => state === 'pending'),
)
/** The latest that are accepted, discarded or undone, and those of `runs`. The last to be settled comes first. */
export const settledChanges = computed(() =>
  tables.changes.rows.value
    .filter(({ state }) => state !== 'pending')
    .sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at)),
)
export const runningCalls = tables.calls.rows
/** Goes up each time the page has caught up. A view that reads rows itself reads them again then. */
export const catchUps = signal(0)

export const openRuns = computed(() => runs.value.filter(isLive))
export const runsById = computed(() => new Map(runs.value.map((run) => [run.id, run])))
export const tasksByRun = computed(() => Map.groupBy(tasks.value, ({ run_id }) => run_id))

export async function loadRuns(ids: number[]): Promise<void> {
  const wanted = new Set(ids)
  const tasksOf = (some: number[]): Promise<TaskRow[]> =>
    readRows(() => db.from('tasks').select().in('run_id', some).order('run_id').order('id'))
  await Promise.all([
    tables.runs.load(() => byIds(ids, (some) => rowsOf(db.from('runs').select().in('id', some)))),
    tables.tasks.load(
      () => byIds(ids, tasksOf),
      ({ run_id }) => wanted.has(run_id),
    ),
    loadChanges(ids),
  ])
}

/** Those that these runs delivered, or were the last to revise. */
export async function loadChanges(ids: number[]): Promise<void> {
  const wanted = new Set(ids)
  const changesOf = (some: number[]): Promise<ChangeRow[]> =>
    rowsOf(db.from('changes').select().or(`run_id.in.(${some.join()}),latest_run_id.in.(${some.join()})`))
  await tables.changes.load(
    () => byIds(ids, changesOf),
    ({ run_id }) => wanted.has(run_id),
  )
}

/** Reads in full only the changes that the page lacks or holds an older row of, since `files` can be long. */
async function catchUpChanges(): Promise<void> {
  type Stamp = Pick<ChangeRow, 'run_id' | 'updated_at'>
  const stamp = 'run_id, updated_at'
  const held = tables.changes.rows.value.map(({ run_id }) => run_id)
  const read = await Promise.all([
    readRows<Stamp>(() => db.from('changes').select(stamp).eq('state', 'pending').order('run_id')),
    rowsOf<Stamp>(
      db
        .from('changes')
        .select(stamp)
        .neq('state', 'pending')
        .order('updated_at', { ascending: false })
        .limit(LATEST_CHANGES),
    ),
    byIds<Stamp>(held, (some) => rowsOf(db.from('changes').select(stamp).in('run_id', some))),
  ])
  const stored = new Map(read.flat().map(({ run_id, updated_at }) => [run_id, Date.parse(updated_at)]))
  const isStale = (id: number): boolean =>
    stored.get(id) !== Date.parse(tables.changes.get(id)?.updated_at ?? '')
  await loadChanges([...new Set([...held, ...stored.keys()])].filter(isStale))
}

export async function loadCompany(): Promise<void> {
  // A run that was open when the page last heard may have ended since, however old it is.
  const wereOpen = openRuns.value
  const [open, latest] = await Promise.all([
    readRows<{ id: number }>(() => db.from('runs').select('id').in('status', LIVE_STATUSES).order('id')),
    rowsOf<{ id: number }>(db.from('runs').select('id').order('id', { ascending: false }).limit(LATEST_RUNS)),
    tables.company.load(() => rowsOf(db.from('company').select())),
    catchUpChanges(),
    tables.agents.load(
      () => readRows(() => db.from('agents').select().order('id')),
      () => true,
    ),
    tables.calls.load(
      () => rowsOf(db.from('calls').select().is('ended_at', null)),
      () => true,
    ),
  ])
  await loadRuns([...new Set([...wereOpen, ...open, ...latest].map(({ id }) => id))])
}
