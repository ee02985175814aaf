// Hands work to runners. They are used again, because Node takes longer to start than a short call takes to make.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { getCompileCacheDir } from 'node:module'
import path from 'node:path'
import { createInterface } from 'node:readline'
import type { RunnerSettings } from './contract.ts'
import { MARK } from '../system/processes.ts'
import type { Assignment, Notice } from './spool.ts'

const PROGRAM = path.join(import.meta.dirname, `runner${path.extname(import.meta.filename)}`)

/** A runner mostly waits, so a small heap and few threads serve it best. */
const NODE_OPTIONS = ['--max-semi-space-size=1', '--v8-pool-size=1']

/** After this long without work, a runner is let go unless it is the only free one. */
export const IDLE_MS = 10_000

/** A spare is started once no runner has been free for this long, so that it does not slow a short call. */
const SPARE_AFTER_MS = 250

/** An assignment fails once this many runners have died before taking it. */
const TRIES = 3

const CLOSED = 'The server is stopping, so no work can start.'

export interface Launcher {
  /** Resolves once a runner holds the work's lock, or has found that another does. */
  launch(assignment: Assignment): Promise<void>
  close(): Promise<void>
}

interface Request extends PromiseWithResolvers<void> {
  assignment: Assignment
  tries: number
}

interface Runner {
  state: 'starting' | 'free' | 'busy' | 'leaving'
  /** Sent to it, and not yet taken. */
  request?: Request
  idle?: NodeJS.Timeout
  send(line: string): void
  /** It leaves once its work, if it has any, is done. */
  dismiss(): void
  gone: Promise<void>
}

export function openLauncher({ root, adapters, log }: RunnerSettings): Launcher {
  // The server's own cache, unless Echelon is installed where it cannot write.
  const compiled = getCompileCacheDir()
  const cache = compiled ? path.dirname(compiled) : path.join(root, 'compiled')
  const runners = new Set<Runner>()
  const waiting: Request[] = []
  let likely = adapters
  let spareTimer: NodeJS.Timeout | undefined
  let closed = false
  const runnersIn = (...states: Runner['state'][]): Runner[] =>
    [...runners].filter(({ state }) => states.includes(state))

  function startRunner(): void {
    const child = spawn(process.execPath, [...NODE_OPTIONS, PROGRAM, ...likely], {
      cwd: root,
      env: { [MARK]: randomUUID(), NODE_COMPILE_CACHE: cache },
      detached: true,
    })
    const ended = new Promise((resolve) => child.once('close', resolve).once('error', resolve))
    const runner: Runner = {
      state: 'starting',
      send: (line) => child.stdin.write(line),
      dismiss() {
        if (runner.state === 'busy') return void child.stdin.end()
        runner.state = 'leaving'
        child.kill('SIGKILL')
      },
      gone: ended.then(() => onExit(runner)),
    }
    runners.add(runner)
    // With no file descriptor to spare it has no streams, and its error counts as its exit.
    if (!child.pid) return
    child.stdin.on('error', () => {})
    child.stderr.on('data', (said: Buffer) => log.warn(`A runner said: ${said.toString()}`))
    createInterface({ input: child.stdout }).on('line', (line) => onNotice(runner, line as Notice))
  }

  function onNotice(runner: Runner, notice: Notice): void {
    if (notice === 'taken') {
      runner.request?.resolve()
      runner.request = undefined
    } else if (notice === 'free' && runner.state !== 'leaving' && !closed) {
      runner.state = 'free'
      runner.idle = setTimeout(() => runnersIn('free').length > 1 && runner.dismiss(), IDLE_MS)
      handOut()
    }
  }

  function onExit(runner: Runner): void {
    runners.delete(runner)
    clearTimeout(runner.idle)
    // A failed start uses up a try of the first waiting work. With none waiting, no other is started.
    const request = runner.state === 'starting' ? waiting.shift() : runner.request
    if (request && (++request.tries >= TRIES || closed))
      request.reject(new Error('A runner died before it could start its work.'))
    else if (request) waiting.unshift(request)
    if (request || runner.state !== 'starting') handOut()
  }

  /** Gives waiting work to the oldest free runners, so that the others stay idle and are dismissed. */
  function handOut(): void {
    if (closed) return
    for (const runner of runnersIn('free')) {
      const request = waiting.shift()
      if (!request) break
      clearTimeout(runner.idle)
      Object.assign(runner, { state: 'busy', request })
      runner.send(`${JSON.stringify(request.assignment)}\n`)
    }
    for (let short = waiting.length - runnersIn('starting').length; short > 0; short--) startRunner()
    clearTimeout(spareTimer)
    if (runnersIn('free', 'starting').length === 0) spareTimer = setTimeout(startRunner, SPARE_AFTER_MS)
  }

  startRunner()
  return {
    launch(assignment) {
      if (closed) return Promise.reject(new Error(CLOSED))
      if (assignment.spec.type === 'call') likely = [assignment.spec.adapter.name]
      const request = { ...Promise.withResolvers<void>(), assignment, tries: 0 }
      waiting.push(request)
      handOut()
      return request.promise
    },
    async close() {
      closed = true
      clearTimeout(spareTimer)
      for (const { reject } of waiting.splice(0)) reject(new Error(CLOSED))
      const unused = runnersIn('starting', 'free', 'leaving')
      for (const runner of runners) runner.dismiss()
      await Promise.all(unused.map(({ gone }) => gone))
    },
  }
}
