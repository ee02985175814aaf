import type { ChangeRow } from '../domain/projects/change.ts'
import type { PreviewRow, StopReason } from '../domain/projects/preview.ts'
import type { Sql } from './database.ts'

const LIVE = `previews.state <> 'stopped'`

export type NewPreview = Pick<
  PreviewRow,
  'run_id' | 'message_id' | 'job' | 'host' | 'revision' | 'command' | 'reason'
>

/** With a `reason` it is stored as stopped. */
export async function savePreview(sql: Sql, preview: NewPreview): Promise<void> {
  const { run_id, message_id, job, host, revision, command, reason } = preview
  await sql.query('delete from public.previews where run_id = $1', [run_id])
  await sql.query(
    `insert into public.previews (run_id, message_id, job, host, revision, command, reason, state)
     values ($1, $2, $3, $4, $5, $6, $7, $8)`,
    [run_id, message_id, job, host, revision, command, reason, reason ? 'stopped' : 'starting'],
  )
}

/** Has a preview that is the same, and has not stopped, answer this message too. False if there is none. */
export async function sharePreview(
  sql: Sql,
  { run_id, message_id, host, revision, command }: NewPreview,
): Promise<boolean> {
  const text = `update public.previews set message_id = $2
    where run_id = $1 and host = $3 and revision = $4 and command = $5 and ${LIVE} returning 1`
  return (await sql.query(text, [run_id, message_id, host, revision, command])).length > 0
}

export async function markRunning(
  sql: Sql,
  job: string,
  { links, ends_at }: Pick<PreviewRow, 'links' | 'ends_at'>,
): Promise<void> {
  await sql.query(
    `update public.previews set state = 'running', links = $2, ends_at = $3
     where job = $1 and state = 'starting'`,
    [job, JSON.stringify(links), ends_at],
  )
}

export interface Stop {
  reason: StopReason
  detail?: string
}

/** The first reason stands. */
export async function stopPreviews(
  sql: Sql,
  { job, host, run_id }: Partial<Pick<PreviewRow, 'job' | 'host' | 'run_id'>>,
  { reason, detail }: Stop,
): Promise<void> {
  await sql.query(
    `update public.previews set state = 'stopped', reason = $4, detail = $5, links = '[]', ends_at = null
     where (job = $1 or host = $2 or run_id = $3) and ${LIVE}`,
    [job, host, run_id, reason, detail],
  )
}

/** For a server that starts: nothing runs the previews of this host, or of one that is forgotten. */
export async function closeLeftPreviews(sql: Sql, host: string): Promise<void> {
  await sql.query(
    `with left_over as (
       select job from public.previews where host = $1 or host not in (select name from public.hosts)
     ), closed as (
       update public.logs set ended_at = greatest(started_at, clock_timestamp()), outcome = 'stopped'
       where ended_at is null and job in (select job from left_over))
     update public.previews set state = 'stopped', reason = 'server_stopped', links = '[]', ends_at = null
     where job in (select job from left_over) and ${LIVE}`,
    [host],
  )
}

export interface LivePreview extends Pick<PreviewRow, 'run_id' | 'job' | 'revision'> {
  command: string
  /** Null once its project is removed. */
  change: Pick<ChangeRow, 'state' | 'revision'> | null
  /** The chairman's devices that are signed in. */
  devices: string[]
}

export async function livePreviewOn(sql: Sql, host: string): Promise<LivePreview | undefined> {
  const [live] = await sql.query<LivePreview>(
    `select run_id, job, revision, command,
       (select jsonb_build_object('state', state, 'revision', revision) from public.changes where run_id = previews.run_id) as change,
       array(select sessions.id::text from auth.sessions join engine.chairman using (user_id)) as devices
     from public.previews where host = $1 and ${LIVE}`,
    [host],
  )
  return live
}
