// Tells whether the host's tools are still those that something was made or checked with.
import { statSync } from 'node:fs'
import path from 'node:path'
import { type Variables, withoutVariables } from '../domain/environment.ts'
import { unlessFailing } from '../system/unless-failing.ts'
import { absolutePath } from './programs.ts'

/** Commands start these without naming them. */
const RUNTIMES = ['node', 'python3', 'python', 'ruby', 'php', 'java', 'go', 'cargo', 'cc']

/** In the home folder. They choose a registry, or the version behind a shim. */
const SETTINGS = [
  '.npmrc',
  '.config/pip/pip.conf',
  '.tool-versions',
  '.config/mise/config.toml',
  '.pyenv/version',
  '.nodenv/version',
  '.rbenv/version',
  '.rustup/settings.toml',
  '.volta/tools/user/platform.json',
]

/** These differ between two terminals of one user. */
const PASSING = ['TERM', 'TMPDIR']

/** The variables, the usual runtimes with their settings, and these programs. */
export function stampTools(programs: string[], env: Variables): string[] {
  return [
    ...Object.entries(withoutVariables(env, PASSING)).map(String).toSorted(),
    ...[...RUNTIMES, ...programs].map((program) => stampProgram(program, env)),
    ...SETTINGS.map((name) => stampFile(path.join(env.HOME ?? '/', name))),
  ]
}

/** Empty for one that is not installed, or is the project's own. */
export function stampProgram(program: string, env: Variables): string {
  if (program.includes('/')) return path.isAbsolute(program) ? stampFile(program) : ''
  const folders = absolutePath(env).split(path.delimiter).filter(Boolean).values()
  return folders.map((folder) => stampFile(path.join(folder, program))).find(Boolean) ?? ''
}

/** An upgrade replaces a program's file, or the link to it. */
export function stampFile(file: string): string {
  const stat = unlessFailing(() => statSync(file, { throwIfNoEntry: false }))
  return stat?.isFile() ? `${stat.ino} ${stat.size} ${stat.mtimeMs}` : ''
}
