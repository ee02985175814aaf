// The ledger.
import type { CallRow } from '../domain/company/rows.ts'
import { countTokens, type Usage } from '../domain/usage.ts'
import type { Spend } from '../pipeline/core/events.ts'
import type { Sql } from './database.ts'

export type NewCall = Pick<
  CallRow,
  'id' | 'run_id' | 'task_id' | 'agent_id' | 'kind' | 'writable' | 'adapter' | 'model'
> & { host: string; chain?: string | undefined }

export async function openCall(sql: Sql, call: NewCall): Promise<void> {
  const { id, run_id, task_id, agent_id, kind, writable, adapter, model, host, chain } = call
  await sql.write(
    `insert into public.calls (id, run_id, task_id, agent_id, kind, writable, adapter, model, host, chain)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) on conflict (id) do nothing`,
    [id, run_id, task_id, agent_id, kind, writable, adapter, model, host, chain],
  )
}

/** Tokens in proportion to their price: what vendors commonly charge for each kind, against plain input. */
const weight = (input: string, output: string, cacheRead: string, cacheWrite: string): string =>
  `(${input} + 5 * ${output} + 0.1 * ${cacheRead} + 1.25 * ${cacheWrite})`

const WEIGHT = weight('$2::bigint', '$3::bigint', '$4::bigint', '$5::bigint')

/** What a unit of weight cost in the latest priced calls of the same model. Another model's can be twenty times off. */
const RATE = `(
  select sum(cost_usd) / nullif(sum(${weight('input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens')}), 0)
  from (select * from public.calls as priced
    where adapter = calls.adapter and coalesce(model, '') = coalesce(calls.model, '') and cost_usd > 0 and not estimated
    order by started_at desc limit 20) as latest)`

const CUT_OFF = ['interrupted', 'budget', 'timeout', 'forbidden']

/** The parameters `$2` to `$5`. */
function countsOf({ input, output, cacheRead, cacheWrite }: Usage): number[] {
  return [input, output, cacheRead, cacheWrite].map(Math.round)
}

/** Most providers state a cost only at the end. Until then the row has an estimate. `listPrice` is an input token's. */
export async function noteProgress(
  sql: Sql,
  id: string,
  activity: string | null,
  usage: Usage,
  listPrice?: number,
): Promise<void> {
  await sql.query(
    `update public.calls set tokens = $6, activity = $8, (cost_usd, estimated) = (
       select coalesce($7::float8, guess), $7::float8 is null and guess is not null
       from (select nullif(${WEIGHT}, 0) * coalesce(${RATE}, $9::float8) as guess) as made)
     where id = $1 and ended_at is null`,
    [id, ...countsOf(usage), countTokens(usage), usage.costUsd, activity, listPrice],
  )
}

/** Gives what the call is charged. One that was cut off before its cost was stated keeps an estimate. */
export async function closeCall(sql: Sql, id: string, outcome: string, usage: Usage): Promise<Spend> {
  const stated = { tokens: countTokens(usage), costUsd: usage.costUsd }
  const lacksCost = CUT_OFF.includes(outcome) && stated.tokens > 0 && !usage.costUsd
  const guess = lacksCost ? await estimate(sql, id, usage) : null
  const spend = guess === null ? stated : { ...stated, costUsd: guess, isEstimate: true }
  await sql.write(
    `update public.calls set ended_at = clock_timestamp(), activity = null, input_tokens = $2, output_tokens = $3,
       cache_read_tokens = $4, cache_write_tokens = $5, tokens = $6, cost_usd = $7, outcome = $8, estimated = $9 where id = $1`,
    [id, ...countsOf(usage), spend.tokens, spend.costUsd, outcome, guess !== null],
  )
  return spend
}

async function estimate(sql: Sql, id: string, usage: Usage): Promise<number | null> {
  const text = `select coalesce(${WEIGHT} * ${RATE}, nullif(cost_usd, 0)) as guess from public.calls where id = $1`
  return (await sql.query<{ guess: number | null }>(text, [id, ...countsOf(usage)]))[0]?.guess ?? null
}

/** For a call that was entered, but never reached a model. */
export async function forgetCall(sql: Sql, id: string): Promise<void> {
  await sql.write('delete from public.calls where id = $1', [id])
}

export async function providerOfCall(sql: Sql, id: string): Promise<Pick<CallRow, 'adapter' | 'model'>> {
  const text = 'select adapter, model from public.calls where id = $1'
  return (await sql.query<CallRow>(text, [id]))[0] ?? { adapter: '', model: null }
}

export async function isCallOpen(sql: Sql, id: string): Promise<boolean> {
  return (await sql.query('select from public.calls where id = $1 and ended_at is null', [id])).length > 0
}

export async function chainsInFlight(sql: Sql): Promise<string[]> {
  const text = 'select chain from public.calls where ended_at is null and chain is not null'
  return (await sql.query<{ chain: string }>(text)).map(({ chain }) => chain)
}

/** For a call whose host has died. It is charged what it had last reported. */
export async function closeLostCall(sql: Sql, id: string): Promise<Spend | undefined> {
  const text = `update public.calls set ended_at = clock_timestamp(), activity = null, outcome = 'interrupted'
    where id = $1 and ended_at is null returning tokens, cost_usd as "costUsd", estimated as "isEstimate"`
  return (await sql.query<Spend>(text, [id]))[0]
}

export async function spentElsewhere(sql: Sql, host: string, since: Date): Promise<number> {
  const text =
    'select coalesce(sum(tokens), 0)::bigint as tokens from public.calls where started_at >= $2 and host <> $1'
  return (await sql.query<{ tokens: number }>(text, [host, since]))[0]?.tokens ?? 0
}
