// What the user's git knows and no commit does: its private ignore rules, attributes and filters.
import { readFile } from 'node:fs/promises'
import path from 'node:path'
import type { Variables } from '../../domain/environment.ts'
import { expandHome } from '../../system/paths.ts'
import { BYTES, joined } from '../git/files.ts'
import { fields, git, gitBytes, type GitContext, userVariables, withVariables } from '../git/git.ts'
import { commonDirOf, type UserRepository } from './user-repository.ts'

/** Git as the user runs it, in their checkout. */
export interface UserRules extends GitContext {
  /** The one that linked worktrees share. */
  gitDir: string
  config: Map<string, string>
  /** Their ignore rules outside any .gitignore, the weakest first. */
  excludes: string
  /** They have attributes outside any .gitattributes that name a filter. */
  namesFilters: boolean
}

export async function rulesOf(user: UserRepository, variables: Variables): Promise<UserRules> {
  return readRules(user.cwd, await commonDirOf(user), variables)
}

export async function readRules(checkout: string, gitDir: string, variables: Variables): Promise<UserRules> {
  const configFiles = Object.entries(variables).filter(([name]) =>
    /^GIT_CONFIG_(GLOBAL|\w*SYSTEM)$/.test(name),
  )
  const env: Variables = { ...userVariables(variables), ...Object.fromEntries(configFiles), GIT_DIR: gitDir }
  const listed = fields(await git({ cwd: gitDir, env }, ['config', '--list', '-z']))
  const config = new Map(
    listed.map((entry) => [entry.split('\n', 1)[0] ?? '', entry.replace(/^.*\n?/, '')] as const),
  )
  const home = env.HOME ?? ''
  const rulesIn = async (setting: string, usual: string, own: string): Promise<string> => {
    const global = config.get(setting) ?? path.join(env.XDG_CONFIG_HOME || `${home}/.config`, 'git', usual)
    const files = [path.resolve(checkout, expandHome(global, home)), `${gitDir}/info/${own}`]
    return (await Promise.all(files.map((file) => textAt(file)))).map((text) => `${text}\n`).join('')
  }
  return {
    cwd: checkout,
    env: { ...env, GIT_WORK_TREE: checkout },
    gitDir,
    config,
    excludes: await rulesIn('core.excludesfile', 'ignore', 'exclude'),
    namesFilters: (await rulesIn('core.attributesfile', 'attributes', 'attributes')).includes('filter'),
  }
}

/** The user's rules, applied to the .gitattributes of one of the mirror's views. It runs no filter. */
export function rulesOn(rules: UserRules, view: GitContext): GitContext {
  const { GIT_DIR = '', GIT_WORK_TREE = '', GIT_INDEX_FILE = '' } = view.env
  const variables = { GIT_WORK_TREE, GIT_INDEX_FILE, GIT_OBJECT_DIRECTORY: `${GIT_DIR}/objects` }
  return { ...withVariables(rules, variables), cwd: view.cwd }
}

/** The filter of each file that has one. */
export async function filtersOf(
  context: GitContext,
  files: string[],
  { cached = false, settings = [] }: { cached?: boolean; settings?: string[] } = {},
): Promise<Map<string, string>> {
  const filters = new Map<string, string>()
  if (files.length === 0) return filters
  const check = ['check-attr', '-z', '--stdin', ...(cached ? ['--cached'] : []), 'filter']
  const args = ['-c', 'core.sparseCheckout=false', ...settings, ...check]
  const output = (await gitBytes(context, args, joined(files))).toString(BYTES).split('\0')
  for (const [at, file] of files.entries()) {
    const name = output[at * 3 + 2]
    if (name && !['unspecified', 'unset', 'set'].includes(name)) filters.set(file, name)
  }
  return filters
}

/** Git passes over a file of rules that is no readable file. */
async function textAt(file: string): Promise<string> {
  return readFile(file, BYTES).catch(() => '')
}
