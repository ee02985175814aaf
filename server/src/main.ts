import type { Logger } from 'pino'
import type { Readiness } from './adapters/contract.ts'
import { clearKilledBackup } from './backup/drafts.ts'
import { refuseUnfinishedRestore } from './backup/journal.ts'
import { claimHome } from './config/claim-home.ts'
import type { Config } from './config/config.ts'
import { openForges } from './forges/start.ts'
import { listen } from './http/server.ts'
import { officeAccess, officeKey } from './office/caller.ts'
import { stopSession } from './office/children.ts'
import { takeMail } from './office/from-outside.ts'
import type { Office } from './office/office.ts'
import { openMailer } from './office/post.ts'
import { openMailJobs, sessionOwner } from './office/reading/owner.ts'
import { openWaits } from './office/wait.ts'
import { startPush } from './push/start.ts'
import { closedBy, openRuntime } from './runtime/open.ts'
import { changeOwner } from './runtime/changes/requests.ts'
import { runOwner } from './runtime/runs/owner.ts'
import { startRuntime } from './runtime/start.ts'
import { openClock } from './schedules/clock.ts'
import { settleCompany, settleKind } from './store/home-company.ts'
import { serverUrl } from './supabase/address.ts'
import { startSupabase } from './supabase/start.ts'
import { wakeOnMessages } from './supabase/wake.ts'
import { useStarters } from './system/starters.ts'
import { takesAgentMail } from './terminals/registry.ts'
import { enrolRecipient } from './terminals/server/enrol.ts'
import { openTerminals } from './terminals/server/start.ts'

export interface Server {
  url: string
  adapter: Readiness
  /** Ends every process that the server started. Interrupted work goes on at the next start. */
  stop(): Promise<void>
}

/** A start that fails stops what it had started. */
export async function startServer(config: Config, log: Logger): Promise<Server> {
  await using undo = new AsyncDisposableStack()
  undo.use(useStarters())
  refuseUnfinishedRestore(config.home)
  undo.adopt(claimHome(config.home), (lock) => lock.release())
  settleKind(config)
  await clearKilledBackup(config.home)
  const http = undo.adopt(await listen(config), (open) => open.close())
  const { address, database, routes, secrets } = await startSupabase(config, log, undo)
  await settleCompany(config, database)
  const runtime = await openRuntime({ config, log, database, secrets }, undo)
  const { core, queue, running } = runtime

  const mailer = openMailer(core, takesAgentMail.bind(null, config.home))
  const office: Office = { ...runtime, mailer, waits: openWaits(running, core.signals) }
  const tokenKey = officeKey(config.home)
  const accessFor = officeAccess(tokenKey, config.port)
  const forges = openForges(runtime)
  const owners = {
    run: runOwner({
      ...runtime,
      quoteIssues: forges.quoteIssues,
      office: { accessFor, stopSession: stopSession.bind(null, runtime) },
    }),
    session: await sessionOwner({ ...runtime, mailer, accessFor }, queue),
    change: changeOwner(runtime),
  }
  const enrolTerminal = enrolRecipient.bind(null, config.home)
  const wake = await startRuntime(
    runtime,
    { owners, takeMail: takeMail.bind(null, office, enrolTerminal) },
    undo,
  )

  const closing = closedBy(undo)
  closing(openMailJobs(core, queue)).request()
  closing(await openClock(database, log))
  closing(openTerminals(office))
  undo.use(forges.start(wake))
  if (config.telegram)
    undo.use((await import('./telegram/start.ts')).startTelegram(core, config.telegram, wake))
  undo.defer(await startPush(config, database, log))
  const endpoints = {
    '/mcp': async (request: Request) => (await import('./http/mcp.ts')).serveMcp(office, tokenKey, request),
    '/prompt': async (request: Request) =>
      (await import('./http/prompt.ts')).servePrompt({ core, wake }, address.secretKey, request),
  }
  http.open({ routes, endpoints, publishableKey: address.publishableKey })
  undo.defer(wakeOnMessages(address, log, wake))

  const started = undo.move()
  return { url: serverUrl(config), adapter: runtime.provider.readiness, stop: () => started.disposeAsync() }
}
