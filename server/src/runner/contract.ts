import type { Logger } from 'pino'
import type { AdapterEvent, CallRequest, Failure } from '../adapters/contract.ts'
import type { AdapterSettings } from '../config/adapter-settings.ts'
import type { Previews } from '../config/preview-settings.ts'
import type { StopReason } from '../domain/projects/preview.ts'
import type { CheckResult } from '../domain/runs/check.ts'
import type { Sighting } from '../domain/runs/launch.ts'
import type { LogLine, LogRow } from '../domain/runs/log.ts'
import type { Usage } from '../domain/usage.ts'
import type { EnvironmentSpec } from '../environments/contract.ts'
import type { CommandOptions } from '../sandbox/command.ts'
import type { CheckFolderSpec } from '../workspace/check-folder.ts'

export interface CallLimits {
  /** Budget tokens that this call may spend. */
  tokens: number
  /** Totals shared with other calls, by name. Runners keep them on disk, so they hold with the server down. */
  meters: { name: string; limit: number; cut: 'budget' | 'cap' }[]
  /** The longest the call may go without an event, and the longest it may take in all. */
  silenceMs: number
  totalMs: number
}

/** In bytes: how much of a log's start, and of its end, is kept. */
export interface LogSize {
  head: number
  tail: number
}

export interface Logging {
  about: Pick<LogRow, 'run_id' | 'job' | 'task_id' | 'step' | 'agent_id'>
  /** The project's setup command, to tell it from the checks. */
  setup?: string | null
  secrets: string[]
  size: LogSize
}

/** `tail` ends with line number `lines`. Those between the two were left out. */
export interface SpooledLines {
  head: LogLine[]
  tail: LogLine[]
  lines: number
  bytes: number
}

export type SpooledLog = Omit<LogRow, 'id'> & SpooledLines & { key: string }

export interface CallSpec {
  type: 'call'
  logging?: Logging
  adapter: AdapterSettings
  request: CallRequest
  limits: CallLimits
}

/** Shell commands, run one after another, each with a free `PORT` of its own. */
export interface ShellSpec extends CommandOptions {
  type: 'shell'
  commands: string[]
  logging?: Logging
  /** Given when nothing has run in the checkout yet. It applies if the setup command comes first. */
  environment?: EnvironmentSpec | undefined
  /** Given when the commands are checks of a commit. */
  checking?: Checking
  /** Started once the commands have passed. The last result is then a `LaunchResult`. */
  launching?: Launching
  /** Likewise, and the last result is then a `PreviewResult`. */
  previewing?: Previewing
}

export interface Previewing extends Previews {
  command: string
  /** The file that the command would only open. */
  page: string | null
  /** Whoever has it gets in. */
  grant: string
  /** To listen on. */
  addresses: string[]
  /** The server's pid. */
  server: number
}

/** A preview's one event. */
export interface Serving {
  type: 'serving'
  port: number
}

export interface PreviewResult extends CheckResult {
  stopped: Extract<StopReason, 'idle' | 'time' | 'exited' | 'no_port' | 'exposed' | 'port_taken'>
}

export interface Launching {
  command: string
  /** Null where the host has none. */
  browser: string | null
  /** The `file:` URL of a page that the command would only open. */
  file: string | null
}

export interface LaunchResult extends CheckResult {
  sighting: Sighting
}

export interface Checking {
  folder: CheckFolderSpec
  setup: string | null
  /** The files that the work changed. A check that rewrites one has failed. */
  changed: string[]
  /** The files that checks rewrote before any work, which are theirs to write. Null while there is no work. */
  rewrittenBefore: string[] | null
  /** After a failure, run the batch again in a new checkout. A check that then passes is flaky. */
  secondTry: boolean
  /** The batch ends at this many. */
  timeoutsAllowed: number
}

/** Why a runner was cut short. `cap`: the daily cap. `lost`: it died before it wrote an end. */
export type Cut = { reason: 'budget' | 'cap' | 'timeout' | 'stopped' | 'lost'; message: string }

export interface CallEnd {
  outcome: { ok: true; output: unknown } | { ok: false; failure: Failure | Cut }
  /** All that the call spent, however it ended. */
  usage: Usage
  conversation: { id: string; tokens: number } | null
}

export type ShellEnd = { ok: true; results: CheckResult[] } | { ok: false; failure: Cut }

export interface RunnerSettings {
  /** The folder of all spools and meters. */
  root: string
  /** Loaded by the first runner while it waits. Later ones load that of the latest call. */
  adapters: AdapterSettings['name'][]
  log: Logger
}

/** Starts, follows and stops work in the detached runners of one data folder. Each id runs once. */
export interface Runners {
  /** Whether this id was started before, by this server or an earlier one. */
  has(id: string): boolean
  start(id: string, spec: CallSpec | ShellSpec): Promise<void>
  /** Reads the spool from its start, and resolves once the work and every process it started have ended. */
  followCall(id: string, onEvent?: (event: AdapterEvent) => void): Promise<CallEnd>
  followShell(id: string, onServing?: (event: Serving) => void): Promise<ShellEnd>
  /** Its logs as they stand, oldest first, but for those in the files `known`. */
  readLogs(id: string, known: Set<string>): { file: string; log: SpooledLog }[]
  /** Ends the work and every process it started. It then reads as `stopped`, unless it had finished. */
  stop(id: string): Promise<void>
  /** Gives a CLI less time to state its last figures than `stop` does. */
  stopAll(): Promise<void>
  /** Every id that has a spool. */
  list(): string[]
  /** How long ago its spool last changed. */
  ageMs(id: string): number
  /** Stops the work if need be, and deletes its spool. */
  remove(id: string): Promise<void>
  /** Whether any work is being followed. */
  isBusy(): boolean
  readMeter(name: string): number
  addToMeter(name: string, tokens: number): void
  /** When every runner stops by itself, unless a later time is set first. Null for never. */
  setDeadline(time: number | null): void
  listMeters(): string[]
  removeMeter(name: string): Promise<void>
  /** Ends the free runners. Work in flight goes on, unless `stopAll` came first. */
  close(): Promise<void>
}
