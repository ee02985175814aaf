import type { ChangeRow } from '../../domain/projects/change.ts'
import type { Merge } from '../mirror/merge.ts'
import { readCommits, writeCommit } from '../mirror/commits.ts'
import type { Mirror } from '../mirror/mirror.ts'
import type { Range } from './contract.ts'
import { isAncestor, listCommits } from './history.ts'
import type { Repositories } from './look.ts'
import { altersNothing, applyRange, commitsIn, replay } from './replay.ts'
import { signatureOf, withTrailer } from './shape.ts'

/** Its message is the one that `git revert` writes, which commit linters know. */
export async function revert(
  { mirror, rules }: Repositories,
  change: ChangeRow,
  onto: string,
  time: number,
): Promise<Merge> {
  const brought = await broughtBy(mirror, change)
  const reverted = await applyRange(mirror, { base: brought.head, head: brought.base }, onto)
  if (!reverted.ok) return reverted
  const [parent, last] = await readCommits(mirror, [onto, change.head])
  if (reverted.tree === parent.tree) return { ok: true, commit: onto }
  const isOne = (await commitsIn(mirror, change))?.length === 1
  const subject = isOne ? last.message.split('\n')[0] : change.title
  const isNamed = isOne && (await isAncestor(mirror, change.commit, onto))
  const message = withTrailer(
    `Revert "${subject}"${isNamed ? `\n\nThis reverts commit ${change.commit}.` : ''}`,
  )
  const made = { ...signatureOf(await rules(), time), tree: reverted.tree, parents: [onto], time, message }
  return { ok: true, commit: await writeCommit(mirror, made) }
}

/** What it altered where it was last put. The branch may have had some of it already, or lacked a file that it deletes. */
async function broughtBy(mirror: Mirror, change: ChangeRow): Promise<Range> {
  const [start] = await listCommits(mirror, [change.start], [], ['--no-walk'])
  if (!start) return change
  const put = await replay(mirror, change, start)
  return put.ok ? { base: start, head: put.commit } : change
}

/** Whether `tip` has the change. It does not if reverting it would alter nothing. */
export async function holds(mirror: Mirror, tip: string, change: ChangeRow): Promise<boolean> {
  return !(await altersNothing(mirror, { base: change.head, head: change.base }, tip))
}
