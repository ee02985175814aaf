// Any program as an agent: one JSON request on standard input, JSON lines on standard output.
import { spawn } from 'node:child_process'
import { whichCommand } from 'which-command'
import { z } from 'zod'
import type { AdapterSettings } from '../config/adapter-settings.ts'
import { excerpt } from '../domain/excerpt.ts'
import { messageOf } from '../domain/problem.ts'
import { ToolAction } from '../domain/runs/log.ts'
import { NO_USAGE } from '../domain/usage.ts'
import { startedAsUsual } from '../sandbox/programs.ts'
import { jsonLines } from '../system/json-lines.ts'
import { parseJsonAs } from '../system/unless-failing.ts'
import { activityOf } from './activity.ts'
import type { Adapter, AdapterEvent, CallRequest, Readiness } from './contract.ts'
import { leanSchema } from './lean-schema.ts'
import { withSkills } from './skills.ts'

const MAX_BYTES = { output: 64_000_000, line: 8_000_000 }

const Count = z.number().min(0).max(1e12).nullish()

const Line = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('activity'), action: ToolAction.catch('tool'), subject: z.string().min(1) }),
  z.object({ type: z.literal('usage'), input_tokens: Count, output_tokens: Count, cost_usd: Count }),
  z.object({ type: z.literal('result'), output: z.unknown() }),
  z.object({
    type: z.literal('error'),
    reason: z.enum(['rate_limit', 'auth', 'other']).catch('other'),
    message: z.string().catch('The program reported an error.'),
    retry_at: z.string().nullish().catch(null),
  }),
])

async function probe({ command: words, env }: AdapterSettings): Promise<Readiness> {
  const [program] = words
  if (!program) return { ready: false, advice: 'Set ECHELON_COMMAND to a program and its arguments.' }
  if (await whichCommand(program, { path: env.PATH ?? '' }))
    return { ready: true, description: words.join(' ') }
  const advice = `ECHELON_COMMAND starts with "${program}", which is not a program on PATH or an executable file. Correct it and start Echelon again.`
  return { ready: false, advice }
}

async function* call(
  settings: AdapterSettings,
  request: CallRequest,
  signal: AbortSignal,
  onOutput?: (text: string, stream: string) => void,
): AsyncGenerator<AdapterEvent> {
  const [given = '', ...rest] = settings.command
  const [program, ...args] = request.env.PATH
    ? [...startedAsUsual(given, settings.env), ...rest]
    : [given, ...rest]
  const { id, kind, agent, instructions, prompt, schema, tools, task, cwd } = request
  const child = spawn(program, args, { cwd, env: { ...settings.env, ...request.env }, signal })
  const input = {
    call_id: id,
    kind,
    agent: agent.id,
    instructions: tools === 'none' ? instructions : withSkills(request),
    prompt,
    attachments: request.attachments?.files.map(({ name, path }) => ({ name, path })) ?? [],
    schema: leanSchema(schema),
    writable: tools === 'write',
    task,
    office: request.office ?? null,
  }
  // A program may answer without reading its request.
  child.stdin.on('error', () => {}).end(`${JSON.stringify(input)}\n`)

  const lines = jsonLines(child.stdout)
  let ending = 'closed its output'
  let stray = ''
  const bytes = { output: 0, line: 0 }
  let tooMuch: keyof typeof MAX_BYTES | undefined
  const note = (text: string): void => void (stray = (stray + text).slice(-8000))
  const end = (how: string, afterMs: number): void => {
    ending = how
    setTimeout(() => lines.close(), afterMs).unref()
  }
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    note(text)
    onOutput?.(text, 'stderr')
  })
  child.stdout.on('data', (chunk: Buffer) => {
    const newline = chunk.lastIndexOf('\n')
    bytes.output += chunk.length
    bytes.line = newline === -1 ? bytes.line + chunk.length : chunk.length - newline
    tooMuch = (['output', 'line'] as const).find((part) => bytes[part] > MAX_BYTES[part])
    if (!tooMuch) return
    child.stdout.destroy()
    end(`printed more than ${MAX_BYTES[tooMuch]} bytes${tooMuch === 'line' ? ' on one line,' : ''}`, 0)
  })
  child.on('error', (error) => end(`failed (${messageOf(error)})`, 0))
  // Something that the program started may hold its output open.
  const exited = new Promise<void>((resolve) => {
    child.on('exit', (code, killer) => {
      if (!tooMuch) end(killer ? `was ended by ${killer}` : `exited with code ${code}`, 1000)
      setTimeout(resolve, 20)
    })
  })

  for await (const line of lines) {
    const event = eventOf(line)
    if (!event) {
      note(`${line}\n`)
      onOutput?.(`${line}\n`, 'stdout')
      continue
    }
    yield event
    if (event.type === 'result' || event.type === 'failure') return
  }
  if (signal.aborted) return
  await Promise.race([exited, new Promise((resolve) => setTimeout(resolve, 200))])
  const message = `The agent's program ${ending} without a result line.\n${excerpt(stray, 2000)}`.trim()
  const reason = tooMuch ? ({ output: 'flood', line: 'invalid' } as const)[tooMuch] : 'other'
  yield { type: 'failure', failure: { reason, message } }
}

/** Null for a line that is not part of the protocol, such as a stray print. */
function eventOf(text: string): AdapterEvent | null {
  const line = parseJsonAs(Line, text.trim())
  if (!line) return null
  if (line.type === 'usage') {
    const [input, output] = [Math.round(line.input_tokens ?? 0), Math.round(line.output_tokens ?? 0)]
    return { type: 'usage', usage: { ...NO_USAGE, input, output, costUsd: line.cost_usd ?? null } }
  }
  if (line.type === 'activity')
    return activityOf(line.action === 'tool' ? '' : line.action, line.subject, line.action)
  if (line.type !== 'error') return line
  const retryAt = Date.parse(line.retry_at ?? '')
  return {
    type: 'failure',
    failure: { reason: line.reason, message: line.message, ...(retryAt && { retryAt }) },
  }
}

export const command: Adapter = { probe, modelFor: ({ model }) => model, call }
