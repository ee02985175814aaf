// Git loses an edit, with no conflict, when one side moves a file and the other has it in both places and edits the old one.
import { fields, git } from '../git/git.ts'
import { changes } from './history.ts'
import type { Mirror } from './mirror.ts'

/** As many files as a merge compares. */
const MOVES = ['diff-tree', '-r', '-z', '-M', '-l7000', '--diff-filter=R', '--name-status']

/** True for such a merge, which must then not follow renames. */
export async function renamesLoseEdit(
  mirror: Mirror,
  base: string,
  sides: [string, string],
): Promise<boolean> {
  const [first, second] = await Promise.all([
    changesOf(mirror, base, sides[0]),
    changesOf(mirror, base, sides[1]),
  ])
  for (const [mover, own, other] of [
    [sides[0], first, second],
    [sides[1], second, first],
  ] as const) {
    if (![...own].some(([file, change]) => change === 'deleted' && other.get(file) === 'modified')) continue
    const moves = fields(await git(mirror, [...MOVES, base, mover, '--']))
    for (let at = 0; at < moves.length; at += 3) {
      const [, from = '', to = ''] = moves.slice(at, at + 3)
      if (other.get(from) === 'modified' && other.get(to) === 'added') return true
    }
  }
  return false
}

async function changesOf(mirror: Mirror, base: string, side: string): Promise<Map<string, string>> {
  return new Map((await changes(mirror, base, side)).map(({ path, change }) => [path, change]))
}
