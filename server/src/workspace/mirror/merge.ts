import { mkdir } from 'node:fs/promises'
import path from 'node:path'
import { readCommits, writeCommit } from './commits.ts'
import { fields, git, gitFailure, type GitContext, tryGit, withVariables } from '../git/git.ts'
import { type Mirror, unconverted, viewOf, withScratch } from './mirror.ts'
import { renamesLoseEdit } from './renames.ts'

export interface Sides {
  bases: string[]
  ours: string
  theirs: string
}

export type Merge = { ok: true; commit: string } | { ok: false; conflicts: string[] }

export type MergedTree = { ok: true; tree: string } | { ok: false; conflicts: string[] }

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904'

/** Merges into a view whose index holds `ours`, and returns the paths that conflict. */
export async function mergeFiles(
  mirror: Mirror,
  view: GitContext,
  { bases, ours, theirs }: Sides,
): Promise<string[]> {
  // Git gives up on a file that it would read back with other line endings than it has just written.
  const labelled = withVariables(await unconverted(mirror, view), {
    [`GITHEAD_${ours}`]: 'current',
    [`GITHEAD_${theirs}`]: 'carried',
  })
  const from = bases.length > 0 ? bases : [EMPTY_TREE]
  const losses = await Promise.all(bases.map((base) => renamesLoseEdit(mirror, base, [ours, theirs])))
  const options = losses.includes(true) ? ['--no-renames'] : []
  const args = [
    '-c',
    'merge.directoryRenames=false',
    'merge-recursive',
    ...options,
    ...from,
    '--',
    ours,
    theirs,
  ]
  const result = await tryGit(labelled, args)
  if (result.code === 0) return []
  const unmerged = fields(await git(view, ['ls-files', '--unmerged', '-z']))
  if (result.code !== 1 || unmerged.length === 0) throw gitFailure(args, result)
  return [...new Set(unmerged.map((line) => line.slice(line.indexOf('\t') + 1)))]
}

/** `merge-tree --write-tree` would need git 2.38. In an empty folder, git writes only the files it merges. */
function inMerge<T>(
  mirror: Mirror,
  sides: Sides,
  read: (view: GitContext, conflicts: string[]) => Promise<T>,
): Promise<T> {
  return withScratch(mirror, async (scratch) => {
    const view = viewOf(mirror, path.join(scratch, 'files'), path.join(scratch, 'index'))
    await mkdir(view.cwd)
    await git(view, ['read-tree', sides.ours])
    return read(view, await mergeFiles(mirror, view, sides))
  })
}

export function mergeTrees(mirror: Mirror, sides: Sides): Promise<MergedTree> {
  return inMerge<MergedTree>(mirror, sides, async (view, conflicts) =>
    conflicts.length > 0 ? { ok: false, conflicts } : { ok: true, tree: await git(view, ['write-tree']) },
  )
}

/** `files` are the paths of `ours` that the merge alters or leaves in conflict. */
export function previewMerge(
  mirror: Mirror,
  sides: Sides,
): Promise<{ files: string[]; conflicts: string[] }> {
  const list = ['diff-index', '--cached', '-z', '--no-renames', '--name-only', sides.ours, '--']
  return inMerge(mirror, sides, async (view, conflicts) => ({
    files: [...new Set(fields(await git(view, list)))],
    conflicts,
  }))
}

export async function land(mirror: Mirror, commit: string, onto: string): Promise<Merge> {
  const [work, head] = await readCommits(mirror, [commit, onto])
  if (commit === onto || work.parents[0] === onto) return { ok: true, commit }
  const merged = await mergeTrees(mirror, { bases: work.parents.slice(0, 1), ours: onto, theirs: commit })
  if (!merged.ok) return merged
  if (merged.tree === head.tree) return { ok: true, commit: onto }
  const time = Math.max(work.time, head.time)
  return {
    ok: true,
    commit: await writeCommit(mirror, { ...work, tree: merged.tree, parents: [onto], time }),
  }
}
