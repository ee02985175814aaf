// Reads commits in the mirror. It is bare, so no .gitattributes can hide a change from the evaluator.
import type { FileChange } from '../../domain/runs/check.ts'
import { COMPARE } from './diff.ts'
import { fields, git } from '../git/git.ts'
import type { Mirror } from './mirror.ts'
import { remembered } from './remembered.ts'

const CHANGES: Record<string, FileChange['change']> = { A: 'added', D: 'deleted' }

export async function changes(mirror: Mirror, from: string, to: string): Promise<FileChange[]> {
  // A status and a path for each file come first, then a line count for each.
  const compare = [...COMPARE, '--raw', '--numstat', from, to, '--']
  const output = fields(await remembered(mirror, [from, to], 'changes', () => git(mirror, compare)))
  return output.slice((output.length / 3) * 2).map((counts, index) => {
    const [added, removed, ...name] = counts.split('\t')
    return {
      path: name.join('\t'),
      change: CHANGES[output[index * 2]?.at(-1) ?? ''] ?? 'modified',
      // A binary file's counts are dashes.
      added: Number(added) || 0,
      removed: Number(removed) || 0,
    }
  })
}

export async function listFiles(mirror: Mirror, commit: string): Promise<string[]> {
  return fields(
    await remembered(mirror, [commit], 'names', () =>
      git(mirror, ['ls-tree', '-r', '-z', '--name-only', commit]),
    ),
  )
}
