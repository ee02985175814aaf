// An outward use of a tool begins its run with a message, whose key says who has asked for what.
import { takeLock, type Transaction } from './database.ts'

/** Holds off other drafts in this scope until the transaction ends. */
export async function draftsUnder(
  sql: Transaction,
  scope: string,
): Promise<{ key: string; run_id: number }[]> {
  await takeLock(sql, scope)
  return sql.query('select key, run_id from public.messages where starts_with(key, $1)', [scope])
}
