// Saves the current settings for a service, which starts with an empty environment.
import path from 'node:path'
import { parseEnv } from 'node:util'
import type { Config } from '../../config/config.ts'
import type { Variables } from '../../domain/environment.ts'
import { Problem } from '../../domain/problem.ts'
import type { Home } from '../../config/home.ts'
import { BIN } from '../../system/installation.ts'
import type { Launch } from './contract.ts'

/** These variables belong to one login, and would be stale at the next. */
const PASSING = ['TERM', 'TMPDIR', 'SSH_AUTH_SOCK']

/** The folder is private: the settings hold keys, and the log holds sign-in links. */
export function serviceFiles(home: Home): Record<'folder' | 'settings' | 'log', string> {
  const folder = path.join(home.root, 'service')
  return { folder, settings: path.join(folder, 'settings.env'), log: path.join(folder, 'server.log') }
}

/** What `.env` says is left there, so that a later change to it still counts. */
export function launchOf(config: Config, shell: Variables): { launch: Launch; settings: string } {
  const { settings, log } = serviceFiles(config.home)
  const env = {
    ECHELON_HOME: config.home.root,
    ...(shell.ECHELON_PORT && { ECHELON_PORT: shell.ECHELON_PORT }),
    ...(shell.ECHELON_ENV_FILE && { ECHELON_ENV_FILE: config.dotenv.file }),
    ...(config.env.PATH && { PATH: config.env.PATH }),
  }
  const command = [process.execPath, `--env-file=${settings}`, BIN, 'start']
  const folder = shell.ECHELON_ENV_FILE ? path.dirname(config.dotenv.file) : process.cwd()
  const odd = [...command, folder, ...Object.values(env)].find((text) => /\p{Cc}/u.test(text))
  if (odd)
    throw new Problem(
      `${JSON.stringify(odd)} holds a control character, which a service cannot take. Rename it.`,
    )

  const passedOn = [config.actionEnv, ...Object.values(config.allAdapters).map((adapter) => adapter.env)]
  const isUsed = (name: string): boolean =>
    /^(ECHELON|SUPABASE)_/.test(name) || passedOn.some((each) => name in each)
  const kept = Object.entries(shell).filter(
    ([name]) => isUsed(name) && !(name in env) && !PASSING.includes(name),
  )
  return { launch: { command, folder, env, log }, settings: kept.map(settingLine).join('') }
}

/** Node's format has three kinds of quote and no escapes. */
function settingLine([name, value]: [string, string]): string {
  const line = ["'", '`', '"']
    .map((quote) => `${name}=${quote}${value}${quote}\n`)
    .find((text) => parseEnv(text)[name] === value)
  if (line) return line
  throw new Problem(
    `${name} cannot be saved for the service, because it holds all three kinds of quote. Change it.`,
  )
}
