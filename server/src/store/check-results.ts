// The results of checks, by a key that stands for the tree, the command and what they ran with.
import { z } from 'zod'
import { CheckResult } from '../domain/runs/check.ts'
import type { Sql } from './database.ts'

/** A row holds at most about 8 kB. */
const KEPT = { rows: 5000, days: 14 }

const KeptResult = z.object({
  key: z.string(),
  run_id: z.number(),
  age_ms: z.number(),
  result: CheckResult,
  ran_after: z.array(z.string()),
  judged_work: z.boolean(),
})
export type KeptResult = z.infer<typeof KeptResult>

export type NewResult = Omit<KeptResult, 'age_ms'> & { shared_ms: number }

/** The results for these keys that this run stored, or that another run still shares. */
export async function checkResults(sql: Sql, run: number, keys: string[]): Promise<KeptResult[]> {
  const rows = await sql.query(
    `select key, run_id, extract(epoch from now() - ran_at)::float8 * 1000 as age_ms, result, ran_after, judged_work
     from engine.check_results where key = any($2) and (run_id = $1 or shared_until > now())`,
    [run, keys],
  )
  return z.array(KeptResult).parse(rows)
}

export async function saveCheckResults(sql: Sql, results: NewResult[]): Promise<void> {
  await sql.query(
    `insert into engine.check_results
     select key, run_id, now(), result, ran_after, judged_work, now() + shared_ms * interval '1 millisecond'
     from jsonb_to_recordset($1)
       as given (key text, run_id bigint, result jsonb, ran_after jsonb, judged_work boolean, shared_ms float8)
     order by key
     on conflict (key) do update set (run_id, ran_at, result, ran_after, judged_work, shared_until) =
       (excluded.run_id, excluded.ran_at, excluded.result, excluded.ran_after, excluded.judged_work, excluded.shared_until)`,
    [JSON.stringify(results)],
  )
}

export async function forgetOldCheckResults(sql: Sql, { rows, days } = KEPT): Promise<void> {
  await sql.query(
    `delete from engine.check_results
     where ran_at < now() - make_interval(days => $2)
       or key in (select key from engine.check_results order by ran_at desc offset $1)`,
    [rows, days],
  )
}
