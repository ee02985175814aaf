// The job queue: one pg-boss queue for each host. A job is added in the transaction that asks for it, and
// completed in the one that takes its result.
import { randomUUID } from 'node:crypto'
import { PgBoss } from 'pg-boss'
import type { Logger } from 'pino'
import { z } from 'zod'
import { type JobRef, jobKey } from '../domain/runs/job.ts'
import { coalesce } from '../system/coalesce.ts'
import { type Database, type Sql, takeLock, type Transaction } from './database.ts'

const QUEUE_PREFIX = 'jobs/'

/** Run format 1 kept every host's jobs in this queue, and its backups name no other. */
const SHARED_QUEUE = 'steps'
const SharedJob = z.object({
  owner: z.literal('run').default('run'),
  run: z.number(),
  job: z.number(),
  host: z.string(),
})

/** Which rows of pg-boss's tables a backup holds. */
export const QUEUE_ROWS = {
  'pgboss.queue': `starts_with(name, '${QUEUE_PREFIX}')`,
  'pgboss.job': `state <= 'active' and (name = '${SHARED_QUEUE}' or starts_with(name, '${QUEUE_PREFIX}'))`,
}

/** Its payload is the host that has been given jobs. */
const CHANNEL = 'echelon_jobs'

const MOST = 100_000

/**
 * Nothing supervises these queues, so a job may wait for weeks. A retry only hands a job to its host again,
 * after a restart. `exclusive` keeps one job for each key.
 */
const QUEUE = { policy: 'exclusive', retryLimit: 1e9, expireInSeconds: 14 * 86_400 } as const

/** `id` is also the id of its call and of its spool. */
export type QueuedJob<Ref extends JobRef = JobRef> = Ref & { id: string }

type Message = JobRef | { stop: JobRef }

interface JobHandler {
  /** A job stays claimed until it is completed or cancelled, or the next server starts. */
  run(jobs: QueuedJob[]): void
  stop(job: JobRef): void
  isRunning(id: string): boolean
}

export interface JobQueue {
  /** A job that is queued already is not added again. One with an `id` may have begun, so no other stands in for it. */
  add(sql: Transaction, host: string, jobs: (JobRef & { id?: string })[]): Promise<void>
  askToStop(sql: Transaction, host: string, jobs: JobRef[]): Promise<void>
  unfinished(sql: Sql, host: string): Promise<QueuedJob[]>
  /** No result of these jobs will be taken. */
  cancel(sql: Sql, host: string, id: string): Promise<void>
  /** Whether this host still holds the job. */
  holds(sql: Sql, id: string): Promise<boolean>
  /** False when this host no longer holds it. */
  complete(sql: Sql, id: string): Promise<boolean>
  /** Gives each of `hosts` a queue, and this host the jobs of any that is not among them. */
  adopt(sql: Transaction, hosts: string[]): Promise<void>
  /** Hands this host's jobs to `handler`, starting with those that an earlier server had claimed. */
  work(handler: JobHandler): Promise<void>
  stopWork(): void
  /** Claims the jobs whose wake-up was missed, and after an error those that are marked as claimed but are not running. */
  recover(): Promise<void>
  deleteFinished(): Promise<void>
  close(): Promise<void>
}

export interface QueueOptions {
  host: string
  /** Other hosts may add jobs, and wake this one by NOTIFY. */
  shared: boolean
}

export async function openJobQueue(
  database: Database,
  { host: here, shared }: QueueOptions,
  log: Logger,
): Promise<JobQueue> {
  const boss = await startBoss(database, log)
  const queue = QUEUE_PREFIX + here
  let handler: JobHandler | undefined
  let mayHaveLostJobs = true
  const claims = coalesce(
    async () => handler && claim(handler),
    (error) => {
      mayHaveLostJobs = true
      log.warn({ err: error }, 'The job queue met an error')
    },
  )
  const listener = shared
    ? database.listen(CHANNEL, (host) => (host ?? here) === here && claims.request())
    : null

  async function send(
    sql: Transaction,
    host: string,
    messages: (Message & { id?: string })[],
  ): Promise<void> {
    if (messages.length === 0) return
    const jobs = messages.map(({ id: given, ...data }) => {
      const id = given ?? newJobId()
      return { id, data, singletonKey: given || 'stop' in data ? id : jobKey(data) }
    })
    await boss.insert(QUEUE_PREFIX + host, jobs, on(sql))
    if (host === here) sql.afterCommit(claims.request)
    else await sql.write(`select pg_notify('${CHANNEL}', $1)`, [host])
  }

  /** Not pg-boss's workers: one is busy until its jobs end, which may take hours, and then completes them again. */
  async function claim(handle: JobHandler): Promise<void> {
    const batch = await boss.fetch<Message>(queue, { batchSize: MOST })
    handle.run(jobsAmong(batch))
    const stops = batch.flatMap(({ id, data }) => ('stop' in data ? { id, job: data.stop } : []))
    for (const { job } of stops) handle.stop(job)
    for (const { id } of stops) await boss.complete(queue, id)
  }

  async function recover(): Promise<void> {
    if (!mayHaveLostJobs) return claims.request()
    mayHaveLostJobs = false
    try {
      await boss.deleteStoredJobs(queue)
      const claimed = (await boss.findJobs(queue, { limit: MOST })).filter(({ state }) => state === 'active')
      const strays = claimed.filter(({ id }) => !handler?.isRunning(id))
      if (strays.length > 0) await boss.fail(queue, strays)
      claims.request()
    } catch (error) {
      mayHaveLostJobs = true
      throw error
    }
  }

  return {
    add: send,
    askToStop: (sql, host, jobs) =>
      send(
        sql,
        host,
        jobs.map((stop) => ({ stop })),
      ),
    async unfinished(sql, host) {
      const jobs = await boss.findJobs<Message>(QUEUE_PREFIX + host, { limit: MOST, ...on(sql) })
      return jobsAmong(jobs.filter(isUnfinished))
    },
    async cancel(sql, host, id) {
      await boss.cancel(QUEUE_PREFIX + host, id, on(sql))
    },
    holds: async (sql, id) => (await boss.touch(queue, id, on(sql))).affected > 0,
    complete: async (sql, id) => (await boss.complete(queue, id, null, on(sql))).affected > 0,
    async adopt(sql, hosts) {
      await takeLock(sql, 'echelon queue')
      const wanted = hosts.map((host) => QUEUE_PREFIX + host)
      const names = (await boss.getQueues()).map(({ name }) => name)
      for (const name of wanted) if (!names.includes(name)) await boss.createQueue(name, QUEUE)
      const isOurs = (name: string): boolean => name === SHARED_QUEUE || name.startsWith(QUEUE_PREFIX)
      for (const name of names.filter((each) => isOurs(each) && !wanted.includes(each))) {
        for (const stored of await boss.findJobs<Message>(name, { limit: MOST, ...on(sql) })) {
          await boss.deleteJob(name, stored.id, on(sql))
          if (!isUnfinished(stored)) continue
          const { host, ...data } =
            name === SHARED_QUEUE ? SharedJob.parse(stored.data) : { ...stored.data, host: here }
          await send(sql, hosts.includes(host) ? host : here, [{ ...data, id: stored.id }])
        }
      }
    },
    async work(handle) {
      handler = handle
      await recover()
    },
    stopWork() {
      handler = undefined
    },
    recover,
    async deleteFinished() {
      await boss.deleteStoredJobs(queue)
    },
    async close() {
      // A claim that waits for a silent database must not hold up the end.
      void claims.close()
      await listener?.close()
      await boss.stop({ graceful: false })
    },
  }
}

/** Makes pg-boss's tables, for a restore to fill. */
export async function installJobQueue(database: Database, log: Logger): Promise<void> {
  const boss = await startBoss(database, log)
  await boss.createQueue(SHARED_QUEUE)
  await boss.stop({ graceful: false })
}

async function startBoss(database: Database, log: Logger): Promise<PgBoss> {
  const boss = new PgBoss({ ...on(database), supervise: false, schedule: false })
  boss.on('error', (error) => log.warn({ err: error }, 'The job queue met an error'))
  // Two servers that start together would both try to make its schema.
  await database.transaction(async (sql) => {
    await takeLock(sql, 'echelon queue')
    await boss.start()
  })
  return boss
}

function on(sql: Sql): {
  db: { executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }> }
} {
  return { db: { executeSql: async (text, values) => ({ rows: await sql.query(text, values) }) } }
}

const isUnfinished = ({ state }: { state: string }): boolean => ['created', 'retry', 'active'].includes(state)

/** The jobs, without the requests to stop one, in the order that they were asked for. */
function jobsAmong(messages: { id: string; data: Message }[]): QueuedJob[] {
  return messages
    .flatMap(({ id, data }) => ('stop' in data ? [] : { ...data, id }))
    .sort((a, b) => a.id.localeCompare(b.id))
}

let sequence = 0

/**
 * A version 7 UUID, which Node makes only from 24.16. It starts with the time and a counter, so ids sort in
 * the order that they were made, and the ledger's index grows at one end.
 */
function newJobId(): string {
  const time = Date.now().toString(16).padStart(12, '0')
  const count = (sequence++ % 4096).toString(16).padStart(3, '0')
  return `${time.slice(0, 8)}-${time.slice(8)}-7${count}${randomUUID().slice(18)}`
}
