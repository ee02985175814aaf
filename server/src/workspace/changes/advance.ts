// The one place that moves the user's own branch.
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Variables } from '../../domain/environment.ts'
import { Problem } from '../../domain/problem.ts'
import { entryAt } from '../../system/files.ts'
import { fields, git, type GitContext, tryGit, withVariables } from '../git/git.ts'
import { identityVariables, readCommits } from '../mirror/commits.ts'
import { handOverObjects } from '../user/lfs.ts'
import { branchesInUse, fetchFromMirror, moveBranch, readBranches } from '../user/user-repository.ts'
import { listCommits, overlap, pathsBetween } from './history.ts'
import { type Repositories, tipOf } from './look.ts'

const MOST_NAMED = 10
const MOST_ASKED = 200
const SIGNING_MS = 60_000
const INDEX_LOCK = { everyMs: 100, tries: 50 }
const MOVED_ON = 75

/**
 * Runs a git command only if the checkout is at a commit and on a branch. A fast-forward from an earlier commit would
 * bring back what the user has just reset away, so nothing of the server's may come between the question and the merge.
 */
const IF_AT = `!f() { test "$(git rev-parse HEAD --symbolic-full-name HEAD)" = "$1" || exit ${MOVED_ON}; shift; git "$@"; }; f`

/** Returns git in the folder that has the user's branch checked out, if any has. */
export async function checkAdvance(
  { user, mirror }: Repositories,
  tip: string,
  commit: string,
): Promise<GitContext | null> {
  const { branch } = user.project
  const use = (await branchesInUse(user)).get(branch)
  if (!use) return null
  if (use.state !== 'checked out')
    throw new Problem(`${branch} is ${use.state} in ${use.folder}. Finish that, then try again.`)
  const cwd = (await readBranches(user)).get(branch)?.checkout || use.folder
  const checkout = { ...withVariables(user, { GIT_CEILING_DIRECTORIES: path.dirname(cwd) }), cwd }
  // Git would refuse most of this itself, but only after the checks, and it would bring back a file that the user deleted.
  const list = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules']
  const [status, altered] = await Promise.all([git(checkout, list), pathsBetween(mirror, tip, commit)])
  // So many names fit on any command line. The merge refuses the others.
  const named = altered.slice(0, MOST_ASKED)
  const untracked =
    named.length > 0 ? fields(await git(checkout, ['ls-files', '--others', '-z', '--', ...named])) : []
  if (untracked.length > 0) {
    throw new Problem(
      `This would overwrite ${untracked.slice(0, MOST_NAMED).join(', ')} in ${cwd}, which git does not track. Move it away, then try again.`,
    )
  }
  const inTheWay = fields(status)
    .map((entry) => entry.slice('XY '.length))
    .filter((file) => overlap([file], altered))
  if (inTheWay.length === 0) return checkout
  throw new Problem(
    `You have uncommitted changes to ${inTheWay.slice(0, MOST_NAMED).join(', ')} in ${cwd}. Commit or stash them, then try again.`,
  )
}

export async function advance(
  repositories: Repositories,
  tip: string,
  commit: string,
  signingEnv: Variables,
): Promise<Map<string, string> | null> {
  const { user, mirror, rules } = repositories
  const { branch } = user.project
  await Promise.all([fetchFromMirror(user, mirror, commit), handOverObjects(mirror, commit, tip, rules)])
  const ids = await signIfAsked(repositories, tip, commit, signingEnv)
  const target = ids.get(commit) ?? commit
  const checkout = await checkAdvance(repositories, tip, commit)
  if (checkout) await waitForIndex(checkout)
  const branches = await readBranches(user)
  if (tipOf(user, branches) !== tip) return null
  if (!checkout) {
    await moveBranch(user, mirror, { branch, commit: target, branches, isFetched: true })
    return ids
  }
  if (branches.get(branch)?.checkout !== checkout.cwd) return null
  const merge = ['merge', '--quiet', '--ff-only', '--no-overwrite-ignore', '--no-stat', target]
  const { code, stderr } = await tryGit({ ...checkout, detached: true }, [
    '-c',
    `branch.${branch}.mergeOptions=`,
    '-c',
    `alias.echelon-if-at=${IF_AT}`,
    'echelon-if-at',
    `${tip}\nrefs/heads/${branch}`,
    ...merge,
  ])
  if (code === 0) return ids
  if (code === MOVED_ON) return null
  throw new Problem(
    `git cannot update ${checkout.cwd}:\n${stderr.replace(/\nAborting\s*$/, '').slice(0, 2000)}`,
  )
}

/** An editor holds the lock for a moment. So does the git of an accept whose server was killed. */
async function waitForIndex(checkout: GitContext): Promise<void> {
  const lock = path.resolve(checkout.cwd, await git(checkout, ['rev-parse', '--git-path', 'index.lock']))
  for (let tries = 0; tries < INDEX_LOCK.tries && (await entryAt(lock)); tries++)
    await sleep(INDEX_LOCK.everyMs)
}

/** Where the user signs commits, signs these in their repository, with their own key. Maps each commit to its new id. */
async function signIfAsked(
  { mirror, rules }: Repositories,
  tip: string,
  commit: string,
  signingEnv: Variables,
): Promise<Map<string, string>> {
  const own = await rules()
  const commits = await listCommits(mirror, [commit], [tip], ['--reverse'])
  const ids = new Map(commits.map((id) => [id, id]))
  const setting = own.config.get('commit.gpgsign')
  if (setting === undefined || /^(false|no|off|0)$/i.test(setting)) return ids

  for (const id of commits) {
    const [unsigned] = await readCommits(mirror, [id])
    const env = { ...signingEnv, ...own.env, ...identityVariables(unsigned) }
    const parents = unsigned.parents.flatMap((parent) => ['-p', ids.get(parent) ?? parent])
    const { code, stdout, stderr } = await tryGit(
      { ...own, env, detached: true, timeoutMs: SIGNING_MS },
      ['commit-tree', '-S', ...parents, unsigned.tree],
      unsigned.message,
    )
    if (code !== 0) {
      throw new Problem(
        `This repository signs its commits, and git could not sign:\n${stderr.slice(0, 1000)}\n` +
          "Unlock your key in its agent and try again, or merge the change's branch yourself.",
      )
    }
    ids.set(id, stdout.toString().trim())
  }
  return ids
}
