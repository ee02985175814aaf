// What a commit only points at: LFS content and submodules. Both come from the user's own copy.
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import type { FileNote } from '../../domain/runs/file-note.ts'
import { Problem } from '../../domain/problem.ts'
import { asText, BYTES, onDisk } from '../git/files.ts'
import { fields, git, type GitContext, tryGit, withVariables } from '../git/git.ts'
import { type IndexEntry, readIndex, SUBMODULE } from '../git/index-file.ts'
import { fillPointers, LFS } from '../user/lfs.ts'
import { viewOf } from '../mirror/mirror.ts'
import { adoptTags } from '../mirror/tags.ts'
import { fetchIntoMirror } from '../user/user-repository.ts'
import { gitDirOf } from '../user/git-dir.ts'
import { readRules, type UserRules } from '../user/user-rules.ts'
import { markUnchanged } from './line-endings.ts'
import { makeWorkerRepository } from './worker-repository.ts'
import type { Worktree } from './worktree.ts'

/** The worktree itself, or a submodule at `prefix` in it. */
interface Level {
  prefix: string
  index: string
  /** The user's checkout of the same repository. */
  checkout: string
  rules: () => Promise<UserRules>
}

interface Filled {
  /** What the user has not got. */
  missing: FileNote[]
  /** The paths of the submodules that are there, by their names. */
  modules: Map<string, string>
}

export function moduleIndex({ records }: Pick<Worktree, 'records'>, folder: string): string {
  return path.join(records, 'modules', encodeURIComponent(folder))
}

/** The folder and index of each submodule, at any depth. */
export function modulesOf(
  records: string,
  index = path.join(records, 'index'),
  prefix = '',
): { folder: string; index: string }[] {
  return readIndex(index)
    .filter(({ mode }) => mode === SUBMODULE)
    .flatMap((link) => {
      const folder = prefix + asText(link.path)
      const own = moduleIndex({ records }, folder)
      return [{ folder, index: own }, ...modulesOf(records, own, `${folder}/`)]
    })
}

/** The path of each submodule by its name, as the .gitmodules in the view's index or in another source gives it. */
export async function modulePaths(
  view: GitContext,
  source: string[] = ['--blob', ':.gitmodules'],
): Promise<Map<string, string>> {
  const { stdout } = await tryGit(view, [
    'config',
    ...source,
    '--no-includes',
    '-z',
    '--get-regexp',
    String.raw`\.path$`,
  ])
  const pairs = fields(stdout.toString(BYTES)).map((entry) => entry.split('\n'))
  return new Map(
    pairs.map(([key = '', file = '']) => [asText(key.slice('submodule.'.length, -'.path'.length)), file]),
  )
}

/** For files that were just checked out. A repository with neither costs no git process. */
export function fillIn(worktree: Worktree): Promise<Filled> {
  const { records, user, rules } = worktree
  return fillLevel(worktree, { prefix: '', index: path.join(records, 'index'), checkout: user.cwd, rules })
}

async function fillLevel(worktree: Worktree, level: Level): Promise<Filled> {
  const { mirror } = worktree
  const view = viewOf(mirror, path.join(worktree.folder, level.prefix), level.index)
  const entries = readIndex(level.index)
  const filled: Filled = { missing: [], modules: new Map() }
  const namesLfs = ({ path: file, mode, stage }: IndexEntry): boolean =>
    /(^|\/)\.gitattributes$/.test(file) &&
    mode < '12' &&
    (stage > 0 || readFileSync(onDisk(view.cwd, file), BYTES).includes(LFS))
  const gitDir = await gitDirOf(level.checkout)
  if (entries.some(namesLfs) || (gitDir && existsSync(path.join(gitDir, LFS)))) {
    const [first, ...rest] = await fillPointers({ mirror, rules: await level.rules(), view }, entries)
    if (first)
      filled.missing.push({
        path: level.prefix + asText(first),
        reason: 'no_lfs',
        detail: `${rest.length + 1}`,
      })
  }

  const links = entries.filter(({ mode, stage }) => mode === SUBMODULE && (stage === 0 || stage === 2))
  if (links.length === 0) return filled
  const named = [...(await modulePaths(view))]
  for (const link of links) {
    const file = asText(link.path)
    const name = named.find(([, value]) => value === link.path)?.[0]
    const missing = await checkOutModule(worktree, level, { file, name: name ?? file, commit: link.id })
    if (missing && name) filled.modules.set(name, file)
    filled.missing.push(...(missing ?? [{ path: level.prefix + file, reason: 'no_submodule', detail: '' }]))
  }
  return filled
}

/** Null when the user has no copy with that commit. Otherwise, what is missing inside it. */
async function checkOutModule(
  worktree: Worktree,
  parent: Level,
  { file, name, commit }: { file: string; name: string; commit: string },
): Promise<FileNote[] | null> {
  const { mirror, user } = worktree
  const above = await parent.rules()
  const checkout = path.join(parent.checkout, file)
  // Git keeps a submodule's history here also while its folder is empty. A worker can edit the name.
  const stored = name.split('/').includes('..') ? null : path.join(above.gitDir, 'modules', name)
  for (const gitDir of new Set([await gitDirOf(checkout), stored])) {
    if (!gitDir || !existsSync(gitDir)) continue
    try {
      await fetchIntoMirror({ ...user, cwd: gitDir }, mirror, [commit])
    } catch (error) {
      if (error instanceof Problem) continue
      throw error
    }
    const folder = path.join(worktree.folder, parent.prefix, file)
    const index = moduleIndex(worktree, parent.prefix + file)
    for (const made of [folder, path.dirname(index)]) mkdirSync(made, { recursive: true })
    const view = viewOf(mirror, folder, index)
    await git(view, ['read-tree', '--reset', '-u', commit])
    await markUnchanged(view)
    const rules = (): Promise<UserRules> => readRules(checkout, gitDir, above.env)
    const level = { prefix: `${parent.prefix}${file}/`, index, checkout, rules }
    const { missing, modules } = await fillLevel(worktree, level)
    // The folder that its configuration names may be gone.
    const packed = await adoptTags(
      withVariables(user, { GIT_DIR: gitDir, GIT_WORK_TREE: gitDir }),
      mirror,
      commit,
    )
    makeWorkerRepository(worktree, folder, { base: commit, index, excludes: '', modules, refs: { packed } })
    return missing
  }
  return null
}
