/** A project caps the rows of an answer: at 1,000, unless its owner has chosen another number of at least 100. */
const CAP = { usual: 1000, lowest: 100 }
/** The most ids that fit in one URL. */
const IDS = 100

interface Answer<Row> {
  throwOnError(): PromiseLike<{ data: Row[] | null }>
}

interface Query<Row> extends Answer<Row> {
  range(from: number, to: number): Query<Row>
  abortSignal(signal: AbortSignal): Query<Row>
}

export async function rowsOf<Row>(query: Answer<Row>): Promise<Row[]> {
  return (await query.throwOnError()).data ?? []
}

/** The first `limit` rows of a query with a total order, however many requests that takes. */
export async function readRows<Row>(
  query: () => Query<Row>,
  signal?: AbortSignal,
  limit = Infinity,
): Promise<Row[]> {
  const rows: Row[] = []
  while (rows.length < limit) {
    const next = query().range(rows.length, Math.min(rows.length + CAP.usual, limit) - 1)
    const page = await rowsOf(signal ? next.abortSignal(signal) : next)
    rows.push(...page)
    if (page.length < CAP.lowest) break
  }
  return rows
}

export async function byIds<Row, Id = number>(
  ids: Id[],
  read: (some: Id[]) => Promise<Row[]>,
): Promise<Row[]> {
  const rows: Row[] = []
  for (let at = 0; at < ids.length; at += IDS) rows.push(...(await read(ids.slice(at, at + IDS))))
  return rows
}
