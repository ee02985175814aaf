// Keeps one runner started ahead of need, because Node takes longer to start than a call takes to hand over.
import { type ChildProcessByStdio, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { getCompileCacheDir } from 'node:module'
import path from 'node:path'
import type { Readable, Writable } from 'node:stream'
import type { RunnerSettings } from './contract.ts'
import { MARK } from './processes.ts'
import type { Assignment } from './spool.ts'

const PROGRAM = path.join(import.meta.dirname, `runner${path.extname(import.meta.filename)}`)

type Child = ChildProcessByStdio<Writable, Readable, Readable>

export interface Launcher {
  /** Resolves once a runner holds the work's lock, or has found that another does. */
  launch(assignment: Assignment): Promise<void>
  close(): Promise<void>
}

export function openLauncher({ root, adapters, log }: RunnerSettings): Launcher {
  // The server's own cache, unless Echelon is installed where it cannot write.
  const compiled = getCompileCacheDir()

  let likely = adapters

  function spawnRunner(): { child: Child; answered: Promise<boolean> } {
    const child = spawn(process.execPath, [PROGRAM, ...likely], {
      cwd: root,
      env: {
        [MARK]: randomUUID(),
        NODE_COMPILE_CACHE: compiled ? path.dirname(compiled) : path.join(root, 'compiled'),
      },
      detached: true,
    })
    child.stdin.on('error', () => {})
    child.stderr.on('data', (said: Buffer) => log.warn(`A runner said: ${said.toString()}`))
    const answered = new Promise<boolean>((resolve) => {
      child.stdout.once('data', () => resolve(true))
      child.once('exit', (code) => resolve(code === 0)).once('error', () => resolve(false))
    })
    return { child, answered }
  }

  let spare = spawnRunner()
  return {
    async launch(assignment) {
      const isAlive = spare.child.exitCode === null && spare.child.signalCode === null
      const { child, answered } = isAlive ? spare : spawnRunner()
      child.stdin.end(`${JSON.stringify(assignment)}\n`)
      if (assignment.orders.type === 'call') likely = [assignment.orders.adapter.name]
      spare = spawnRunner()
      if (!(await answered)) throw new Error('A runner died before it could start its work.')
    },
    async close() {
      spare.child.kill('SIGKILL')
      await spare.answered
    },
  }
}
