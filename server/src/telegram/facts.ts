// Reads what a message to Telegram says, from the same rows as the page.
import { CallRow, CompanyRow, type MessageRow, RunRow, TaskRow } from '../domain/company/rows.ts'
import type { StoredPatch } from '../domain/review/comparison.ts'
import { joinPatches } from '../domain/review/patch.ts'
import type { RequestFacts } from '../domain/shown/request.ts'
import type { Surroundings } from '../domain/shown/run.ts'
import { changeOfRun } from '../store/changes.ts'
import type { Sql } from '../store/database.ts'
import { LIVE } from '../store/runs.ts'

export interface RunFacts extends Surroundings {
  run: RunRow
  tasks: TaskRow[]
}

async function readCompany(sql: Sql): Promise<CompanyRow> {
  return CompanyRow.parse((await sql.query('select * from public.company'))[0])
}

async function readRun(sql: Sql, id: number | null): Promise<RunRow | undefined> {
  const [row] = await sql.query('select * from public.runs where id = $1', [id])
  return row && RunRow.parse(row)
}

export async function runFacts(sql: Sql, id: number | null): Promise<RunFacts | null> {
  const run = await readRun(sql, id)
  if (!run) return null
  const tasks = await sql.query('select * from public.tasks where run_id = $1 order by position', [id])
  const calls = await sql.query('select * from public.calls where run_id = $1 and ended_at is null', [id])
  const change = await changeOfRun(sql, run.id)
  return {
    run,
    company: await readCompany(sql),
    tasks: tasks.map((row) => TaskRow.parse(row)),
    calls: calls.map((row) => CallRow.parse(row)),
    changes: change ? [change] : [],
  }
}

export async function requestFacts(sql: Sql, request: MessageRow): Promise<RequestFacts> {
  const messages = await sql.query<MessageRow>(
    'select * from public.messages where parent_id = $1 or parent_id in (select id from public.messages where parent_id = $1)',
    [request.id],
  )
  return { run: await readRun(sql, request.run_id), company: await readCompany(sql), messages }
}

export async function liveRuns(sql: Sql): Promise<number[]> {
  const rows = await sql.query<{ id: number }>(
    `select id from public.runs where ${LIVE} order by id desc limit 20`,
  )
  return rows.map(({ id }) => id)
}

export async function diffOf(sql: Sql, run: number): Promise<{ patch: string; isCut: boolean }> {
  const rows = await sql.query<StoredPatch>(
    'select path, patch, truncated from public.diffs where run_id = $1',
    [run],
  )
  return { patch: joinPatches(rows), isCut: rows.some(({ truncated }) => truncated) }
}
