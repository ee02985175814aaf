// The job queue. A job is written in the transaction that asks for it, and deleted in the one that takes its result.
import { randomUUID } from 'node:crypto'
import { PgBoss } from 'pg-boss'
import type { Logger } from 'pino'
import type { Database, Sql } from './database.ts'

const QUEUE = 'steps'
const MOST = 100_000

/** Names a job of a run. What it is to do is read from the run when it starts. */
export interface JobRef {
  run: number
  job: number
}

export interface QueuedJob extends JobRef {
  /** Also the id of its call and of its spool. */
  id: string
  /** Another host has asked for it to be stopped. */
  stop?: true
}

export interface JobQueue {
  add(sql: Sql, host: string, jobs: JobRef[]): Promise<QueuedJob[]>
  /** The host's jobs that have no result, such as those that a killed server had taken. */
  unfinished(host: string): Promise<QueuedJob[]>
  askToStop(sql: Sql, job: JobRef): Promise<void>
  /** Removes a run's jobs, so that no result of theirs is taken. */
  takeAway(sql: Sql, run: number): Promise<QueuedJob[]>
  /** False when it was finished before, or taken away. */
  finish(sql: Sql, id: string): Promise<boolean>
  close(): Promise<void>
}

export async function openJobQueue(database: Database, log: Logger): Promise<JobQueue> {
  const on = (
    sql: Sql,
  ): { db: { executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }> } } => ({
    db: { executeSql: async (text, values) => ({ rows: await sql.query(text, values) }) },
  })
  // Runners keep their own deadlines and a job may wait days for a provider, so nothing here expires one.
  const boss = new PgBoss({ ...on(database), supervise: false, schedule: false })
  boss.on('error', (error) => log.warn({ err: error }, 'The job queue met an error'))
  // Two servers that start together would both try to make its schema.
  await database.transaction(async (sql) => {
    await sql.query(`select pg_advisory_xact_lock(hashtext('echelon queue'))`)
    await boss.start()
    await boss.createQueue(QUEUE)
  })
  const inOrder = (jobs: { id: string; data: JobRef }[]): QueuedJob[] =>
    jobs.map(({ id, data }) => ({ id, ...data })).sort((a, b) => a.run - b.run || a.job - b.job)

  return {
    async add(sql, host, refs) {
      const jobs = refs.map((ref) => ({ id: newJobId(), data: { ...ref, host } }))
      await boss.insert(QUEUE, jobs, on(sql))
      return inOrder(jobs)
    },
    async unfinished(host) {
      return inOrder(await boss.findJobs<JobRef>(QUEUE, { data: { host }, limit: MOST }))
    },
    async askToStop(sql, job) {
      await sql.query(
        `update pgboss.job set data = data || '{"stop": true}' where name = $1 and data @> $2`,
        [QUEUE, job],
      )
    },
    async takeAway(sql, run) {
      const jobs = inOrder(await boss.findJobs<JobRef>(QUEUE, { data: { run }, limit: MOST, ...on(sql) }))
      for (const { id } of jobs) await boss.deleteJob(QUEUE, id, on(sql))
      return jobs
    },
    async finish(sql, id) {
      const { affected } = await boss.deleteJob(QUEUE, id, on(sql))
      return affected > 0
    },
    close: () => boss.stop({ graceful: false }),
  }
}

/**
 * A version 7 UUID, which Node makes only from 24.16. It starts with the time, so the ledger's index grows at one
 * end. A random id would have Postgres log another whole page of it for nearly every call.
 */
function newJobId(): string {
  const time = Date.now().toString(16).padStart(12, '0')
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`
}
