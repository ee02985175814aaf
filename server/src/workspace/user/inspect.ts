import { stat } from 'node:fs/promises'
import path from 'node:path'
import type { Variables } from '../../domain/environment.ts'
import { Problem } from '../../domain/problem.ts'
import { ProjectProblem } from '../../domain/text/project.ts'
import { unlessMissing } from '../../system/files.ts'
import { expandHome } from '../../system/paths.ts'
import type { Inspected } from '../contract.ts'
import { MANIFEST } from '../git/manifests.ts'
import { fields, git, type GitContext, gitSearch, tryGit, userVariables } from '../git/git.ts'
import { commandIn } from './user-repository.ts'

const SHA1_LENGTH = 40

/** The root of the checkout that a path is in, and the way from there to it. */
export async function findCheckout(given: string, env: Variables): Promise<{ root: string; folder: string }> {
  const place = path.resolve(expandHome(given, env.HOME))
  if (!(await unlessMissing(stat(place)))?.isDirectory()) {
    throw new ProjectProblem((say) => say.noFolder(place))
  }
  const context = { cwd: place, env: userVariables(env) }
  const top = await tryGit(context, ['rev-parse', '--show-toplevel'])
  if (top.code !== 0) throw whyNoCheckout(place, top.stderr)
  const folder = (await git(context, ['rev-parse', '--show-prefix'])).replace(/\/$/, '')
  return { root: top.stdout.toString().replace(/\n$/, ''), folder }
}

export async function inspectRepository(given: string, env: Variables): Promise<Inspected> {
  const { root, folder: inside } = await findCheckout(given, env)
  const context = { cwd: root, env: userVariables(env) }
  const [head, commit] = await Promise.all([
    gitSearch(context, ['symbolic-ref', '--quiet', 'HEAD']),
    gitSearch(context, ['rev-parse', '--quiet', '--verify', 'HEAD']),
  ])
  const branch = head.trim().replace(/^refs\/heads\//, '')
  if (commit === '') throw new ProjectProblem((say) => say.noCommits(root))
  if (commit.trim().length !== SHA1_LENGTH) {
    throw new Problem(`${root} uses SHA-256 object names, which Echelon cannot read. Use a SHA-1 repository.`)
  }
  const toSwitch = commandIn(root, 'switch', 'BRANCH')
  if (branch === '') throw new ProjectProblem((say) => say.detached(root, toSwitch))
  if (/^echelon($|\/)/.test(branch)) {
    throw new Problem(
      `${root} is on ${branch}, a name that Echelon uses. Switch to the branch that work should follow: ${toSwitch}`,
    )
  }
  await refusePartialClone(context, root)
  const folder = await projectFolder(context, branch, inside)
  const origin = (await gitSearch(context, ['config', '--get', 'remote.origin.url'])).trim()
  return { path: root, folder, branch, remote: origin ? remoteAddress(origin, root) : null }
}

export async function hasFolder(context: GitContext, commit: string, folder: string): Promise<boolean> {
  return folder === '' || (await git(context, ['ls-tree', commit, '--', folder])).startsWith('040000 ')
}

/** A folder under `src` that has no manifest of its own is only a part of the project around it. */
export async function projectFolder(context: GitContext, branch: string, given: string): Promise<string> {
  const ref = `refs/heads/${branch}`
  if (!(await hasFolder(context, ref, given))) {
    throw new Problem(
      `The branch ${branch} of ${context.cwd} has no files in ${given}, and Echelon sees only committed files. ` +
        'Commit some there, or give another folder.',
    )
  }
  const steps = given.split('/')
  for (; steps.includes('src'); steps.pop()) {
    const names = fields(await git(context, ['ls-tree', '-z', '--name-only', `${ref}:${steps.join('/')}`]))
    if (names.some((name) => MANIFEST.test(name))) break
  }
  return steps.join('/')
}

/** The mirror needs every version of every file, and Echelon downloads none. */
export async function refusePartialClone(context: GitContext, root: string): Promise<void> {
  const marks = String.raw`^(remote\..*\.(promisor|partialclonefilter)|extensions\.partialclone)$`
  const settings = await gitSearch(context, ['config', '--get-regexp', marks])
  if (settings === '') return
  const filter = /^remote\.\S+\.partialclonefilter/m.exec(settings)?.[0]
  const missing = ['rev-list', '--objects', '--quiet', '--missing=print', 'HEAD', '--remotes', '--tags', '--']
  if (!filter && (await git(context, missing)) === '') return
  const [, named, extension] = /^remote\.(\S+)\.p|^extensions\S+ (.+)/m.exec(settings) ?? []
  const steps = [
    ...(filter ? [commandIn(root, 'config', '--unset', filter)] : []),
    commandIn(root, 'fetch', '--refetch', '--tags', named ?? extension ?? 'origin'),
  ]
  throw new Problem(
    `${root} is a partial clone, and Echelon needs the files of its whole history. ` +
      `Clone it again without --filter (--depth is fine), or with git 2.36 or later fetch the rest: ${steps.join(' && ')}`,
  )
}

/** As every host can use it, and without the token that a web address may hold. */
export function remoteAddress(given: string, folder: string): string {
  if (/^https?:/i.test(given)) return given.replace(/\/\/[^/]*@/, '//')
  return given.includes(':') ? given : path.resolve(folder, given)
}

function whyNoCheckout(folder: string, stderr: string): Problem {
  if (stderr.includes('not a git repository')) {
    return new ProjectProblem((say) => say.noRepository(folder, commandIn(folder, 'init')))
  }
  if (stderr.includes('work tree'))
    return new Problem(`${folder} has no checkout. Give the path of a clone's files.`)
  return new Problem(`git refuses to read ${folder}:\n${stderr}`)
}
