import { isIPv4 } from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { z } from 'zod'
import { allowListed, pickVariables, type Variables } from '../domain/environment.ts'
import { HostName } from '../domain/company/host.ts'
import { messageOf, Problem } from '../domain/problem.ts'
import { unlessFailing } from '../system/unless-failing.ts'
import { type Dotenv, findDotenv, peek, readDotenv } from './dotenv-file.ts'
import { secretsIn } from '../guards/secrets.ts'
import { type Forges, ForgeSettings, forgesOf } from './forge-settings.ts'
import { type Home, homeAt } from './home.ts'
import { HostedSettings, type HostedSupabase, hostedSupabase } from './hosted-settings.ts'
import { type Models, ModelSettings, modelsOf } from './model-settings.ts'
import { type Previews, PreviewSettings, previewsOf } from './preview-settings.ts'
import { httpsOrigin, oneOf, wholeNumber } from './setting-values.ts'
import { type Telegram, telegramOf, TelegramSettings } from './telegram-settings.ts'

export const EVERY_INTERFACE = '0.0.0.0'

export interface Config extends Models {
  home: Home
  port: number
  /** An address to listen on besides loopback. */
  lan: string | null
  /** The origin of an HTTPS proxy in front of the server. */
  publicUrl: string | null
  previews: Previews
  /** The name that this host is to take, and how long it may be silent before others take over. */
  host: { name: string | null; leaseMs: number }
  slots: number
  /** How long a call may be silent, how long it may take in all, and how long one check may take. */
  timeouts: { silenceMs: number; callMs: number; checkMs: number }
  /** False runs shell commands with no sandbox, even where there is one. */
  sandbox: boolean
  /** Whether to hold off the machine's sleep while there is work. */
  staysAwake: boolean
  /** The whole company's tokens for one local day. */
  dailyTokens: number | null
  /** The Council's tokens for one local day, and how long a project's news must have settled. */
  council: { tokens: number; quietMs: number }
  /** The budget of a chain of mail, how many children run at once, and how deep they may go. */
  office: { tokens: number; children: number; depth: number }
  /** The terminal session that this process runs in, how often dead ones are looked for, and the least time between revivals. */
  terminals: { own: string | null; healthMs: number; cooldownMs: number }
  /** Work is stopped when less than this is free, in bytes. */
  minimumFree: { memory: number; disk: number }
  /** The disk that prepared environments may take. With 0, the setup command runs in every checkout. */
  environmentBytes: number
  /** The `.env` that the settings were read from, or would have been. */
  dotenv: Dotenv
  /** Null runs the embedded Supabase. */
  hosted: HostedSupabase | null
  forges: Forges
  telegram: Telegram | null
  /** How long the detail of an ended run is kept. Null keeps it for ever. */
  keepDays: number | null
  logLevel: string
  /** The allow-listed environment of agents, checks and git. */
  env: Variables
  /** The same with what tells git where the user's configuration is. */
  gitEnv: Variables
  /** The same with what says where version managers keep their installations. */
  managerEnv: Variables
  /** The same for approved outward actions, with the credentials that the user set aside for them. */
  actionEnv: Variables
  /** Values that must appear in no log, row or report. */
  secrets: string[]
  /** The `ECHELON_*` names that are set, and that nothing reads. */
  unknownNames: string[]
  /** Only in an eval's trial, whose commands reach no host and cannot read these. */
  sealed?: { hidden: string[] }
}

const HOSTED_KEEP_DAYS = 30
const GIT_CONFIG_NAMES = ['XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM']
const MANAGER_NAMES =
  'XDG_DATA_HOME FNM_DIR NODENV_ROOT N_PREFIX UV_PYTHON_INSTALL_DIR RBENV_ROOT GOENV_ROOT SDKMAN_DIR'.split(
    ' ',
  )

const LAN_VALUES = 'on, off or an IPv4 address of this machine'

const Settings = z.object({
  ECHELON_HOME: z.string().optional(),
  ECHELON_PORT: wholeNumber(1, 65535).default(7420),
  ECHELON_LAN: z
    .union([oneOf('on', 'off'), z.string().refine(isIPv4, LAN_VALUES)], LAN_VALUES)
    .default('off'),
  ECHELON_PUBLIC_URL: httpsOrigin.optional(),
  ...PreviewSettings.shape,
  ...ModelSettings.shape,
  ECHELON_HOST: z
    .string()
    .toLowerCase()
    .refine((name) => HostName.safeParse(name).success, 'a name of letters, digits and dashes')
    .optional(),
  ECHELON_LEASE_SECONDS: wholeNumber(3, 86_400).default(120),
  ECHELON_SLOTS: wholeNumber(1, 64).default(3),
  ECHELON_SILENCE_SECONDS: wholeNumber(1, 86_400).default(900),
  ECHELON_CALL_SECONDS: wholeNumber(1, 86_400).default(7200),
  ECHELON_CHECK_SECONDS: wholeNumber(1, 86_400).default(1200),
  ECHELON_SANDBOX: oneOf('on', 'off').default('on'),
  ECHELON_STAY_AWAKE: oneOf('on', 'off').default('on'),
  ECHELON_DAILY_TOKENS: wholeNumber(1, 1e12).optional(),
  ECHELON_COUNCIL_TOKENS: wholeNumber(0, 1e12).default(300_000),
  ECHELON_COUNCIL_QUIET_SECONDS: wholeNumber(1, 86_400).default(900),
  ECHELON_MAIL_TOKENS: wholeNumber(1, 1e12).default(1_000_000),
  ECHELON_SPAWN_SLOTS: wholeNumber(1, 64).default(8),
  ECHELON_SPAWN_DEPTH: wholeNumber(0, 2).default(1),
  ECHELON_SESSION: z.string().optional(),
  ECHELON_SESSION_HEALTH_SECONDS: wholeNumber(1, 86_400).default(1800),
  ECHELON_SESSION_COOLDOWN_SECONDS: wholeNumber(0, 86_400).default(300),
  ECHELON_MIN_MEMORY_MB: wholeNumber(0, 1e9).default(150),
  ECHELON_MIN_DISK_MB: wholeNumber(0, 1e9).default(100),
  ECHELON_ENVIRONMENTS_MB: wholeNumber(0, 1e9).default(10_000),
  ECHELON_PASS_ENV: z.string().default(''),
  ECHELON_ACTION_ENV: z.string().default(''),
  ECHELON_LOG_LEVEL: oneOf('debug', 'info', 'warn', 'error').default('info'),
  ECHELON_KEEP_DAYS: wholeNumber(0, 36_500).optional(),
  ...HostedSettings.shape,
  ...ForgeSettings.shape,
  ...TelegramSettings.shape,
})
type Settings = z.infer<typeof Settings>

export const SETTING_NAMES = [...Object.keys(Settings.shape), 'ECHELON_ENV_FILE']
/** Not any name with the prefix: an app that sends orders may have its own, such as ECHELON_URL. */
const OWN_NAMES = SETTING_NAMES.filter((name) => name.startsWith('ECHELON_'))
const SET_BY_ECHELON = ['ECHELON_RUNNER', 'ECHELON_MCP_CONFIG']

/** Reads the settings from the environment and from Echelon's own `.env`. The environment wins. */
export function loadConfig(
  environment: NodeJS.ProcessEnv = process.env,
  cwd: string = process.cwd(),
): Config {
  const shell = withoutBlanks(environment)
  const dotenv = findDotenv(shell, cwd, homeAt(homeFolder(shell.ECHELON_HOME, cwd)), OWN_NAMES)
  return configOf(withoutBlanks(readDotenv(dotenv.file)), shell, dotenv, cwd)
}

/** For SCRAM, which must work despite a wrong setting. It then uses only the valid ones that locate the company. */
export function loadEmergencyConfig(): { config: Config; fault: string | null } {
  try {
    return { config: loadConfig(), fault: null }
  } catch (error) {
    const [{ ECHELON_ENV_FILE: named, ...shell }, cwd] = [shellVariables(), process.cwd()]
    const isNamed = named && peek(named)
    const home = homeAt(homeFolder(shell.ECHELON_HOME, cwd))
    const dotenv = findDotenv(isNamed ? { ECHELON_ENV_FILE: named } : {}, cwd, home, OWN_NAMES)
    const fromFile = withoutBlanks(peek(dotenv.file) ?? {})
    const only = (names: RegExp): Config =>
      configOf(pickVariables(fromFile, [names]), pickVariables(shell, [names]), dotenv, cwd)
    const config =
      unlessFailing(() => only(/^(ECHELON_(HOME|PORT)$|SUPABASE_)/)) ??
      unlessFailing(() => only(/^ECHELON_(HOME|PORT)$/)) ??
      only(/^ECHELON_HOME$/)
    return { config, fault: messageOf(error) }
  }
}

function configOf(fromFile: Variables, shell: Variables, dotenv: Dotenv, cwd: string): Config {
  const source = { ...fromFile, ...shell }
  const folderOf = (name: string): string => (name in shell ? cwd : dotenv.folder)
  if (source.PATH && source.npm_lifecycle_event) source.PATH = withoutNpmFolders(source.PATH)

  const settings = parseSettings(source, dotenv)
  const env = allowListed(source, settings.ECHELON_PASS_ENV.split(/[\s,]+/))
  const home = homeAt(homeFolder(settings.ECHELON_HOME, folderOf('ECHELON_HOME')))
  const forges = forgesOf(settings, source, env)
  return {
    home,
    port: settings.ECHELON_PORT,
    lan: settings.ECHELON_LAN === 'off' ? null : settings.ECHELON_LAN.replace('on', EVERY_INTERFACE),
    publicUrl: URL.parse(settings.ECHELON_PUBLIC_URL ?? '')?.origin ?? null,
    previews: previewsOf(settings),
    ...modelsOf(settings, { source, env, cwd: folderOf('ECHELON_COMMAND'), folder: home.adapters }),
    host: { name: settings.ECHELON_HOST ?? null, leaseMs: settings.ECHELON_LEASE_SECONDS * 1000 },
    slots: settings.ECHELON_SLOTS,
    timeouts: {
      silenceMs: settings.ECHELON_SILENCE_SECONDS * 1000,
      callMs: settings.ECHELON_CALL_SECONDS * 1000,
      checkMs: settings.ECHELON_CHECK_SECONDS * 1000,
    },
    sandbox: settings.ECHELON_SANDBOX === 'on',
    staysAwake: settings.ECHELON_STAY_AWAKE === 'on',
    dailyTokens: settings.ECHELON_DAILY_TOKENS ?? null,
    council: {
      tokens: settings.ECHELON_COUNCIL_TOKENS,
      quietMs: settings.ECHELON_COUNCIL_QUIET_SECONDS * 1000,
    },
    office: {
      tokens: settings.ECHELON_MAIL_TOKENS,
      children: settings.ECHELON_SPAWN_SLOTS,
      depth: settings.ECHELON_SPAWN_DEPTH,
    },
    terminals: {
      own: settings.ECHELON_SESSION ?? null,
      healthMs: settings.ECHELON_SESSION_HEALTH_SECONDS * 1000,
      cooldownMs: settings.ECHELON_SESSION_COOLDOWN_SECONDS * 1000,
    },
    minimumFree: { memory: settings.ECHELON_MIN_MEMORY_MB * 1e6, disk: settings.ECHELON_MIN_DISK_MB * 1e6 },
    environmentBytes: settings.ECHELON_ENVIRONMENTS_MB * 1e6,
    dotenv,
    hosted: hostedSupabase(settings),
    keepDays: (settings.ECHELON_KEEP_DAYS ?? (settings.SUPABASE_DB_URL ? HOSTED_KEEP_DAYS : 0)) || null,
    logLevel: settings.ECHELON_LOG_LEVEL,
    env,
    gitEnv: { ...env, ...allowListed(source, GIT_CONFIG_NAMES) },
    managerEnv: { ...env, ...allowListed(source, MANAGER_NAMES) },
    actionEnv: {
      ...env,
      ...allowListed(source, ['SSH_AUTH_SOCK', 'GNUPGHOME', ...settings.ECHELON_ACTION_ENV.split(/[\s,]+/)]),
    },
    forges,
    telegram: telegramOf(settings),
    secrets: [...secretsIn(source), ...forges.tokens.map(({ token }) => token)],
    unknownNames: Object.keys(source).filter(
      (name) => /^ECHELON_/i.test(name) && ![...SETTING_NAMES, ...SET_BY_ECHELON].includes(name),
    ),
  }
}

/** The environment alone, without `.env`. */
export function shellVariables(): Variables {
  return withoutBlanks(process.env)
}

function withoutBlanks(variables: NodeJS.ProcessEnv): Variables {
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  )
}

/** `npm start` puts Echelon's own Node and tools first on PATH. A project's checks must find the user's. */
function withoutNpmFolders(searchPath: string): string {
  const folders = searchPath.split(path.delimiter)
  return folders
    .slice(folders.findIndex((folder) => folder.endsWith('node-gyp-bin')) + 1)
    .join(path.delimiter)
}

function parseSettings(source: Variables, dotenv: Dotenv): Settings {
  const parsed = Settings.safeParse(source)
  if (parsed.success) return parsed.data
  const lines = parsed.error.issues.map((issue) => {
    const name = String(issue.path[0])
    // These hold secrets, so they are not repeated.
    const value = ['SUPABASE_DB_URL', 'ECHELON_FORGE_TOKENS', 'ECHELON_TELEGRAM_TOKEN'].includes(name)
      ? ''
      : `, not "${source[name]}"`
    return `${name} must be ${issue.message}${value}.`
  })
  const where = dotenv.source === 'none' ? 'the environment' : `the environment or in ${dotenv.file}`
  throw new Problem(`${[...new Set(lines)].join('\n')}\nCorrect it in ${where}.`)
}

function homeFolder(setting: string | undefined, cwd: string): string {
  if (setting) return path.resolve(cwd, setting.replace(/^~(?=$|\/)/, os.homedir()))
  // Postgres refuses to run as root, and the user it runs as instead cannot enter /root.
  return process.getuid?.() === 0 ? '/var/lib/echelon' : path.join(os.homedir(), '.echelon')
}
