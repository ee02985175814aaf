// The runner: a small detached process that does one call or one batch of commands, and outlives the server.
import { existsSync, mkdirSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { loadAdapter } from '../adapters/registry.ts'
import { tryLock } from '../lock.ts'
import { runCall } from './call.ts'
import type { RunnerSettings } from './contract.ts'
import { watchDeadline } from './deadline.ts'
import { endProcesses, MARK } from './processes.ts'
import { runShell } from './shell.ts'
import { type Assignment, spoolAt, writeWhole } from './spool.ts'
import { stopEverything, STOPPED } from './stop.ts'

const mark = process.env[MARK] ?? ''
const control = new AbortController()

// A spare runner loads its adapter while it waits.
await Promise.all((process.argv.slice(2) as RunnerSettings['adapters']).map(loadAdapter))
const input = await text(process.stdin)
// The server died before it gave this runner anything, or all of it.
if (!input.endsWith('\n')) process.exit()

const { root, id, orders } = JSON.parse(input) as Assignment
const spool = spoolAt(root, id)
process.on('SIGTERM', () => control.abort(STOPPED))
process.stdout.on('error', () => {})
mkdirSync(spool.folder, { recursive: true })
const lock = tryLock(spool.lock, 1000)
// The same work may be assigned twice across a crash. It runs once.
if (!lock || existsSync(spool.holder) || existsSync(spool.end)) process.exit()
writeWhole(spool.holder, { pid: process.pid, mark }, { flush: false })
process.stdout.write('holding\n')
watchDeadline(root, control)

try {
  const duty = { root, spool, mark, control }
  const end = await (orders.type === 'call' ? runCall(orders, duty) : runShell(orders, duty))
  await endProcesses([mark])
  writeWhole(spool.end, end, { flush: true })
  // The server trips SCRAM when it reads this end. If it is down, the others must not work on until it is back.
  if ('outcome' in end && !end.outcome.ok && end.outcome.failure.reason === 'forbidden')
    await stopEverything(root)
} catch (error) {
  await endProcesses([mark])
  throw error
}
lock.release()
process.exit()
