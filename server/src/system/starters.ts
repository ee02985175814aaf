// Small shells that start programs for a server or a runner. Forking Node stops it for longer than git takes to run.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import path from 'node:path'
import type { Readable } from 'node:stream'
import type { Variables } from '../domain/environment.ts'
import { shellWords } from '../domain/text/shell-words.ts'

const IDLE_MS = 2000
const MOST_INPUT_BYTES = 16_000

/** A shell's own codes, for a folder or a program that it cannot use. */
const NOT_STARTED = [126, 127]

export interface Command {
  words: string[]
  cwd: string
  env: Variables
  input?: string | Buffer | undefined
}

export interface Output {
  code: number
  stdout: Buffer
  stderr: string
}

export interface Starter {
  /** It leads the process group that the program runs in. */
  pid: number
  /** Null if the program did not start. Rejects if the shell is ended. */
  run(command: Command): Promise<Output | null>
}

/** Each with its idle timer, and what ends it. Null in a process that starts its programs itself. */
let free: Map<Starter, Disposable & { end(): void }> | null = null

export function useStarters(): Disposable {
  free = new Map()
  return {
    [Symbol.dispose]() {
      for (const idle of free?.values() ?? []) idle.end()
      free = null
    },
  }
}

/** Null where there are none, or a shell could not pass the command on as it is. */
export function starterFor({ words, cwd, env, input = '' }: Command): Starter | null {
  const fits =
    path.isAbsolute(cwd) &&
    Buffer.byteLength(input) <= MOST_INPUT_BYTES &&
    Object.keys(env).every((name) => /^[a-z_]\w*$/i.test(name)) &&
    ![cwd, ...words, ...Object.values(env)].some((text) => text.includes('\0'))
  if (!free || !fits) return null
  // The latest, so that the others stay idle and leave.
  const [starter, idle] = [...free].at(-1) ?? []
  if (!starter) return openStarter()
  idle?.[Symbol.dispose]()
  return starter
}

function openStarter(): Starter | null {
  const shell = spawn('/bin/sh', [], { cwd: '/', env: {}, detached: true }).on('error', () => {})
  if (!shell.pid) return null
  shell.stdin.on('error', () => {})
  let fail: (error: Error) => void = () => {}
  shell.on('exit', (_, signal) => {
    free?.get(starter)?.end()
    for (const stream of shell.stdio) stream?.destroy()
    fail(new Error(`The shell that started it was ended by ${signal}`))
  })

  function rest(): void {
    if (!free || shell.stdin.destroyed) return void shell.stdin.end()
    const timer = setTimeout(end, IDLE_MS)
    function wake(): void {
      clearTimeout(timer)
      free?.delete(starter)
    }
    function end(): void {
      wake()
      shell.stdin.end()
    }
    free.set(starter, { [Symbol.dispose]: wake, end })
  }

  const starter: Starter = {
    pid: shell.pid,
    async run(command) {
      const mark = randomUUID()
      shell.stdin.write(`${lineOf(command)}; printf %03d${mark} $?; printf ${mark} >&2\n`)
      const [stdout, stderr] = await new Promise<[Buffer, Buffer]>((resolve, reject) => {
        fail = reject
        void Promise.all([readUntil(shell.stdout, mark), readUntil(shell.stderr, mark)]).then(resolve)
      })
      rest()
      const code = Number(stdout.subarray(-3).toString())
      if (NOT_STARTED.includes(code)) return null
      return { code, stdout: stdout.subarray(0, -3), stderr: stderr.toString().trim() }
    },
  }
  return starter
}

/** The shell reads this from its input, so no variable shows in a list of processes. */
function lineOf({ words, cwd, env, input }: Command): string {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
  const steps = [['cd', '-P', cwd], ...(variables.length > 0 ? [['command', 'export', ...variables]] : [])]
  const started = `(${steps.map(shellWords).join(' && ')} || exit 127; exec ${shellWords(words)})`
  if (!input?.length) return `${started} </dev/null`
  const escaped = Buffer.from(input)
    .toString('latin1')
    .replaceAll(/[^\w ./:]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)
  return `printf '${escaped}' 2>/dev/null | ${started}`
}

function readUntil(stream: Readable, mark: string): Promise<Buffer> {
  const chunks: Buffer[] = []
  let tail = ''
  return new Promise((resolve) => {
    stream.on('data', function take(chunk: Buffer) {
      chunks.push(chunk)
      tail = (tail + chunk.subarray(-mark.length).toString('latin1')).slice(-mark.length)
      if (tail !== mark) return
      stream.off('data', take)
      resolve(Buffer.concat(chunks).subarray(0, -mark.length))
    })
  })
}
