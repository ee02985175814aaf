// A change's own commits are rewritten when it is revised or its base moves. Its branch on a remote only ever grows.
import { isAncestor } from '../changes/history.ts'
import { mergeBases, readCommits, writeCommit } from '../mirror/commits.ts'
import { type Merge, type MergedTree, mergeTrees } from '../mirror/merge.ts'
import type { Mirror } from '../mirror/mirror.ts'
import type { Addition } from './contract.ts'

export async function addRevision(mirror: Mirror, addition: Addition): Promise<Merge> {
  const { head, earlier, onto, revision } = addition
  if (await isAncestor(mirror, head, addition.commit)) return { ok: true, commit: addition.commit }
  const whole = await withMergedWork(mirror, addition)
  if (!whole.ok) return whole
  const { commit } = whole
  const [there, before, revised] = await readCommits(mirror, [head, earlier, commit])
  const merged: MergedTree =
    there.tree === before.tree
      ? { ok: true, tree: revised.tree }
      : await mergeTrees(mirror, { bases: [earlier], ours: head, theirs: commit })
  if (!merged.ok) return merged
  // Without the new base as a parent, what it brought would show as the pull request's own.
  const parents = (await isAncestor(mirror, onto, head)) ? [head] : [head, onto]
  if (merged.tree === there.tree && parents.length === 1) return { ok: true, commit: head }
  const time = Math.max(revised.time, there.time)
  const message = revisionMessage(revised.message, revision)
  return {
    ok: true,
    commit: await writeCommit(mirror, { ...revised, tree: merged.tree, parents, time, message }),
  }
}

/** A change that this one needed may be merged there and not pulled yet. Without it, the revision would revert it. */
async function withMergedWork(mirror: Mirror, { earlier, commit, tip }: Addition): Promise<Merge> {
  const [landed] = tip ? await mergeBases(mirror, earlier, tip) : []
  if (!landed || (await isAncestor(mirror, landed, commit))) return { ok: true, commit }
  const bases = await mergeBases(mirror, landed, commit)
  const merged = await mergeTrees(mirror, { bases, ours: landed, theirs: commit })
  if (!merged.ok) return merged
  const [revised] = await readCommits(mirror, [commit])
  return {
    ok: true,
    commit: await writeCommit(mirror, { ...revised, tree: merged.tree, parents: [commit, landed] }),
  }
}

/** The body is about the whole change. The subject and the trailers are kept, since the repository may check them. */
function revisionMessage(whole: string, revision: number): string {
  const [subject, ...paragraphs] = whole.trim().split('\n\n')
  const trailers = paragraphs.at(-1)?.match(/^[\w-]+-(by|id): .*$/gim) ?? []
  return [subject, `Revision ${revision} of this change.`, trailers.join('\n')].join('\n\n')
}
