import { hash } from 'node:crypto'
import pg from 'pg'
import { messageOf } from '../domain/problem.ts'
import { listen } from './listen.ts'

export interface Sql {
  query: <Row = Record<string, unknown>>(text: string, values?: unknown[]) => Promise<Row[]>
  /**
   * A statement whose rows nobody needs. A transaction goes on without waiting for it, which saves a round trip.
   * If it fails, so does the transaction's next query, or its commit.
   */
  write: (text: string, values?: unknown[]) => Promise<void>
}

export interface Transaction extends Sql {
  afterCommit(action: () => void): void
}

export interface Database extends Sql {
  transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>
  /** Takes a connection of its own. */
  listen(channel: string, hear: (payload: string | null) => void): { close(): Promise<void> }
  close(): Promise<void>
}

/** The database could not be reached or could not write. The same work may succeed later, unchanged. */
export class Outage extends Error {
  override name = 'Outage'
}

/** Connection faults, deadlocks, exhausted resources, shutdowns, I/O errors, and a full database turned read-only. */
const PASSING_FAULT = /^(08|40|53|57|58|25006)/

/** Longer than a sweep, since a new connection costs a handshake and has no statement prepared. */
const IDLE_MS = { near: 60_000, far: 600_000 }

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
  const idleTimeoutMillis = IDLE_MS[patienceMs ? 'far' : 'near']
  const pool = new pg.Pool({ ...connection, max: 4, pipeline: true, idleTimeoutMillis })
  const begin = patienceMs ? `begin; set local idle_in_transaction_session_timeout = ${patienceMs}` : 'begin'
  // A broken connection fails the query that is using it, or the next one.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))

  return {
    query: (text, values) => ask(pool, text, values),
    async write(text, values) {
      await ask(pool, text, values)
    },
    async transaction(work) {
      const client = await pool.connect().catch(classify)
      const { query, write, written } = pipelineOn(client)
      const actions: (() => void)[] = []
      let result
      try {
        await write(begin)
        result = await work({ query, write, afterCommit: (action) => void actions.push(action) })
        await written()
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

/** Waits for any other transaction that holds the lock of this name, and holds it until this one ends. */
export async function takeLock(sql: Sql, name: string): Promise<void> {
  await sql.query('select pg_advisory_xact_lock(hashtext($1))', [name])
}

/** Statements go out in order, and those of one tick in one packet. The first failure stands for all that follow it. */
function pipelineOn(client: pg.PoolClient): Sql & { written: () => Promise<unknown> } {
  const { stream } = client.connection
  let writes: Promise<unknown> = Promise.resolve()

  function send<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    stream.cork()
    process.nextTick(() => stream.uncork())
    const rows = ask<Row>(client, text, values)
    const inTurn = writes.then(() => rows)
    for (const promise of [rows, inTurn]) promise.catch(() => {})
    return inTurn
  }

  return {
    query: send,
    write: async (text, values) => void (writes = send(text, values)),
    written: () => writes,
  }
}

const ONE_QUERY = /^\s*(select|with)\b[^;]*$/
const statementNames = new Map<string, string>()

/** A statement is prepared once on each connection, so its text must not vary with the data. */
async function ask<Row>(client: pg.Pool | pg.PoolClient, text: string, values?: unknown[]): Promise<Row[]> {
  if (!statementNames.has(text) && (values || ONE_QUERY.test(text)))
    statementNames.set(text, hash('sha1', text))
  const result = await client.query({ name: statementNames.get(text), text, values }).catch(classify)
  return [result].flat().flatMap(({ rows }) => rows as Row[])
}

function classify(cause: unknown): never {
  if (cause instanceof pg.DatabaseError && !willPass(cause)) throw cause
  throw new Outage(`The database is not available: ${messageOf(cause)}`, { cause })
}

function willPass({ code = '', severity, routine }: pg.DatabaseError): boolean {
  // A migration has changed a table under a prepared statement. The next connection prepares it anew.
  const isStale = routine === 'RevalidateCachedQuery'
  // A pooler that is full refuses with FATAL, and no code of its own.
  return PASSING_FAULT.test(code) || severity === 'FATAL' || isStale
}
