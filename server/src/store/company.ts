import type { Billing } from '../domain/company/billing.ts'
import { alertKindOf, noticeText } from '../domain/text/notices.ts'
import type { Hold, Notice, Scram } from '../domain/company/notices.ts'
import type { CompanyRow } from '../domain/company/rows.ts'
import type { Language } from '../domain/runs/run.ts'
import { languageOf } from '../pipeline/phrases/language.ts'
import type { Sql } from './database.ts'
import { insertAlert } from './messages.ts'

export async function saveReadiness(
  sql: Sql,
  { adapter, advice, slots }: Pick<CompanyRow, 'adapter' | 'advice' | 'slots'>,
): Promise<void> {
  await sql.query(
    `update public.company set adapter = $1, advice = $2, slots = $3
     where (adapter, advice, slots) is distinct from ($1, $2, $3)`,
    [adapter, advice, slots],
  )
}

export async function storedBilling(sql: Sql, host: string): Promise<Billing[]> {
  const [company] = await sql.query<{ billing: Billing[] }>('select billing from public.company')
  return company?.billing.filter((entry) => entry.host === host) ?? []
}

/** Replaces this host's entries, and drops those of hosts that are forgotten. */
export async function saveBilling(sql: Sql, host: string, billings: Billing[]): Promise<void> {
  await sql.query(
    `update public.company set billing = $2::jsonb || (
       select coalesce(jsonb_agg(entry), '[]') from jsonb_array_elements(billing) as entry
       where entry ->> 'host' in (select name from public.hosts where name <> $1))`,
    [host, JSON.stringify(billings.map((billing) => ({ ...billing, host })))],
  )
}

export async function saveHold(sql: Sql, hold: Hold | null): Promise<void> {
  await sql.query('update public.company set hold = $1 where hold is distinct from $1', [hold])
}

export async function isHalted(sql: Sql): Promise<boolean> {
  return (await sql.query('select from public.company where halted is not null')).length > 0
}

/** A company that is halted already keeps its first reason. Every cause but the chairman's is told all the same. */
export async function halt(sql: Sql, scram: Scram): Promise<void> {
  const [reason] = noticeText(await chairmansLanguage(sql), scram).split('\n')
  const halted = await sql.query('update public.company set halted = $1 where halted is null returning 1', [
    reason,
  ])
  if (halted.length > 0 || 'run' in scram) await tellChairman(sql, scram)
}

export async function lift(sql: Sql): Promise<void> {
  await sql.query('update public.company set halted = null where halted is not null')
}

/** With `once`, a notice of that name is given only the first time. */
export async function tellChairman(sql: Sql, notice: Notice, once?: string): Promise<void> {
  await insertAlert(sql, {
    content: noticeText(await chairmansLanguage(sql), notice),
    payload: { kind: alertKindOf(notice), ...notice },
    run: 'run' in notice ? notice.run : undefined,
    key: once && `echelon:${notice.cause}:${once}`,
  })
}

/** The language of the latest order. */
export async function chairmansLanguage(sql: Sql): Promise<Language> {
  const [order] = await sql.query<{ text: string }>(
    `select left(content, 2000) as text from public.messages
     where id = (select message_id from public.runs order by id desc limit 1)`,
  )
  return languageOf(order?.text ?? '')
}
