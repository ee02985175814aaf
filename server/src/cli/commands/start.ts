import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import type { Config } from '../../config/config.ts'
import { rememberDotenv } from '../../config/dotenv-file.ts'
import { messageOf } from '../../domain/problem.ts'
import { billingLines } from '../../domain/text/billing.ts'
import { readKeys, secretsIn } from '../../supabase/keys.ts'
import { capacity } from '../../system/capacity.ts'
import { COMMAND } from '../../system/installation.ts'
import { catchStopSignals } from '../../system/stop-signals.ts'
import type { Command } from '../command.ts'
import { allRows } from '../company/query.ts'
import { reachCompany } from '../company/reach.ts'
import { readCompany } from '../company/runs.ts'
import { recoverHostedSettings } from '../shared/hosted-settings.ts'
import { configFor, type LanOption, printSignIn } from '../shared/sign-in.ts'
import { print, warn } from '../terminal/print.ts'
import { capacityText, capacityWarnings } from '../views/capacity.ts'
import { ignoredText, settingsText } from '../views/settings.ts'
import type { Wiring } from '../wiring.ts'

const GREETING_MS = 2000

export function declare(command: Command, wiring: Wiring): void {
  command
    .description('Run the server until Ctrl-C')
    .option('--lan', 'let phones on the local network in, and print a QR code')
    .addHelpText('after', '\nSettings come from the environment or .env: see docs/settings.md.')
    .action((options: LanOption) => start(options, wiring))
}

async function start(options: LanOption, { loadServer }: Wiring): Promise<void> {
  let config = configFor(options)
  if (await recoverHostedSettings(config)) config = configFor(options)
  const { startServer } = await loadServer()
  const { createLog } = await import('../../config/log.ts')
  // A signal during the start takes effect after it.
  const signalled = once(catchStopSignals().signal, 'abort')
  const server = await startServer(config, createLog(config.logLevel, secretsOf(config)))
  rememberDotenv(config.home, config.dotenv)

  print(`Echelon listens on ${server.url}`, 'bold')
  print(`Data: ${config.home.root}`)
  print(`Settings: ${settingsText(config.dotenv)}`)
  const ignored = ignoredText(config.dotenv)
  if (ignored) warn(ignored)
  if (!config.hosted && config.dotenv.ignored?.namesDatabase)
    warn('This company is on the embedded Supabase. For a hosted one, stop it and run "echelon setup".')
  if (server.adapter.ready) {
    print(`Agents: ${server.adapter.description}`)
    const where = COMMAND === 'echelon' ? 'another terminal' : 'another terminal in this folder'
    print(`Give an order from ${where}: ${COMMAND} order "Build a to-do list web app"`, 'dim')
  } else {
    print(`No model is ready, so orders stay queued.\n${server.adapter.advice}`, 'yellow')
  }
  if (config.lan)
    warn('The local network can reach this server, over plain HTTP. Use only one that you trust.')
  const reported = printReport(config).catch((error: unknown) =>
    warn(`The PM's report is incomplete. ${messageOf(error)}`),
  )
  const invited = printSignIn(config).catch((error: unknown) =>
    warn(`There is no sign-in link yet. ${messageOf(error)}\nTry again with: ${COMMAND} login`),
  )

  await signalled
  // Both query this server, and would print errors if it stopped first.
  await Promise.race([Promise.all([reported, invited]), sleep(GREETING_MS)])
  await server.stop()
}

async function printReport(config: Config): Promise<void> {
  const db = await reachCompany(config)
  for (const line of billingLines('en', (await readCompany(db)).billing)) print(line)
  const fit = await capacity()
  print(capacityText(fit))
  const staff = await allRows(z.unknown(), () =>
    db.from('agents').select('id').eq('retired', false).order('id'),
  )
  for (const warning of capacityWarnings(fit, { slots: config.slots, staff: staff.length })) warn(warning)
}

/** At the first start the embedded keys do not exist yet, so they are looked for until they do. */
function secretsOf(config: Config): () => string[] {
  let embedded: string[] | undefined
  return () => {
    embedded ??= embeddedSecrets(config)
    return [...config.secrets, ...(embedded ?? [])]
  }
}

function embeddedSecrets({ home }: Config): string[] | undefined {
  try {
    const keys = readKeys(home)
    return keys ? secretsIn(keys) : undefined
  } catch {
    // The start reports a damaged file. Logging must never throw.
    return undefined
  }
}
