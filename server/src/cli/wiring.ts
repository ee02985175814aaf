import type { Logger } from 'pino'
import type { Readiness } from '../adapters/contract.ts'
import type { Config } from '../config/config.ts'

type StartServer = (
  config: Config,
  log: Logger,
) => Promise<{ url: string; adapter: Readiness; stop(): Promise<void> }>

/** What an entry gives the command line, which may not import the server. */
export interface Wiring {
  loadServer: () => Promise<{ startServer: StartServer }>
}
