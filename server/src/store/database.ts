import pg from 'pg'
import { messageOf } from '../domain/problem.ts'
import { listen } from './listen.ts'

export interface Sql {
  query<Row = Record<string, unknown>>(text: string, values?: unknown[]): Promise<Row[]>
}

export interface Transaction extends Sql {
  afterCommit(action: () => void): void
}

export interface Database extends Sql {
  transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>
  /** Takes a connection of its own. */
  listen(channel: string, hear: () => void): { close(): Promise<void> }
  close(): Promise<void>
}

/** The database could not be reached or could not write. The same work may succeed later, unchanged. */
export class Outage extends Error {
  override name = 'Outage'
}

/** Connection faults, deadlocks, exhausted resources, shutdowns and I/O errors. */
const PASSING_FAULT = /^(08|40|53|57|58)/

/** Rows come out as REST gives them: ids as numbers, times as text. */
const types = new pg.TypeOverrides()
types.setTypeParser(pg.types.builtins.INT8, Number)
types.setTypeParser(pg.types.builtins.TIMESTAMPTZ, (text: string) => new Date(text).toISOString())

/** `patienceMs` is for a database across a network, where either side can vanish while it holds a lock. */
export function openDatabase(url: string, patienceMs?: number): Database {
  const connection = {
    connectionString: url,
    connectionTimeoutMillis: Math.min(15_000, patienceMs ?? Infinity),
    query_timeout: patienceMs,
    keepAlive: true,
    types,
  }
  const pool = new pg.Pool({ ...connection, max: 4 })
  const begin = patienceMs ? `begin; set local idle_in_transaction_session_timeout = ${patienceMs}` : 'begin'
  // A broken connection fails the query that is using it, or the next one.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))

  const queryOn =
    (client: pg.Pool | pg.PoolClient): Sql['query'] =>
    async <Row>(text: string, values?: unknown[]) => {
      const result = await client.query(text, values).catch(classify)
      return [result].flat().flatMap(({ rows }) => rows as Row[])
    }

  return {
    query: queryOn(pool),
    async transaction(work) {
      const client = await pool.connect().catch(classify)
      const query = queryOn(client)
      const actions: (() => void)[] = []
      let result
      try {
        await query(begin)
        result = await work({ query, afterCommit: (action) => void actions.push(action) })
        await query('commit')
      } catch (error) {
        // Closing the connection rolls back, whatever state it is in.
        client.release(true)
        throw error
      }
      client.release()
      for (const action of actions) action()
      return result
    },
    listen: (channel, hear) => listen(connection, channel, hear),
    close: () => pool.end(),
  }
}

function classify(cause: unknown): never {
  if (cause instanceof pg.DatabaseError && !PASSING_FAULT.test(cause.code ?? '')) throw cause
  throw new Outage(`The database is not available: ${messageOf(cause)}`, { cause })
}
