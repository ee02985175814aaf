// Where the pure pipeline meets the database: state, journal, visible rows and jobs are written together.
import type { Run } from '../domain/run.ts'
import { advance, type Advance, openRun } from '../pipeline/advance.ts'
import type { Happening } from '../pipeline/events.ts'
import type { StoredRun } from '../pipeline/stored.ts'
import { isOver, runStrip } from '../pipeline/strip.ts'
import { halt } from '../store/company.ts'
import type { Transaction } from '../store/database.ts'
import { assignMessage, insertPost } from '../store/messages.ts'
import { saveApproval } from '../store/projects.ts'
import { createRun, journal, loadRun, saveRun } from '../store/runs.ts'
import type { Runtime } from './context.ts'

export async function startRun(
  runtime: Runtime,
  sql: Transaction,
  message: number,
  order: Run['order'],
): Promise<void> {
  const id = await createRun(sql, message)
  await assignMessage(sql, message, id)
  const roster = runtime.agents.map(({ id, name, role, rank, domains, writes }) => ({
    id,
    name,
    role,
    rank,
    domains,
    writes,
  }))
  await record(
    runtime,
    sql,
    openRun({ id, order, roster, slots: runtime.config.slots, at: Date.now() }),
    null,
  )
}

/** An event whose key the run has seen changes nothing. */
export async function applyEvent(
  runtime: Runtime,
  sql: Transaction,
  { run, key }: { run: number; key: string },
  happening: Happening,
): Promise<void> {
  const before = await loadRun(sql, run, { lock: true })
  const event = { ...happening, at: Date.now() }
  if (await journal(sql, run, key, event)) await record(runtime, sql, advance(before, event), before)
}

async function record(
  { queue, signals, log, brake }: Runtime,
  sql: Transaction,
  { stored, effects }: Advance,
  before: StoredRun | null,
): Promise<void> {
  const run = stored.context.id
  for (const effect of effects) {
    if (effect.type === 'post') await insertPost(sql, run, effect.post)
    else if (effect.type === 'save_approval') await saveApproval(sql, effect)
    else if (effect.type === 'scram') {
      await halt(sql, effect.scram)
      sql.afterCommit(() => void brake.during(async () => {}))
    } else if (effect.type === 'stop_job')
      sql.afterCommit(() => signals.emit('withdrawn', { run, job: effect.job }))
  }
  await saveRun(sql, stored, before)

  const jobs = effects.flatMap((effect) => (effect.type === 'start_job' ? [{ run, job: effect.job }] : []))
  if (jobs.length > 0) await queue.add(sql, jobs)
  sql.afterCommit(() => {
    if (jobs.length > 0) signals.emit('queued')
    if (isOver(stored) || effects.some(({ type }) => type === 'tidy')) signals.emit('tidy', run)
    const { status, phase, reason } = runStrip(stored)
    const earlier = before && runStrip(before)
    if (status !== earlier?.status || phase !== earlier.phase) log.info({ run, status, phase, reason }, 'Run')
  })
}
