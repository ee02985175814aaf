// The user's repository. It is only read, once, into a copy that holds the answers and that no agent sees.
import path from 'node:path'
import type { Config } from '../config/config.ts'
import { homeAt } from '../config/home.ts'
import { Problem } from '../domain/problem.ts'
import type { Project } from '../domain/projects/project.ts'
import { resolved } from '../system/paths.ts'
import type { Repository } from '../workspace/contract.ts'
import { git, type GitContext, gitSearch, userVariables } from '../workspace/git/git.ts'
import { type Mirror, mirrorOf } from '../workspace/mirror/mirror.ts'
import { openRepository } from '../workspace/repository.ts'
import { findCheckout, refusePartialClone } from '../workspace/user/inspect.ts'
import { fetchIntoMirror, userRepository } from '../workspace/user/user-repository.ts'

export interface Source {
  root: string
  /** Where in it commands start. Empty for the root. */
  folder: string
  name: string
  tip: string
  /** Every folder of this machine that git knows to hold its history or its files. */
  places: string[]
}

export interface History {
  repository: Repository
  mirror: Mirror
}

export async function findSource(given: string, { gitEnv }: Config): Promise<Source> {
  const { root, folder } = await findCheckout(given, gitEnv)
  const context = { cwd: root, env: userVariables(gitEnv) }
  const tip = (await gitSearch(context, ['rev-parse', '--quiet', '--verify', 'HEAD'])).trim()
  if (tip === '') throw new Problem(`${root} has no commits. Give a repository with a history.`)
  if (tip.length !== 40)
    throw new Problem(`${root} uses SHA-256 object names, which Echelon cannot read. Use a SHA-1 repository.`)
  await refusePartialClone(context, root)
  const name = path
    .basename(path.join(root, folder))
    .replaceAll(/[^\w.-]+/g, '-')
    .replace(/^[.-]+/, '')
  return { root, folder, name: name.slice(0, 60) || 'project', tip, places: await placesOf(context) }
}

async function placesOf(context: GitContext): Promise<string[]> {
  const matches = async (args: string[], line: RegExp): Promise<string[]> =>
    [...(await git(context, args)).matchAll(line)].map(([, place = '']) => place)
  const found = await Promise.all([
    matches(['rev-parse', '--git-common-dir', '--show-superproject-working-tree'], /^(.+)$/gm),
    matches(['worktree', 'list', '--porcelain'], /^worktree (.+)$/gm),
    matches(['count-objects', '-v'], /^alternate: (.+)$/gm),
    matches(['remote', '-v'], /\t(?:file:\/\/)?([^:\n]+) \(fetch\)/g),
  ])
  // Of a clone that is named by its .git, the files beside that show the future too.
  const places = [context.cwd, ...found.flat()].map((place) =>
    resolved(path.resolve(context.cwd, place)).replace(/\/\.git(\/objects)?$/, ''),
  )
  return [...new Set(places)]
}

/** The repository as a project whose checkout is at `checkout`. */
export function asProject({ name, folder }: Source, checkout: string): Project {
  return { id: 1, name, path: checkout, folder, branch: 'main', managed: false }
}

export async function openHistory(
  source: Source,
  tip: string,
  folder: string,
  { gitEnv }: Config,
): Promise<History> {
  const home = homeAt(folder)
  const project = asProject(source, source.root)
  const mirror = await mirrorOf(home, gitEnv, project)
  await fetchIntoMirror(userRepository(project, gitEnv), mirror, [tip])
  return { repository: openRepository(home, gitEnv, project), mirror }
}
