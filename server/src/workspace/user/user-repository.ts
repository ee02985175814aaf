// Everything that reads or writes the user's own repository.
import { rm, stat } from 'node:fs/promises'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Variables } from '../../domain/environment.ts'
import { Problem } from '../../domain/problem.ts'
import type { Project } from '../../domain/projects/project.ts'
import { shellWords } from '../../domain/text/shell-words.ts'
import { busyBranches, type Use } from './busy-branches.ts'
import { gitDirOf } from './git-dir.ts'
import { entryAt, unlessMissing } from '../../system/files.ts'
import { git, type GitContext, tryGit, userVariables } from '../git/git.ts'
import { inOrder } from '../../system/in-order.ts'
import { isKept, keepReachable, type Mirror } from '../mirror/mirror.ts'

export interface UserRepository extends GitContext {
  project: Project
}

/** Each branch's commit, and the folder that has it checked out, if any. */
export type Branches = Map<string, { commit: string; checkout: string }>

const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-prune',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
]

/** Git holds a branch's lock for an instant. One this old belongs to a process that was killed. */
const STALE_LOCK_MS = 5000

export function userRepository(project: Project, env: Variables): UserRepository {
  // Without the ceiling, a folder that lost its .git would resolve to a repository above it.
  const ceiling = { GIT_CEILING_DIRECTORIES: path.dirname(project.path) }
  return { project, cwd: project.path, env: { ...userVariables(env), ...ceiling } }
}

/** A git command for the user to paste. */
export function commandIn(folder: string, ...args: string[]): string {
  return shellWords(['git', '-C', folder, ...args])
}

/** The command that has a project follow another path or branch. */
export function followCommand({ name }: Project, ...options: string[]): string {
  return shellWords(['echelon', 'project', 'set', name, ...options])
}

export function unreadable({ project, cwd }: UserRepository, cause: string): Problem {
  return new Problem(
    `The repository of project "${project.name}" cannot be read at ${cwd} (${cause}). ` +
      `If you moved it, say where to: ${followCommand(project, '--path', 'PATH')}`,
  )
}

/** The project's branch and those under `echelon/`. */
export async function readBranches(user: UserRepository): Promise<Branches> {
  const { branch } = user.project
  const format = '--format=%(refname:lstrip=2)%00%(objectname)%00%(worktreepath)%00'
  const result = (await unlessMissing(stat(user.cwd)))?.isDirectory()
    ? await tryGit(user, ['for-each-ref', format, `refs/heads/${branch}`, 'refs/heads/echelon'])
    : null
  if (result?.code !== 0) throw unreadable(user, result?.stderr ?? 'no such folder')
  const branches: Branches = new Map()
  for (const line of result.stdout.toString().split('\0\n').filter(Boolean)) {
    const [ref = '', commit = '', checkout = ''] = line.split('\0')
    branches.set(ref, { commit, checkout })
  }
  if (branches.has('echelon')) {
    throw new Problem(
      `${user.cwd} has a branch named "echelon", so git allows none under "echelon/". ` +
        `Rename it: ${commandIn(user.cwd, 'branch', '-m', 'echelon', 'echelon-old')}`,
    )
  }
  return branches
}

/** Runs fetches into the mirror, and deletions from it, one at a time. */
export function inFetchOrder<T>(mirror: Mirror, work: () => Promise<T>): Promise<T> {
  return inOrder(`${mirror.gitDir}:fetch`, work)
}

export function fetchIntoMirror(user: UserRepository, mirror: Mirror, commits: string[]): Promise<void> {
  return inFetchOrder(mirror, async () => {
    const kept = await Promise.all(commits.map((commit) => isKept(mirror, commit)))
    const wanted = [...new Set(commits.filter((_, index) => !kept[index]))]
    await copyHistory(user, mirror, wanted)
    for (const commit of wanted) await keepReachable(mirror, commit)
  })
}

/** Copies commits or tags with their history, and gives them no ref. */
export async function copyHistory(
  user: UserRepository,
  mirror: Mirror,
  ids: string[],
  depth: '--update-shallow' | '--unshallow' = '--update-shallow',
): Promise<void> {
  if (ids.length === 0) return
  await rm(path.join(mirror.gitDir, 'shallow.lock'), { force: true })
  const context = { cwd: mirror.gitDir, env: { ...user.env, GIT_DIR: mirror.gitDir } }
  const { code, stderr } = await tryGit(
    context,
    [...FETCH, depth, '--stdin', user.cwd],
    `${ids.join('\n')}\n`,
  )
  if (code === 0) return
  throw new Problem(
    `The history of ${user.cwd} cannot be copied: ${stderr}\nCheck the free disk space and ` +
      `${commandIn(user.cwd, 'fsck')}. If it was cloned with --filter, use a full clone.`,
  )
}

export async function commonDirOf(user: UserRepository): Promise<string> {
  const gitDir = await gitDirOf(user.cwd)
  if (gitDir) return gitDir
  throw unreadable(user, 'no repository is there')
}

export async function branchesInUse(user: UserRepository): Promise<Map<string, Use>> {
  return busyBranches(await commonDirOf(user))
}

export async function fetchFromMirror(user: UserRepository, mirror: Mirror, commit: string): Promise<void> {
  await git(user, [...FETCH, mirror.gitDir, commit])
}

interface Move {
  branch: string
  /** Null deletes the branch. */
  commit: string | null
  branches: Branches
  /** The user's repository has the commit already. */
  isFetched?: boolean
}

/** Fails, with nothing changed, unless the branch is still where `branches` saw it and the user is not on it. */
export async function moveBranch(
  user: UserRepository,
  mirror: Mirror,
  { branch, commit, branches, isFetched }: Move,
): Promise<void> {
  const before = branches.get(branch)
  const ref = `refs/heads/${branch}`
  const commonDir = await commonDirOf(user)
  const hasCommit = isFetched || branches.values().some((other) => other.commit === commit)
  if (commit && !hasCommit) await fetchFromMirror(user, mirror, commit)
  await waitForLock(path.join(commonDir, `${ref}.lock`))
  // Asked last, because the fetch can take minutes.
  const use = (await busyBranches(commonDir)).get(branch)
  if (use) throw inUse(branch, use)
  if (before?.checkout) throw inUse(branch, { state: 'checked out', folder: before.checkout })
  const update = [
    'update-ref',
    '--no-deref',
    '-m',
    'echelon',
    ...(commit ? [ref, commit] : ['-d', ref]),
    before?.commit ?? '',
  ]
  await git({ ...user, detached: true }, update)
}

function inUse(branch: string, { state, folder }: Use): Problem {
  const leave = commandIn(folder, 'switch', '--detach')
  const first = {
    'checked out': 'Leave the branch',
    'being rebased': 'Finish or abort the rebase and leave the branch',
    'being bisected': 'End the bisect and leave the branch',
  }[state]
  return new Problem(
    `${branch} is ${state} in ${folder}, and moving it would disturb your work there. ${first}, then try again: ${leave}`,
  )
}

async function waitForLock(lock: string): Promise<void> {
  const held = await entryAt(lock)
  if (!held) return
  await sleep(Math.min(STALE_LOCK_MS, Math.max(0, held.mtimeMs + STALE_LOCK_MS - Date.now())))
  if ((await entryAt(lock))?.mtimeMs === held.mtimeMs) await rm(lock, { force: true })
}
