// What the scripted agent is told to do, and what it logs. The agent itself is scripted-agent.mjs.
import type { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import type { CallKind, TaskSpec } from '../../server/src/domain/runs/replies.ts'
import { tailOf } from '../../server/src/runner/spool.ts'
import type { UseOffice } from './office-client.ts'

interface Request {
  call_id: string
  kind: CallKind
  agent: string
  instructions: string
  prompt: string
  schema: Record<string, unknown>
  attachments: { name: string; path: string }[]
  writable: boolean
  task: TaskSpec | null
  office: { url: string; token: string } | null
}

interface Tools {
  call: Request
  folder: string
  attempt: number
  fs: typeof fs
  spawn: typeof spawn
  emit: (line: object) => void
  sleep: (ms: number) => Promise<void>
  task: (id: string, more?: Partial<TaskSpec>) => TaskSpec
  sh: (command: string) => string
  write: (file: string, content?: string) => void
  /** Waits until the test calls `release` with this name. */
  holdAt: (name: string) => Promise<void>
  office: UseOffice
  fail: (error: object) => never
}

/**
 * By kind of call: what to do, and what to change in the usual reply. The functions are copied as text into
 * the agent's process, so they can use only their argument.
 */
export type Script = Record<string, (tools: Tools) => unknown>

export interface LoggedCall extends Request {
  at: number
  cwd: string
  pid: number
  env: Record<string, string>
  /** When it began to write its reply. */
  endedAt: number | undefined
}

export interface ScriptedAgent {
  script(next: Script): void
  release(name: string): void
  /** The requests that the agent has had. */
  calls(kind?: string): LoggedCall[]
}

export function agentCommand(folder: string): string {
  return `${process.execPath} ${path.join(import.meta.dirname, 'scripted-agent.mjs')} ${folder}`
}

export function scriptedAgent(folder: string): ScriptedAgent {
  const log = path.join(folder, 'calls.jsonl')
  fs.writeFileSync(log, '')
  // Chaos asks many times a second, of a log that grows to tens of megabytes.
  const readNewLines = tailOf(log)
  const calls: LoggedCall[] = []
  return {
    script(next) {
      const entries = Object.entries(next).map(([kind, act]) => `${kind}: ${act.toString()}`)
      fs.writeFileSync(path.join(folder, 'script.mjs'), `export default { ${entries.join(',\n')} }`)
    },
    release: (name) => fs.writeFileSync(path.join(folder, `released-${name}`), ''),
    calls(kind) {
      for (const line of readNewLines()) {
        const entry = JSON.parse(line) as LoggedCall & { ended?: string }
        const index = calls.findLastIndex(({ call_id }) => call_id === entry.ended)
        const begun = calls[index]
        if (begun) calls[index] = { ...begun, endedAt: entry.at }
        else calls.push({ ...entry, endedAt: undefined })
      }
      return calls.filter((call) => call.kind === (kind ?? call.kind))
    },
  }
}
