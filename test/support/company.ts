// A real Echelon in a folder of its own, whose agents are a scripted `command` program.
import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { createClient } from '@supabase/supabase-js'
import { execa } from 'execa'
import pg from 'pg'
import { onTestFinished, vi } from 'vitest'
import { scrubbedEnvironment } from '../../scripts/scrubbed.ts'
import { freePort } from '../../server/src/ports.ts'
import { scratchFolder } from './scratch.ts'

export const BIN = path.resolve(import.meta.dirname, '../../bin/echelon.mjs')
const AGENT = path.join(import.meta.dirname, 'scripted-agent.mjs')

/**
 * By kind of call: what to do, and what to change in the usual reply. The functions are copied as text into
 * the agent's process, so they can use only their argument: see `tools` in scripted-agent.mjs.
 */
export type Script = Record<string, (tools: any) => unknown>

export type Company = Awaited<ReturnType<typeof foundCompany>>

/** Waits until `look` gives something truthy. The timeout only bounds a hang. */
export function until<Found>(look: () => Found | Promise<Found>) {
  return vi.waitUntil(look, { timeout: 90_000, interval: 40 })
}

export async function startCompany(script: Script = {}, settings: Record<string, string> = {}) {
  const company = await foundCompany(script, settings)
  await company.start()
  return company
}

/** Not yet started. It is stopped and deleted after the test. */
export async function foundCompany(script: Script = {}, settings: Record<string, string> = {}) {
  const folder = scratchFolder()
  const env: Record<string, string> = {
    ...scrubbedEnvironment(folder),
    ECHELON_HOME: path.join(folder, 'home'),
    ECHELON_PORT: String(await freePort()),
    ECHELON_ADAPTER: 'command',
    ECHELON_COMMAND: `${process.execPath} ${AGENT} ${folder}`,
    ...settings,
  }
  const [home, url] = [env.ECHELON_HOME, `http://127.0.0.1:${env.ECHELON_PORT}`]
  const cli = (args: string[], options = {}) =>
    execa(process.execPath, [BIN, ...args], { env, extendEnv: false, cwd: folder, reject: false, ...options })
  const keys = () => JSON.parse(readFileSync(path.join(home, 'keys.json'), 'utf8'))
  const client = (key = keys().secretKey) => createClient(url, key, { auth: { persistSession: false } })
  let server: ReturnType<typeof cli> | null = null
  let output = ''
  let killed = false

  async function sql(text: string, values: unknown[] = []) {
    const types = new pg.TypeOverrides()
    types.setTypeParser(pg.types.builtins.INT8, Number)
    const connection = new pg.Client({ connectionString: keys().dbUrl, types }).on('error', () => {})
    await connection.connect()
    return (await connection.query(text, values).finally(() => connection.end())).rows
  }

  async function send(row: Record<string, unknown>) {
    return (await client().from('messages').insert(row).select().single().throwOnError()).data
  }

  const company = {
    folder,
    home,
    url,
    env,
    cli,
    keys,
    client,
    sql,
    send,
    /** What the server has printed and logged. */
    output: () => output,
    pid: () => server?.pid,
    script(next: Script) {
      const entries = Object.entries(next).map(([kind, act]) => `${kind}: ${act.toString()}`)
      writeFileSync(path.join(folder, 'script.mjs'), `export default { ${entries.join(',\n')} }`)
    },
    openGate: (name: string) => writeFileSync(path.join(folder, `gate-${name}`), ''),
    /** The requests that the agent has had, with `at`, `cwd`, `pid`, `env` and, once it replied, `endedAt`. */
    calls(kind?: string) {
      const lines = readFileSync(path.join(folder, 'calls.jsonl'), 'utf8').split('\n').slice(0, -1)
      const entries = lines.map((line) => JSON.parse(line))
      return entries
        .filter((entry) => entry.kind && entry.kind === (kind ?? entry.kind))
        .map((call) => ({ ...call, endedAt: entries.find(({ ended }) => ended === call.call_id)?.at }))
    },
    async start() {
      const started = (server = cli(['start'], { buffer: false }))
      let exited = false
      void started.then(() => (exited = true))
      for (const stream of [started.stdout, started.stderr]) stream?.on('data', (chunk) => (output += chunk))
      await until(async () => exited || (await fetch(`${url}/health`).catch(() => null))?.ok)
      if (exited) throw new Error(`The server did not start:\n${output}`)
      killed = false
    },
    async stop(signal: NodeJS.Signals = 'SIGINT') {
      if (server) killed = signal === 'SIGKILL'
      server?.kill(signal)
      const result = await server
      server = null
      return result
    },
    /** Gives an order, and returns its run's id. */
    async order(content = 'Make a file', payload = {}): Promise<number> {
      const { id } = await send({
        node_type: 'root',
        agent_id: 'ceo',
        msg_type: 'user_message',
        content,
        payload,
      })
      return (await until(async () => (await sql('select id from runs where message_id = $1', [id]))[0])).id
    },
    run: async (id: number) => (await sql('select * from runs where id = $1', [id]))[0],
    /** The run's row, once it has ended or waits for the chairman with nothing left in the inbox. */
    settled: (id: number) =>
      until(async () => {
        const idle = `status not in ('queued', 'active') and not exists (select from engine.inbox)`
        return (await sql(`select * from runs where id = $1 and ${idle}`, [id]))[0]
      }),
    messages: (run: number, type?: string) =>
      sql('select * from messages where run_id = $1 and msg_type = coalesce($2, msg_type) order by id', [
        run,
        type,
      ]),
    /** The run's open approval request, once it has one. */
    request: (run: number) =>
      until(async () => {
        const open = `select messages.* from runs join messages on requests @> to_jsonb(messages.id)
          where runs.id = $1 and not exists (select from engine.inbox) order by messages.id`
        return (await sql(open, [run]))[0]
      }),
    async decide(run: number, content = 'approve', payload = {}) {
      const request = await company.request(run)
      await send({ msg_type: 'decision', parent_id: request.id, content, payload })
      return request
    },
    control: (content: string, run_id?: number) => send({ msg_type: 'control', content, run_id }),
    /** Orders, approves, and gives the run's row once it has settled. */
    async complete(content?: string, payload = {}) {
      const run = await company.order(content, payload)
      await company.decide(run)
      return company.settled(run)
    },
    report: async (run: number) => (await company.messages(run, 'report'))[0]?.payload,
  }

  company.script(script)
  writeFileSync(path.join(folder, 'calls.jsonl'), '')
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') console.log(output.slice(-6000))
    // Only a server can stop the Postgres and the runners that a killed one left.
    if (killed) await company.start()
    await company.stop()
  })
  return company
}
