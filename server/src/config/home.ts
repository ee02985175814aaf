import { chmodSync, mkdirSync, statSync } from 'node:fs'
import path from 'node:path'

const NAMES = {
  /** Keys and passwords of the embedded Supabase. */
  keys: 'keys.json',
  /** Held by the running server. */
  lock: 'server.lock',
  /** Held while a mirror is pruned or a backup is made, which must not meet. */
  historyLock: 'history.lock',
  /** Left by `echelon scram` when it could not reach the server. */
  scram: 'scram',
  /** This data folder's name among the hosts. */
  host: 'host.json',
  /** Says whether its company is on the embedded Supabase or a hosted one. */
  kind: 'kind',
  /** Holds the path of the file of settings that the last `start` or `setup` used. */
  settingsPath: 'settings-path',
  database: 'database',
  /** Orders written while the server was stopped. */
  outbox: 'outbox',
  /** Repositories that Echelon made. */
  projects: 'projects',
  /** Echelon's private copy of each project's history. */
  mirrors: 'mirrors',
  worktrees: 'worktrees',
  /** Workers' files that no commit holds. */
  leftOut: 'left-out',
  /** Copies of live runs' attachments, for agents to read. */
  attachments: 'attachments',
  /** Working folders of calls that see no repository. */
  scratch: 'scratch',
  /** What Echelon can make again. */
  caches: 'caches',
  /** What setup commands made and downloaded, for new checkouts to copy. */
  environments: 'caches/environments',
  spool: 'spool',
  /** The results of `echelon eval`. */
  evals: 'evals',
  /** What each adapter stores for itself, such as conversations. */
  adapters: 'adapters',
  /** The registry of terminal sessions. */
  sessions: 'sessions.json',
  /** The user's MCP servers, with their credentials. */
  toolServers: 'tools.json',
  /** What running terminal sessions need: tmux's socket, their locks and their long mail. */
  terminals: 'terminals',
}

/** Where everything lives under ECHELON_HOME. */
export type Home = { root: string } & { [Name in keyof typeof NAMES]: string }

export function homeAt(root: string): Home {
  const paths = Object.entries(NAMES).map(([key, name]) => [key, path.join(root, name)])
  return { root, ...Object.fromEntries(paths) } as Home
}

/** Others cannot list it, but can pass through: under root, Postgres runs as another user. */
export function makeDataFolder(root: string): void {
  mkdirSync(root, { recursive: true, mode: 0o711 })
  if (process.getuid?.() === 0) chmodSync(root, statSync(root).mode | 0o011)
}
