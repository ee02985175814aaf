import type { MessageRow } from '../domain/company/rows.ts'
import type { Sql } from './database.ts'

/**
 * The oldest message that has not been acted on. SCRAM and its lifting are read separately, as `emergency`.
 * A control about a folder on another host is left to that host, while it is online.
 */
export async function nextInInbox(
  sql: Sql,
  kind: 'usual' | 'emergency',
  host: string,
): Promise<MessageRow | undefined> {
  const [message] = await sql.query<MessageRow>(
    // The inner limit keeps the planner from walking all messages in the order of their ids.
    `select message.* from engine.inbox, lateral (select * from public.messages where id = message_id limit 1) message
     where (msg_type = 'control' and content in ('scram', 'lift')) = $1
       and not (msg_type = 'control' and content in ('project_add', 'project_set') and exists (
         select from public.host_status where name = payload ->> 'host' and name <> $2 and online))
     order by message_id limit 1`,
    [kind === 'emergency', host],
  )
  return message
}

/** False when it was taken already. */
export async function takeFromInbox(sql: Sql, id: number): Promise<boolean> {
  return (await sql.query('delete from engine.inbox where message_id = $1 returning 1', [id])).length > 0
}
