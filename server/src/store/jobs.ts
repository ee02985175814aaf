// The job queue. A job is written in the transaction that asks for it, and deleted in the one that takes its result.
import { PgBoss } from 'pg-boss'
import type { Logger } from 'pino'
import type { Sql } from './database.ts'

const QUEUE = 'steps'
const BATCH = 100_000

/** Names a job of a run. What it is to do is read from the run when it starts. */
export interface JobRef {
  run: number
  job: number
}

export interface QueuedJob extends JobRef {
  /** Also the id of its call and of its spool. */
  id: string
}

export interface JobQueue {
  add(sql: Sql, jobs: JobRef[]): Promise<void>
  /** Takes the jobs that nobody has taken yet. */
  claim(): Promise<QueuedJob[]>
  /** Every job without a result, such as those that a killed server had taken. */
  unfinished(): Promise<QueuedJob[]>
  /** False when it was finished before. */
  finish(sql: Sql, id: string): Promise<boolean>
  close(): Promise<void>
}

export async function openJobQueue(database: Sql, log: Logger): Promise<JobQueue> {
  const on = (
    sql: Sql,
  ): { db: { executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }> } } => ({
    db: { executeSql: async (text, values) => ({ rows: await sql.query(text, values) }) },
  })
  // Runners keep their own deadlines and a job may wait days for a provider, so nothing here expires one.
  const boss = new PgBoss({ ...on(database), supervise: false, schedule: false })
  boss.on('error', (error) => log.warn({ err: error }, 'The job queue met an error'))
  await boss.start()
  await boss.createQueue(QUEUE)
  const inOrder = (jobs: { id: string; data: JobRef }[]): QueuedJob[] =>
    jobs.map(({ id, data }) => ({ id, ...data })).sort((a, b) => a.run - b.run || a.job - b.job)

  return {
    async add(sql, jobs) {
      await boss.insert(
        QUEUE,
        jobs.map((data) => ({ data })),
        on(sql),
      )
    },
    async claim() {
      return inOrder(await boss.fetch<JobRef>(QUEUE, { batchSize: BATCH }))
    },
    async unfinished() {
      return inOrder(await boss.findJobs<JobRef>(QUEUE, { limit: BATCH }))
    },
    async finish(sql, id) {
      const { affected } = await boss.deleteJob(QUEUE, id, on(sql))
      return affected > 0
    },
    close: () => boss.stop({ graceful: false }),
  }
}
