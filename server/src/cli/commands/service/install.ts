import { appendFile, mkdir, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { protectedSubscriptions, withheldBy } from '../../../adapters/billing.ts'
import { loadConfig, shellVariables } from '../../../config/config.ts'
import { makeDataFolder } from '../../../config/home.ts'
import { withoutVariables } from '../../../domain/environment.ts'
import { messageOf, Problem } from '../../../domain/problem.ts'
import { billingLines } from '../../../domain/text/billing.ts'
import { serverState } from '../../../supabase/server-state.ts'
import type { Command } from '../../command.ts'
import { serviceOf } from '../../service/choose.ts'
import { launchOf, serviceFiles } from '../../service/launch.ts'
import { print, warn } from '../../terminal/print.ts'
import { ignoredText, settingsText } from '../../views/settings.ts'

/** Anthropic's terms let no other program store a subscription's token. */
const SIGN_IN = 'CLAUDE_CODE_OAUTH_TOKEN'

export function declare(command: Command): void {
  command
    .description("Start the server now and at each login, with this folder's .env and this shell's settings")
    .action(install)
}

async function install(): Promise<void> {
  const config = loadConfig()
  const { claude, codex } = config.allAdapters
  // Leave API keys out: a saved key would be billed whenever the service cannot use the subscription's sign-in.
  const subscriptions = await protectedSubscriptions(config, { ...codex.env, ...claude.env })
  const { launch, settings } = launchOf(
    config,
    withoutVariables(shellVariables(), [SIGN_IN, ...withheldBy(subscriptions)]),
  )
  const files = serviceFiles(config.home)
  makeDataFolder(config.home.root)
  const service = serviceOf(config)
  const isTaken = (await serverState(config)) !== 'stopped' && !(await service.isLoaded())

  await mkdir(files.folder, { recursive: true, mode: 0o700 })
  await writeFile(files.settings, settings, { mode: 0o600 })
  await appendFile(files.log, '', { mode: 0o600 })
  await mkdir(path.dirname(service.file), { recursive: true })
  await writeFile(service.file, service.describe(launch), { mode: 0o644 })
  await service.load().catch((cause: unknown) => {
    throw new Problem(
      `${messageOf(cause)}\n${service.file} is written, but not started. Run this again in a login session of your own, without sudo.`,
      { cause },
    )
  })

  print(`Installed ${service.file}`, 'bold')
  print(`Log: ${files.log}\n${service.advice}`)
  print([`Settings: ${settingsText(config.dotenv)}`, ...billingLines('en', subscriptions)].join('\n'))
  const ignored = ignoredText(config.dotenv)
  if (ignored) warn(ignored)
  if (shellVariables()[SIGN_IN])
    warn(
      `${SIGN_IN} was not saved: Echelon stores no subscription's token. Run "claude auth login", so that the service finds Claude Code signed in.`,
    )
  print('See whether it is up with "echelon service status", and sign in with "echelon login".', 'dim')
  if (isTaken)
    warn(`Port ${config.port} is in use. The service keeps trying, and takes over once that server stops.`)
}
