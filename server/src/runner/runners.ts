import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { CallEnd, Cut, Runners, RunnerSettings, ShellEnd } from './contract.ts'
import { endOf, follow } from './follow.ts'
import { openLauncher } from './launcher.ts'
import { endProcesses } from './processes.ts'
import { type Holder, meterAt, readWhole, type Spool, spoolAt } from './spool.ts'

/** How long a runner gets to end its work itself before it is killed with the rest. */
const PATIENCE_MS = { usual: 3000, emergency: 400 }

const STOPPED: Cut = { reason: 'stopped', message: 'It was stopped before it finished.' }
const LOST: Cut = { reason: 'lost', message: 'The process that ran it died.' }

export function openRunners(settings: RunnerSettings): Runners {
  const { root } = settings
  for (const name of ['work', 'meters']) mkdirSync(path.join(root, name), { recursive: true })
  const launcher = openLauncher(settings)
  const starting = new Map<string, Promise<void>>()
  const stopping = new Set<string>()
  const at = (id: string): Spool => spoolAt(root, id)
  const cutOf = (id: string) => (): Cut => (stopping.has(id) ? STOPPED : LOST)
  const list = (): string[] => readdirSync(path.join(root, 'work'))

  async function stop(id: string, patienceMs: number = PATIENCE_MS.usual): Promise<void> {
    await starting.get(id)?.catch(() => {})
    const spool = at(id)
    if (!existsSync(spool.folder) || existsSync(spool.end)) return
    stopping.add(id)
    const deadline = Date.now() + patienceMs
    // While there is no end the lock is held, which proves that the holder's pid is still the runner's.
    for (let asked = false; !(await endOf(spool, STOPPED)); await sleep(10)) {
      const holder = readWhole<Holder>(spool.holder)
      if (holder && Date.now() > deadline) await endProcesses([holder.mark])
      else if (holder && !asked) asked = signal(holder.pid)
    }
    stopping.delete(id)
  }

  return {
    has: (id) => existsSync(at(id).folder),
    async start(id, orders) {
      const launched = launcher.launch({ root, id, orders })
      starting.set(id, launched)
      await launched.finally(() => starting.delete(id))
    },
    followCall: (id, onEvent) => follow(at(id), cutOf(id), onEvent) as Promise<CallEnd>,
    followShell: (id) => follow(at(id), cutOf(id)) as Promise<ShellEnd>,
    stop,
    async stopAll() {
      await Promise.all(
        [...new Set([...starting.keys(), ...list()])].map((id) => stop(id, PATIENCE_MS.emergency)),
      )
    },
    list,
    ageMs: (id) => Date.now() - statSync(at(id).folder).mtimeMs,
    async remove(id) {
      await stop(id)
      await rm(at(id).folder, { recursive: true, force: true })
    },
    listMeters: () => readdirSync(path.join(root, 'meters')),
    removeMeter: (name) => rm(meterAt(root, name), { force: true }),
    close: () => launcher.close(),
  }
}

function signal(pid: number): boolean {
  try {
    return process.kill(pid, 'SIGTERM')
  } catch {
    // It has just exited.
    return false
  }
}
