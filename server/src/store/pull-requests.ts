import { PullRequestRow } from '../domain/projects/pull-request.ts'
import type { Sql } from './database.ts'

const COLUMNS = Object.keys(PullRequestRow.shape).filter((name) => name !== 'run_id')

export async function pullRequestOf(sql: Sql, change: number): Promise<PullRequestRow | undefined> {
  const [row] = await sql.query('select * from public.pull_requests where run_id = $1', [change])
  return row && PullRequestRow.parse(row)
}

/** Those of pending changes, since a closed one can be opened again, and those with a card that is not acted on yet. */
export async function followedPullRequests(sql: Sql, host: string): Promise<PullRequestRow[]> {
  const rows = await sql.query(
    `select pull_requests.* from public.pull_requests join public.changes using (run_id, project_id)
     join public.projects on projects.id = project_id
     where host = $1 and (request is not null or pull_requests.state in ('open', 'closed') and changes.state = 'pending')
     order by run_id`,
    [host],
  )
  return rows.map((row) => PullRequestRow.parse(row))
}

export async function savePullRequest(sql: Sql, row: PullRequestRow): Promise<void> {
  await sql.query(
    `insert into public.pull_requests select * from jsonb_populate_record(null::public.pull_requests, $1)
     on conflict (run_id) do update set ${COLUMNS.map((name) => `${name} = excluded.${name}`).join(', ')}`,
    [row],
  )
}

export async function insertPrRequest(sql: Sql, message: number, project: number): Promise<void> {
  await sql.query('insert into engine.pr_requests values ($1, $2)', [message, project])
}

/** The ids of their messages, oldest first. */
export async function prRequestsOn(sql: Sql, host: string): Promise<number[]> {
  const rows = await sql.query<{ message_id: number }>(
    'select message_id from engine.pr_requests join public.projects on id = project_id where host = $1 order by 1',
    [host],
  )
  return rows.map(({ message_id }) => message_id)
}

export async function deletePrRequest(sql: Sql, message: number): Promise<void> {
  await sql.query('delete from engine.pr_requests where message_id = $1', [message])
}

/** By its own pull request, or by that of a change that needs it. */
export async function isMergedOnForge(sql: Sql, change: number): Promise<boolean> {
  const merged = await sql.query(
    `select from public.pull_requests where state = 'merged' and (run_id = $1 or sent @> $2) limit 1`,
    [change, JSON.stringify([{ needs: [{ run_id: change }] }])],
  )
  return merged.length > 0
}
