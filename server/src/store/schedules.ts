import type { ScheduleRow } from '../domain/office/schedule.ts'
import type { Sql, Transaction } from './database.ts'
import { LIVE } from './runs.ts'

export type DueSchedule = ScheduleRow & { due_at: string; now: string }

/** By the database's clock, which all servers share. Nothing is due under SCRAM. */
export async function dueSchedules(sql: Sql): Promise<{ now: string; ids: number[] }> {
  const [row] = await sql.query<{ now: string; ids: number[] }>(
    `select now(), (
       select coalesce(jsonb_agg(id order by due_at, id), '[]') from public.schedules
       where due_at <= now() and halted is null
     ) as ids from public.company`,
  )
  return row ?? { now: new Date().toISOString(), ids: [] }
}

/** Undefined when another server has it, or has fired it already. */
export async function lockIfDue(sql: Transaction, id: number): Promise<DueSchedule | undefined> {
  const text =
    'select *, now() from public.schedules where id = $1 and due_at <= now() for update skip locked'
  return (await sql.query<DueSchedule>(text, [id]))[0]
}

/** Whether a message is unread, or its run, its mail or the actions that its mail drafted have not ended. */
export async function isStillOpen(sql: Sql, message: number | null): Promise<boolean> {
  const open = await sql.query(
    `select from engine.inbox where message_id = $1
     union all select from public.mail where message_id = $1 and state in ('held', 'waiting', 'delivering')
     union all select from public.runs join public.messages as root on root.id = runs.message_id
       where ${LIVE} and (root.id = $1 or exists (
         select from public.mail where mail.message_id = $1 and to_jsonb(mail.id) = root.payload -> 'mail_id'
       ))
     limit 1`,
    [message],
  )
  return open.length > 0
}

export async function markFired(sql: Sql, id: number, key: string, next: Date): Promise<void> {
  await sql.query(
    `update public.schedules set due_at = $3, fired_at = now(), skipped = 0,
       message_id = (select id from public.messages where key = $2)
     where id = $1`,
    [id, key, next],
  )
}

export async function markSkipped(sql: Sql, id: number, next: Date): Promise<void> {
  await sql.query('update public.schedules set due_at = $2, skipped = skipped + 1 where id = $1', [id, next])
}

/** False when it was paused already, or is gone. */
export async function pauseSchedule(sql: Sql, id: number): Promise<boolean> {
  const text = 'update public.schedules set due_at = null where id = $1 and due_at is not null returning 1'
  return (await sql.query(text, [id])).length > 0
}
