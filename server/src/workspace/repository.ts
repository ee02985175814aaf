import path from 'node:path'
import type { Variables } from '../domain/environment.ts'
import type { Project } from '../domain/projects/project.ts'
import type { Home } from '../config/home.ts'
import { commitWorktree } from './commit/commit.ts'
import { barredFiles } from './commit/own-files.ts'
import { isPrepared, markPrepared, markPreparing } from './commit/setup-files.ts'
import type { Repository } from './contract.ts'
import { readFiles, recentCommits } from './mirror/texts.ts'
import { installedHooks } from './user/hooks.ts'
import { unseenFiles } from './user/uncommitted.ts'
import { namesIn } from '../system/files.ts'
import { share } from './user/handover.ts'
import { diff } from './mirror/diff.ts'
import { changes, listFiles } from './mirror/history.ts'
import { inOrder } from '../system/in-order.ts'
import { openChangeBranches } from './changes/change-branches.ts'
import { signatureOf, withTrailer } from './changes/shape.ts'
import { readCommits } from './mirror/commits.ts'
import { requireFolder, startRun } from './user/start-run.ts'
import { forkPoints } from './user/fork-points.ts'
import { present } from './prune/roots.ts'
import { keep, listKept } from './user/kept-branches.ts'
import { handOverObjects } from './user/lfs.ts'
import { land } from './mirror/merge.ts'
import { type Mirror, mirrorOf } from './mirror/mirror.ts'
import { prune } from './prune/prune.ts'
import { openRemoteBranches } from './remote/remote-branches.ts'
import { connectRemotes } from './worktree/remotes.ts'
import { recordOf } from './worktree/source-record.ts'
import { commitOverlay, commitTexts, listTree, readTexts } from './mirror/trees.ts'
import { readBranches, userRepository } from './user/user-repository.ts'
import { rulesOf, type UserRules } from './user/user-rules.ts'
import { lendBrowsers } from './worktree/browsers.ts'
import { openWorktree, removeWorktree } from './worktree/open.ts'
import { type Worktree, worktreesOf } from './worktree/worktree.ts'

const WORKTREE_NAME = /^[\w-]+$/

export function openRepository(
  home: Home,
  env: Variables,
  project: Project,
  secrets: string[] = [],
): Repository {
  const user = userRepository(project, env)
  const worktrees = worktreesOf(home, project)
  const mirror = (): Promise<Mirror> => mirrorOf(home, env, project)
  const rules = (): Promise<UserRules> => rulesOf(user, env)

  /** The mirror, once the user has the LFS objects that a branch at this commit needs. */
  async function mirrorFor(commit: string): Promise<Mirror> {
    const opened = await mirror()
    await handOverObjects(opened, commit, (await readBranches(user)).get(project.branch)?.commit, rules)
    return opened
  }

  function worktreePath(name: string): string {
    if (!WORKTREE_NAME.test(name)) throw new Error(`${JSON.stringify(name)} is not a worktree name`)
    return path.join(worktrees, name)
  }

  async function withWorktree<T>(name: string, work: (worktree: Worktree) => Promise<T>): Promise<T> {
    const folder = worktreePath(name)
    return inOrder(folder, async () => {
      const opened = await mirror()
      const records = path.join(opened.gitDir, 'sources', name)
      const leftOut = path.resolve(home.leftOut, name)
      let read: Promise<UserRules> | undefined
      return work({
        mirror: opened,
        folder,
        records,
        leftOut,
        dataFolder: path.resolve(home.root),
        user,
        rules: () => (read ??= rules()),
        secrets,
      })
    })
  }

  return {
    folder: project.folder ?? '',
    requireFolder: async (tip) => requireFolder(user, await mirror(), tip),
    branches: openChangeBranches({ user, rules }, mirror),
    remote: openRemoteBranches(user, rules, mirror),
    startRun: async (at) => startRun(user, await mirror(), await rules(), at),

    openWorktree: (name, source) =>
      withWorktree(name, async (worktree) => {
        const fresh = await openWorktree(worktree, source)
        if (fresh) await lendBrowsers(env, worktree.folder)
        return { path: worktree.folder, fresh }
      }),
    isPrepared: (name) => withWorktree(name, async (worktree) => isPrepared(worktree)),
    isRestored: (name) => withWorktree(name, async (worktree) => recordOf(worktree).isRestored === true),
    markPreparing: (name) => withWorktree(name, markPreparing),
    markPrepared: (name, { finished } = { finished: true }) =>
      withWorktree(name, (worktree) => markPrepared(worktree, finished)),
    missingFrom: (name) => withWorktree(name, async (worktree) => recordOf(worktree).missing),
    connectRemotes: (name, branch = null) =>
      withWorktree(name, (worktree) => connectRemotes(worktree, branch)),
    worktreePath,
    listWorktrees: async () => (await namesIn(worktrees)).filter((name) => WORKTREE_NAME.test(name)).sort(),
    removeWorktree: (name) => withWorktree(name, removeWorktree),
    commitWorktree: (name, message, choices = {}) =>
      withWorktree(name, (worktree) => commitWorktree(worktree, message, choices)),

    land: async (commit, onto) => land(await mirror(), commit, onto),
    keep: async (branch, commit) => keep(user, await mirrorFor(commit), branch, commit),
    listKept: async (prefix) => listKept(user, await mirror(), prefix),
    share: async (remote, host, commit) => share(await mirror(), project, remote, host, commit),

    overlay: async (base, from, paths) => commitOverlay(await mirror(), base, from, paths),
    commitTexts: async (parent, files, { time, message }) =>
      commitTexts(await mirror(), parent, files, {
        ...signatureOf(await rules(), time),
        time,
        message: withTrailer(message),
      }),
    barredFiles: async (commit, files) => barredFiles(await mirror(), await rules(), commit, files),
    treeOf: async (commit) => (await readCommits(await mirror(), [commit]))[0].tree,
    listTree: async (commit) => listTree(await mirror(), commit),
    readTexts: async (ids) => readTexts(await mirror(), ids),

    changes: async (from, to) => changes(await mirror(), from, to),
    diff: async (from, to, options) => diff(await mirror(), from, to, options),
    has: async (commit) => (await present(await mirror(), [commit])).length > 0,
    forkPoints: async (tip, commit) => forkPoints(user, await mirror(), tip, commit),
    listFiles: async (commit) => listFiles(await mirror(), commit),
    readFiles: async (commit, paths) => readFiles(await mirror(), commit, paths),
    recentCommits: async (commit) => recentCommits(await mirror(), commit),
    async author() {
      const { author } = signatureOf(await rules(), 0)
      return `${author?.name} <${author?.email}>`
    },
    installedHooks: async (names) => installedHooks(await rules(), names),
    unseenFiles: async (commit, hints) => unseenFiles(await rules(), await mirror(), commit, hints),
    prune: async (pruning) => prune(await mirror(), pruning),
  }
}
