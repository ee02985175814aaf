import { isDeepStrictEqual } from 'node:util'
import type { RunJob } from '../domain/runs/job.ts'
import type { JobWait, Withdrawal } from '../domain/runs/open-step.ts'
import type { Run } from '../domain/runs/run.ts'
import type { Happening } from '../pipeline/core/events.ts'
import type { StoredRun } from '../pipeline/stored/format.ts'
import { runFields, taskRowChanges } from '../pipeline/stored/rows.ts'
import type { Sql } from './database.ts'
import { postKey } from './messages.ts'
import { loadRun, saveState } from './run-states.ts'

/** An SQL condition on `runs`. */
export const LIVE = `status in ('queued', 'active', 'waiting', 'paused')`

export async function createRun(sql: Sql, message: number, host: string): Promise<number> {
  // SCRAM marks the runs that it can see, so it must wait for one that is being made.
  await sql.write('select from public.company for share')
  const [run] = await sql.query<{ id: number }>(
    'insert into public.runs (message_id, host) values ($1, $2) returning id',
    [message, host],
  )
  if (!run) throw new Error(`No run was made for message ${message}`)
  return run.id
}

export async function runExists(sql: Sql, id: number): Promise<boolean> {
  return (await sql.query('select from engine.run_states where run_id = $1', [id])).length > 0
}

export async function liveRunIds(sql: Sql): Promise<number[]> {
  const rows = await sql.query<{ id: number }>(`select id from public.runs where ${LIVE} order by id`)
  return rows.map(({ id }) => id)
}

/** False when the run has taken the event with this key before. */
export async function journal(sql: Sql, run: number, key: string, event: Happening): Promise<boolean> {
  const added = await sql.query(
    'insert into engine.journal (run_id, key, event) values ($1, $2, $3) on conflict do nothing returning 1',
    [run, key, event],
  )
  return added.length > 0
}

/** Writes the state, and the public rows that changed: each visible write costs a Realtime message. */
export async function saveRun(sql: Sql, stored: StoredRun, before: StoredRun | null): Promise<void> {
  const { id } = stored.context
  await saveState(sql, stored, before)

  const { changed, dropped } = taskRowChanges(stored.context, before?.context)
  if (dropped.length > 0)
    await sql.write('delete from public.tasks where run_id = $1 and id = any ($2)', [id, dropped])
  if (changed.length > 0) await sql.write(SAVE_TASKS, [JSON.stringify(changed)])

  if (!before || !isDeepStrictEqual(runFields(stored), runFields(before))) await saveRunRow(sql, stored)
}

/** For when SCRAM, or a wait for a permission, begins or ends. */
export async function refreshRunRow(sql: Sql, id: number): Promise<void> {
  await saveRunRow(sql, await loadRun(sql, id, { lock: true }))
}

async function saveRunRow(sql: Sql, stored: StoredRun): Promise<void> {
  const { id } = stored.context
  const { requests, ...fields } = runFields(stored)
  await sql.write(SAVE_RUN, [id, fields, requests.map((post) => postKey(id, post))])
}

export async function saveWithdrawal(sql: Sql, run: number, post: number, why: Withdrawal): Promise<void> {
  await sql.write(
    `update public.runs set withdrawn = withdrawn || jsonb_build_object(messages.id, $3::text)
     from public.messages where runs.id = $1 and key = $2`,
    [run, postKey(run, post), why],
  )
}

/** For a call that was still being stopped when its run reported. */
export async function amendReport(sql: Sql, run: Run): Promise<void> {
  const { id, calls, tokens, costUsd, unpriced, estimated } = run
  await sql.write(
    `update public.messages set payload = payload || $2 where run_id = $1 and msg_type = 'report'`,
    [id, { calls, tokens, cost_usd: costUsd, unpriced, estimated }],
  )
}

export async function saveJobWait(sql: Sql, { run, job }: RunJob, wait: JobWait | null): Promise<void> {
  await sql.query(
    `update public.runs set updated_at = clock_timestamp(), waits = jsonb_strip_nulls(waits || $2) where id = $1`,
    [run, { [job]: wait }],
  )
}

/** For a server that starts: each of its jobs is admitted afresh. */
export async function forgetWaits(sql: Sql, host: string): Promise<void> {
  await sql.query(
    `update public.runs set updated_at = clock_timestamp(), waits = '{}' where ${LIVE} and host = $1 and waits <> '{}'`,
    [host],
  )
}

/** Stored before an outward action is started, so that nothing starts it again. */
export async function markActionBegun(sql: Sql, run: number, request: number): Promise<void> {
  await sql.query(`insert into engine.journal (run_id, key, event) values ($1, $2, '{}')`, [
    run,
    `action ${request}`,
  ])
}

export async function hasActionBegun(sql: Sql, run: number, request: number): Promise<boolean> {
  const found = await sql.query('select from engine.journal where run_id = $1 and key = $2', [
    run,
    `action ${request}`,
  ])
  return found.length > 0
}

/** Throws a `Problem` if a newer Echelon stored one of them. */
export async function checkLiveRuns(sql: Sql): Promise<void> {
  for (const id of await liveRunIds(sql)) await loadRun(sql, id)
}

const TASK_COLUMNS =
  'position title owner size needs stage andon budget_tokens tokens earlier_tokens auto_fixes'.split(' ')

const SAVE_TASKS = `
  insert into public.tasks select * from jsonb_populate_recordset(null::public.tasks, $1)
  on conflict (run_id, id) do update set ${TASK_COLUMNS.map((name) => `${name} = excluded.${name}`).join(', ')}`

const RUN_COLUMNS =
  `title route phase sil progress budget_tokens tokens cost_usd unpriced estimated steps actions
  change_id workspace commit revises`.split(/\s+/)

// The chairman may have removed the project since the run ended. Under SCRAM every live run shows as paused,
// and one that a permission holds shows as waiting for it.
const SAVE_RUN = `
  update public.runs set
    updated_at = clock_timestamp(),
    project_id = (select id from public.projects where id = fields.project_id),
    status = case when halted is not null and fields.${LIVE} then 'paused'
      when asked.id is not null and fields.status = 'active' then 'waiting' else fields.status end,
    reason = case when fields.${LIVE} then coalesce(halted, fields.reason, asked.question) else fields.reason end,
    requests = (select coalesce(jsonb_agg(id order by id), '[]') from public.messages
      where key = any ($3) or id = asked.id),
    ${RUN_COLUMNS.map((name) => `${name} = fields.${name}`).join(', ')}
  from jsonb_populate_record(null::public.runs, $2) as fields cross join public.company
    left join lateral (
      select id, split_part(content, E'\\n', 1) as question from public.permissions join public.messages using (id)
      where state = 'asked' and holds @> array[$1::bigint] and fields.${LIVE} order by id limit 1) as asked on true
  where runs.id = $1`
