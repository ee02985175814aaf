import { EventEmitter } from 'node:events'
import type { Logger } from 'pino'
import type { Readiness } from '../adapters/contract.ts'
import { coalesce } from '../coalesce.ts'
import type { Config } from '../config.ts'
import { openRunners } from '../runner/runners.ts'
import { loadAgents } from '../staff/agents.ts'
import type { Database } from '../store/database.ts'
import { openJobQueue } from '../store/jobs.ts'
import { openWorkspace } from '../workspace/workspace.ts'
import type { Runtime } from './context.ts'
import { openDispatcher } from './dispatcher.ts'
import { collectOutbox, openInbox } from './inbox.ts'
import { openJanitor } from './janitor.ts'
import { openLanes } from './lanes.ts'
import { openProvider } from './provider.ts'

/** How often to look for what no wake-up told of. Each look at a hosted database costs egress. */
const SWEEP_MS = { embedded: 2000, hosted: 15_000 }

export interface Running {
  readiness: Readiness
  /** Has the inbox looked at. */
  wake: () => void
}

/** `undo` is given what stops each part. */
export async function startRuntime(
  { config, log, database }: { config: Config; log: Logger; database: Database },
  undo: AsyncDisposableStack,
): Promise<Running> {
  const closing = <Part extends { close(): Promise<void> }>(part: Part): Part =>
    undo.adopt(part, () => part.close())
  const adapters = config.adapters.map(({ name }) => name)
  const runtime: Runtime = {
    config,
    log,
    database,
    agents: loadAgents(),
    runners: closing(openRunners({ root: config.home.spool, adapters, log })),
    queue: closing(await openJobQueue(database, log)),
    provider: closing(await openProvider(config, database, log)),
    workspace: openWorkspace(config.home, config.env),
    lanes: openLanes(config.slots),
    signals: new EventEmitter(),
  }

  const janitor = openJanitor(runtime)
  const dispatcher = await openDispatcher(runtime)
  const inbox = openInbox(runtime)
  const sweep = coalesce(
    async () => {
      await dispatcher.sweep()
      await collectOutbox(runtime).finally(inbox.request)
    },
    (error) => log.warn({ err: error }, 'A sweep failed'),
  )
  for (const part of [janitor, dispatcher, inbox, sweep]) closing(part)
  undo.use(setInterval(sweep.request, SWEEP_MS[config.hosted ? 'hosted' : 'embedded']))
  sweep.request()
  return { readiness: runtime.provider.readiness, wake: inbox.request }
}
