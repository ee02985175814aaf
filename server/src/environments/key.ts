// All that a setup command's result depends on, apart from the checkout.
import { hash } from 'node:crypto'
import { realpathSync, statSync } from 'node:fs'
import path from 'node:path'
import { withoutVariables } from '../domain/environment.ts'
import type { CommandOptions } from '../sandbox/command.ts'
import { programOnPath } from '../sandbox/programs.ts'
import { unlessFailing } from '../system/unless-failing.ts'
import { cacheVariables } from '../workspace/caches.ts'

const RUNTIMES = ['node', 'python3', 'python', 'ruby', 'php', 'java', 'go', 'cargo']

/** In the home folder. They choose a registry, or the version behind a shim. */
const SETTINGS = [
  '.npmrc',
  '.config/pip/pip.conf',
  '.tool-versions',
  '.config/mise/config.toml',
  '.pyenv/version',
  '.nodenv/version',
  '.rbenv/version',
  '.volta/tools/user/platform.json',
]

export function keyOf(setup: string, { cwd, root = cwd, env, confinement }: CommandOptions): string {
  const started = setup.split(/[;&|\n]+/).flatMap((part) => /^\s*([\w.-]+)\s/.exec(part)?.[1] ?? [])
  const files = [
    ...[...RUNTIMES, ...started].flatMap((name) => programOnPath(name, env) ?? []),
    ...SETTINGS.map((name) => path.join(env.HOME ?? '/', name)),
  ]
  const stamps = files.map((file) =>
    unlessFailing(() => [realpathSync(file), statSync(file).size, statSync(file).mtimeMs]),
  )
  const variables = withoutVariables(env, ['TERM', 'TMPDIR', ...Object.keys(cacheVariables('/'))])
  const reach = confinement && [confinement.approved, confinement.hosts, confinement.ports]
  const facts = [
    setup,
    path.relative(root, cwd),
    Object.entries(variables).map(String).toSorted(),
    stamps,
    reach,
  ]
  return hash('sha256', JSON.stringify(facts)).slice(0, 32)
}
