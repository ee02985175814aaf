// The runner: a small detached process that does calls and batches of commands, one at a time, and outlives the server.
import { existsSync, mkdirSync } from 'node:fs'
import { flushCompileCache } from 'node:module'
import { loadAdapter } from '../adapters/registry.ts'
import { jsonLines } from '../system/json-lines.ts'
import { tryLock } from '../system/lock.ts'
import { useStarters } from '../system/starters.ts'
import { unlessFailing } from '../system/unless-failing.ts'
import { writeWholeSync } from '../system/write-whole.ts'
import { type JobContext, runCall } from './call.ts'
import type { RunnerSettings } from './contract.ts'
import { watchDeadline } from './deadline.ts'
import { endProcesses, MARK } from '../system/processes.ts'
import { runShell } from './shell.ts'
import { type Assignment, type End, type Holder, type Notice, spoolAt } from './spool.ts'
import { stopEverything, STOPPED } from './stop.ts'

/** A runner retires after this much work, or once its memory has grown this many times, so no leak adds up. */
const MOST = { assignments: 250, growth: 2 }

const mark = process.env[MARK] ?? ''
const tell = (notice: Notice): void => void process.stdout.write(`${notice}\n`)
let control: AbortController | null = null

/** Gives whether the runner is fit for more. Work that was cut short may have left something running in here. */
async function carryOut({ root, id, spec }: Assignment): Promise<boolean> {
  const spool = spoolAt(root, id)
  mkdirSync(spool.folder, { recursive: true })
  const lock = tryLock(spool.lock, 1000)
  try {
    // The same work may be assigned twice across a crash. It runs once.
    if (!lock || existsSync(spool.holder) || existsSync(spool.end)) {
      tell('taken')
      return true
    }
    const job: JobContext = { root, spool, mark, control: (control = new AbortController()) }
    writeWholeSync(spool.holder, JSON.stringify({ pid: process.pid, mark } satisfies Holder), {
      flush: false,
    })
    tell('taken')
    const end = await work(spec, job)
    writeWholeSync(spool.end, JSON.stringify(end))
    // The server trips SCRAM when it reads this end. If it is down, the others must not work on until it is back.
    if ('outcome' in end && !end.outcome.ok && end.outcome.failure.reason === 'forbidden') {
      await stopEverything(root)
      return false
    }
    // Whoever came to stop this work may be about to signal, which must not hit the next.
    return !job.control.signal.aborted && !existsSync(spool.stop)
  } finally {
    control = null
    lock?.release()
  }
}

async function work(spec: Assignment['spec'], job: JobContext): Promise<End> {
  using _ = watchDeadline(job.root, job.control)
  try {
    if (spec.type === 'call') return await runCall(spec, job)
    using _starters = useStarters()
    return await runShell(spec, job)
  } finally {
    await endProcesses([mark])
  }
}

function becomeFree(): void {
  tell('free')
  // Node would save what it has compiled at its exit, but a free runner is ended by SIGKILL.
  flushCompileCache()
}

process.on('SIGTERM', () => (control ? control.abort(STOPPED) : process.exit()))
for (const stream of [process.stdin, process.stdout]) stream.on('error', () => {})
await Promise.all((process.argv.slice(2) as RunnerSettings['adapters']).map(loadAdapter))
const memoryLimit = MOST.growth * process.memoryUsage.rss()
let done = 0
becomeFree()
// The input ends when the server closes it or dies.
for await (const line of jsonLines(process.stdin)) {
  // A server that died may have left half a line.
  const assignment = unlessFailing(() => JSON.parse(line) as Assignment)
  if (!assignment || !(await carryOut(assignment))) break
  if (++done === MOST.assignments || process.memoryUsage.rss() > memoryLimit) break
  becomeFree()
}
process.exit()
