// Puts changes on another commit. The same inputs give the same commits, on any host and after any restart.
import type { ChangeRow } from '../../domain/projects/change.ts'
import { fields, git } from '../git/git.ts'
import { readCommits, writeCommit } from '../mirror/commits.ts'
import { changes } from '../mirror/history.ts'
import { land, type Merge, type MergedTree, mergeTrees } from '../mirror/merge.ts'
import type { Mirror } from '../mirror/mirror.ts'
import type { Range, Stack } from './contract.ts'
import { cached, listCommits, pathsBetween } from './history.ts'

/** The difference between the range's ends, and nothing of the history below it. */
export async function applyRange(mirror: Mirror, { base, head }: Range, onto: string): Promise<MergedTree> {
  if (base === onto) return { ok: true, tree: (await readCommits(mirror, [head]))[0].tree }
  return mergeTrees(mirror, { bases: [base], ours: onto, theirs: head })
}

export function altersNothing(mirror: Mirror, range: Range, commit: string): Promise<boolean> {
  return cached(mirror, ['alters nothing', range.base, range.head, commit], async () => {
    const applied = await applyRange(mirror, range, commit)
    if (!applied.ok || (await pathsBetween(mirror, commit, applied.tree)).length > 0) return false
    return !(await hidesEdit(mirror, range, commit))
  })
}

/** `commit` moved a file, and the range made the same copy and rewrote the original. Git's merge drops that rewrite. */
async function hidesEdit(mirror: Mirror, { base, head }: Range, commit: string): Promise<boolean> {
  const list = ['diff-tree', '-r', '-z', '--find-renames', '--diff-filter=R', '--name-status', base, commit]
  const moves = fields(await git(mirror, list))
  if (moves.length === 0) return false
  const own = new Map((await changes(mirror, base, head)).map(({ path, change }) => [path, change]))
  // Each move is a status, the old path and the new one.
  return moves.some(
    (from, at) => at % 3 === 1 && own.get(from) === 'modified' && own.get(moves[at + 1] ?? '') === 'added',
  )
}

/** Oldest first. Null unless each stands on the one before, with no merge. */
export async function commitsIn(mirror: Mirror, { base, head }: Range): Promise<string[] | null> {
  const lines = await cached(mirror, ['commits', base, head], () =>
    listCommits(mirror, [head], [base], ['--parents', '--reverse']),
  )
  const commits = lines.map((line) => line.split(' ')[0] ?? '')
  const isChain = lines.every((line, index) => line === `${commits[index]} ${commits[index - 1] ?? base}`)
  return isChain && (commits.at(-1) ?? base) === head ? commits : null
}

/** Commit by commit where that works, and otherwise as one. A commit that would alter nothing is dropped. */
export function replay(mirror: Mirror, range: Range, onto: string): Promise<Merge> {
  return cached(mirror, ['replay', range.base, range.head, onto], async (): Promise<Merge> => {
    const commits = await commitsIn(mirror, range)
    if (commits && range.base === onto) return { ok: true, commit: range.head }
    let landed: Merge = { ok: true, commit: onto }
    for (const commit of commits ?? []) if (landed.ok) landed = await land(mirror, commit, landed.commit)
    if (commits && (landed.ok || commits.length === 1)) return landed

    const applied = await applyRange(mirror, range, onto)
    if (!applied.ok) return applied
    const [last, parent] = await readCommits(mirror, [range.head, onto])
    if (applied.tree === parent.tree) return { ok: true, commit: onto }
    const whole = { ...last, tree: applied.tree, parents: [onto], time: Math.max(last.time, parent.time) }
    return { ok: true, commit: await writeCommit(mirror, whole) }
  })
}

/** `changes` are in order. One that does not apply is left out, and so is each that needs it. */
export async function stackUp(mirror: Mirror, tip: string, changes: ChangeRow[]): Promise<Stack> {
  const stack: Stack = { tip, commit: tip, steps: [], leftOut: [] }
  for (const change of changes) {
    const lacking = stack.leftOut.find(({ run }) => change.needs.includes(run))
    const put: Merge = lacking ? { ok: false, ...lacking } : await replay(mirror, change, stack.commit)
    if (put.ok) {
      stack.steps.push({ run: change.run_id, head: change.head, start: stack.commit, commit: put.commit })
      stack.commit = put.commit
    } else stack.leftOut.push({ run: change.run_id, conflicts: put.conflicts })
  }
  return stack
}
