import type { CompanyRow } from '../domain/rows.ts'
import type { Sql } from './database.ts'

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
