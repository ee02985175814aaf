// Reads the user's branches once, so that the steps of a sync all see the same state.
import { statSync } from 'node:fs'
import path from 'node:path'
import { Problem } from '../../domain/problem.ts'
import type { Mirror } from '../mirror/mirror.ts'
import { adoptRefs, readSeenRefs } from '../user/seen-refs.ts'
import {
  type Branches,
  fetchIntoMirror,
  followCommand,
  readBranches,
  unreadable,
  type UserRepository,
} from '../user/user-repository.ts'
import { gitDirOf } from '../user/git-dir.ts'
import type { UserRules } from '../user/user-rules.ts'
import { type BranchRecord, readRecord } from './record.ts'
import { readReflog } from './reflog.ts'

/** The user's repository, and its mirror. */
export interface Repositories {
  user: UserRepository
  mirror: Mirror
  rules: () => Promise<UserRules>
}

export interface Look extends Repositories {
  branches: Branches
  /** The commit of the user's branch, which the mirror now has. */
  tip: string
  reflog: string[]
  record: BranchRecord
}

export async function lookAt(repositories: Repositories): Promise<Look> {
  const { user, mirror } = repositories
  const gitDir = await gitDirOf(user.cwd)
  // The reflog first, or a change could count as accepted while `tip` is still from before that.
  const reflog = gitDir ? await readReflog(user) : []
  const branches = await readBranches(user)
  const tip = tipOf(user, branches)
  if (!gitDir) throw unreadable(user, 'no repository is there')
  const [record] = await Promise.all([readRecord(mirror, gitDir), fetchIntoMirror(user, mirror, [tip])])
  if ((await readSeenRefs(mirror))?.tip !== tip) await adoptRefs(user, mirror, tip)
  return { ...repositories, branches, tip, reflog, record }
}

export function tipOf({ project, cwd }: UserRepository, branches: Branches): string {
  const { name, branch } = project
  const tip = branches.get(branch)?.commit
  if (tip) return tip
  throw new Problem(
    `Project "${name}" follows the branch "${branch}", which ${cwd} does not have. ` +
      `If you renamed it, give its new name: ${followCommand(project, '--branch', 'BRANCH')}`,
  )
}

/** Git replaces one of these files, or an entry of the folder, whenever it moves a branch. */
export async function fingerprint({ cwd, project: { branch } }: UserRepository): Promise<string> {
  const gitDir = await gitDirOf(cwd)
  if (!gitDir) return ''
  const files = [`refs/heads/${branch}`, 'refs/heads/echelon', 'packed-refs', 'reftable/tables.list', 'HEAD']
  const entries = files.map((file) => statSync(path.join(gitDir, file), { throwIfNoEntry: false }))
  return [gitDir, branch, ...entries.map((entry) => entry && `${entry.ino} ${entry.mtimeMs}`)].join('\n')
}
