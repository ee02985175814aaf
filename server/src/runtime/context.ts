import type { EventEmitter } from 'node:events'
import type { Logger } from 'pino'
import type { Config } from '../config/config.ts'
import type { Run } from '../domain/runs/run.ts'
import type { Database } from '../store/database.ts'

/** What committed transactions tell the rest of this server. The sweeps make up for any that a crash loses. */
export interface Signals {
  /** The periodic check for work whose notification was lost. */
  sweep: []
  /** The run has ended, or one of its tasks no longer needs its worktree. */
  tidy: [run: number]
  /** The run's plan is about to go to the chairman. */
  plan: [run: Run]
  /** A project has a new change, or has come home with some. */
  change: []
  /** A run may have given up its turn to deliver. */
  turn: []
  /** Mail was posted, answered or stopped. */
  mail: []
  /** A permission may have been decided or forgotten. */
  permission: []
  /** A preview may have been asked for, or stopped. */
  preview: []
  /** The chairman may have asked for a pull request. */
  pr: []
}

export interface Host {
  name: string
  /** Other hosts share the company, whether or not they are up. */
  hasPeers: boolean
}

/** What any part of a server may be opened with. It does no work: the parts that do are handed in one by one. */
export interface Core {
  config: Config
  log: Logger
  database: Database
  host: Host
  /** The values that `redact` masks, beside whatever has the shape of a secret. */
  secrets: string[]
  redact: (text: string) => string
  signals: EventEmitter<Signals>
}
