import { ChangeRequest, ChangeRow } from '../domain/projects/change.ts'
import type { Sql } from './database.ts'
import { loadRun } from './run-states.ts'
import { LIVE, runExists } from './runs.ts'

const COLUMNS = Object.keys(ChangeRow.shape).filter((name) => name !== 'run_id')

async function selectChanges(sql: Sql, where: string, values: unknown[]): Promise<ChangeRow[]> {
  return (await sql.query(`select * from public.changes ${where}`, values)).map((row) => ChangeRow.parse(row))
}

export function pendingChanges(sql: Sql, project: number): Promise<ChangeRow[]> {
  return selectChanges(sql, `where project_id = $1 and state = 'pending' order by run_id`, [project])
}

/** Newest first. */
export function acceptedChanges(sql: Sql, project: number, most: number): Promise<ChangeRow[]> {
  const where = `where project_id = $1 and state = 'accepted' order by updated_at desc, run_id desc limit $2`
  return selectChanges(sql, where, [project, most])
}

export function changesById(sql: Sql, runs: number[]): Promise<ChangeRow[]> {
  return selectChanges(sql, 'where run_id = any ($1) order by run_id', [runs])
}

/** The change that a run delivered, or revised. */
export async function changeOfRun(sql: Sql, run: number): Promise<ChangeRow | undefined> {
  const [own] = await selectChanges(sql, 'where $1 in (run_id, latest_run_id)', [run])
  if (own) return own
  if (!(await runExists(sql, run))) return undefined
  const { change } = (await loadRun(sql, run)).context
  return change ? (await changesById(sql, [change.run_id]))[0] : undefined
}

/** Newest first. The order is one of a run's parts while it has tasks under way. */
export async function liveRunsAbout(sql: Sql, change: number): Promise<number[]> {
  const rows = await sql.query<{ id: number }>(
    `select id from public.runs join engine.run_states on run_states.run_id = id
     left join engine.run_parts on run_parts.run_id = id and name = 'order'
     where ${LIVE} and route is distinct from 'research' and (coalesce(value, state #> '{context,order}') ->> 'revises')::bigint = $1 order by id desc`,
    [change],
  )
  return rows.map(({ id }) => id)
}

/** The live runs that revise a change, and those in review, where a run asks for its outward actions. */
export async function runsOnChanges(sql: Sql, project: number): Promise<number[]> {
  const text = `select id from public.runs where project_id = $1 and ${LIVE} and (phase = 'review' or revises is not null) order by id`
  return (await sql.query<{ id: number }>(text, [project])).map(({ id }) => id)
}

export async function nextPosition(sql: Sql, project: number): Promise<number> {
  const text = 'select max(position) as last from public.changes where project_id = $1'
  const [row] = await sql.query<{ last: number | null }>(text, [project])
  return (row?.last ?? 0) + 1
}

export async function saveChanges(sql: Sql, changes: ChangeRow[]): Promise<void> {
  await sql.query(
    `insert into public.changes select * from jsonb_populate_recordset(null::public.changes, $1)
     on conflict (run_id) do update set ${COLUMNS.map((name) => `${name} = excluded.${name}`).join(', ')}`,
    [JSON.stringify(changes)],
  )
}

/** The host's projects that have branches to look after. */
export async function projectsWithChanges(sql: Sql, host: string): Promise<number[]> {
  const rows = await sql.query<{ id: number }>(
    `select id from public.projects where host = $1 and (
       exists (select from public.changes where project_id = projects.id) or
       id in (select project_id from public.runs join engine.unconverted_runs on run_id = runs.id))`,
    [host],
  )
  return rows.map(({ id }) => id)
}

/** `time` is when the run began, in seconds since 1970. */
export async function unconvertedRuns(sql: Sql, project: number): Promise<{ id: number; time: number }[]> {
  return sql.query(
    `select id, floor(extract(epoch from created_at))::float8 as time
     from public.runs join engine.unconverted_runs on run_id = id where project_id = $1 order by updated_at, id`,
    [project],
  )
}

export async function markConverted(sql: Sql, runs: number[]): Promise<void> {
  await sql.query('delete from engine.unconverted_runs where run_id = any ($1)', [runs])
}

/** Whether another run of the project is delivering, and does not wait for the chairman. */
export async function isTurnTaken(sql: Sql, project: number, except: number): Promise<boolean> {
  const holders = await sql.query(
    `select from public.runs join engine.run_states on run_id = id
     where project_id = $1 and id <> $2 and status = 'active' and state #> '{context,hasTurn}' = 'true' limit 1`,
    [project, except],
  )
  return holders.length > 0
}

export async function insertRequest(
  sql: Sql,
  message: number,
  project: number,
  request: ChangeRequest,
): Promise<void> {
  await sql.query('insert into engine.change_requests values ($1, $2, $3)', [message, project, request])
}

export async function oldestRequest(
  sql: Sql,
  project: number,
): Promise<(ChangeRequest & { message: number }) | undefined> {
  const [row] = await sql.query<{ message_id: number; request: unknown }>(
    'select message_id, request from engine.change_requests where project_id = $1 order by message_id limit 1',
    [project],
  )
  return row && { ...ChangeRequest.parse(row.request), message: row.message_id }
}

export async function deleteRequest(sql: Sql, message: number): Promise<void> {
  await sql.query('delete from engine.change_requests where message_id = $1', [message])
}
