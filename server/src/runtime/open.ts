// Opens the parts that the runtime works with. None of them starts a job or reads a message yet.
import { EventEmitter } from 'node:events'
import type { Logger } from 'pino'
import type { Config } from '../config/config.ts'
import { identityOf } from '../config/host-name.ts'
import { redactor } from '../guards/secrets.ts'
import { openRunners } from '../runner/runners.ts'
import { probeSandbox, SANDBOX_OFF } from '../sandbox/probe.ts'
import { openStaff } from '../staff/staff.ts'
import type { Database } from '../store/database.ts'
import { openJobQueue } from '../store/jobs.ts'
import { checkLiveRuns } from '../store/runs.ts'
import { openToolPool, type ToolPool } from '../tool-servers/pool.ts'
import { openWorkspace } from '../workspace/workspace.ts'
import { commandScopes } from './calls/confinement.ts'
import { callMaker, type CallParts, type MakeCall } from './calls/make-call.ts'
import type { Core, Signals } from './context.ts'
import { join } from './hosts/lease.ts'
import { admission } from './jobs/admission.ts'
import type { ExecutorParts } from './jobs/executor.ts'
import type { RunningJobs } from './jobs/running.ts'
import { openSupervisor } from './jobs/supervise.ts'
import { openProviderWaits } from './limits/provider-waits.ts'
import { openProvider, type Provider } from './limits/provider.ts'
import { openRouting } from './limits/routing.ts'
import { openSandboxWait } from './limits/sandbox-wait.ts'
import { openScram } from './limits/scram.ts'
import type { EffectParts } from './runs/effects.ts'
import type { StepParts } from './runs/server-steps.ts'
import { openRuns, type Runs } from './runs/transition.ts'

/** Every part, for the wiring alone: this file, start.ts and main.ts. Each part declares those that it uses. */
export interface Runtime extends ExecutorParts, CallParts, EffectParts, Omit<StepParts, 'quoteIssues'> {
  provider: Provider
  makeCall: MakeCall
  runs: Runs
  toolPool: ToolPool
  /** The ids of work that runs commands and is no queued job. */
  unqueued: Set<string>
}

/** Gives `undo` the closing of a part. */
export function closedBy(
  undo: AsyncDisposableStack,
): <Part extends { close(): Promise<void> }>(part: Part) => Part {
  return (part) => undo.adopt(part, () => part.close())
}

export async function openRuntime(
  { config, log, database, secrets }: { config: Config; log: Logger; database: Database; secrets: string[] },
  undo: AsyncDisposableStack,
): Promise<Runtime> {
  const closing = closedBy(undo)
  await checkLiveRuns(database)
  const adapters = config.adapters.slice(0, 1).map(({ name }) => name)
  const runners = closing(openRunners({ root: config.home.spool, adapters, log }))
  const probing = config.sandbox ? probeSandbox(config.env) : SANDBOX_OFF
  const provider = closing(await openProvider(config, database, log))
  const options = { host: identityOf(config).name, shared: !!config.hosted }
  const queue = closing(await openJobQueue(database, options, log))
  const allSecrets = [...config.secrets, ...secrets]
  const staff = await openStaff(config.home, database, log)
  const host = await join(config, database, queue)
  const signals = new EventEmitter<Signals>().setMaxListeners(0)
  const core: Core = {
    config,
    log,
    database,
    host,
    secrets: allSecrets,
    redact: redactor(allSecrets),
    signals,
  }
  const workspace = openWorkspace(config.home, config.gitEnv, allSecrets)

  const providerWaits = await openProviderWaits(core, provider.billings())
  const routing = openRouting(core, provider, providerWaits, runners)
  const scram = closing(await openScram(database, runners, log))
  const sandbox = await openSandboxWait(core, await probing)

  const supervisor = openSupervisor(core, runners, scram)
  const scopeOf = commandScopes(core, workspace, sandbox)
  const running: RunningJobs = new Map()
  return {
    core,
    workspace,
    staff,
    runners,
    queue,
    running,
    unqueued: new Set(),
    provider,
    providerWaits,
    routing,
    scram,
    sandbox,
    supervisor,
    scopeOf,
    toolPool: closing(openToolPool(config.env)),
    admit: admission(scram, routing, sandbox, staff),
    makeCall: callMaker({ core, supervisor, routing, provider, providerWaits, staff, scopeOf }),
    runs: openRuns({ core, queue, staff, scram }, provider),
  }
}
