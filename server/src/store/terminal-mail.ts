import type { MailRow } from '../domain/office.ts'
import type { Sql } from './database.ts'

/** Each terminal's next mail: one that is half typed, or else its oldest. */
export function nextForTerminals(sql: Sql): Promise<MailRow[]> {
  return sql.query(
    `select distinct on (recipient) * from public.mail
     where state in ('waiting', 'delivering') and starts_with(recipient, '@')
     order by recipient, state = 'waiting', id`,
  )
}

/** False when someone else has moved it first. */
export async function moveMail(
  sql: Sql,
  id: number,
  from: MailRow['state'],
  to: MailRow['state'],
): Promise<boolean> {
  const moved = await sql.query(
    `update public.mail set state = $3, ended_at = case when $3 = 'done' then clock_timestamp() end
     where id = $1 and state = $2 returning id`,
    [id, from, to],
  )
  return moved.length > 0
}

export async function messageIdOf(sql: Sql, key: string): Promise<number | undefined> {
  return (await sql.query<{ id: number }>('select id from public.messages where key = $1', [key]))[0]?.id
}
