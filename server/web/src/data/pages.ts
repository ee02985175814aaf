// Supabase answers with at most 1,000 rows, and an address can list only so many ids.
const PAGE = 500
const IDS = 100

interface Query<Row> {
  throwOnError(): PromiseLike<{ data: Row[] | null }>
}

export async function rowsOf<Row>(query: Query<Row>): Promise<Row[]> {
  return (await query.throwOnError()).data ?? []
}

/** Every row of a query, which must have a total order. */
export async function allRows<Row>(
  query: () => { range(from: number, to: number): Query<Row> },
): Promise<Row[]> {
  const rows: Row[] = []
  for (;;) {
    const page = await rowsOf(query().range(rows.length, rows.length + PAGE - 1))
    rows.push(...page)
    if (page.length < PAGE) return rows
  }
}

export async function byIds<Row>(ids: number[], read: (some: number[]) => Promise<Row[]>): Promise<Row[]> {
  const rows: Row[] = []
  for (let at = 0; at < ids.length; at += IDS) rows.push(...(await read(ids.slice(at, at + IDS))))
  return rows
}
