// Reads commits in the mirror. It is bare, so no .gitattributes can hide a change from the evaluator.
import type { FileChange } from '../domain/check.ts'
import { fields, git, gitBytes } from './git.ts'
import type { Mirror } from './mirror.ts'
import { withRecent } from './recent.ts'

const COMPARE = ['diff-tree', '-r', '-z', '--no-renames']
const CHANGES: Record<string, FileChange['change']> = { A: 'added', D: 'deleted' }
const CONVENTION_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md']

export async function changes(mirror: Mirror, from: string, to: string): Promise<FileChange[]> {
  // A status and a path for each file come first, then a line count for each.
  const output = fields(await git(mirror, [...COMPARE, '--raw', '--numstat', from, to, '--']))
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

export async function diff(
  mirror: Mirror,
  from: string,
  to: string,
): Promise<{ path: string; patch: string }[]> {
  const output = (await gitBytes(mirror, [...COMPARE, '--raw', '--patch', from, to, '--'])).toString()
  const end = output.indexOf('\0\0')
  if (end === -1) return []
  const listed = fields(output.slice(0, end))
  // Text files can hold a NUL past the part that git samples, and Postgres stores none.
  const patches = output
    .slice(end + 2)
    .replaceAll('\0', '\uFFFD')
    .split(/(?<=\n)(?=diff --git )/)
  return listed.flatMap((path, index) => {
    if (index % 2 === 0) return []
    // A file that became a link, or the reverse, is printed as a deletion and an addition.
    const parts = listed[index - 1]?.endsWith('T') ? 2 : 1
    return { path, patch: patches.splice(0, parts).join('') }
  })
}

export const listFiles = withRecent(async (mirror, commit) =>
  fields(await git(mirror, ['ls-tree', '-r', '-z', '--name-only', commit])),
)

export const conventions = withRecent(async (mirror, commit) => {
  const mayHoldOne = (file: string): boolean => file === '.claude' || CONVENTION_FILES.includes(file)
  if (!(await listFiles(mirror, commit)).some(mayHoldOne)) return null
  // One of these is often a link to another. Git follows links inside the commit only.
  const wanted = CONVENTION_FILES.map((file) => `${commit}:${file}\n`).join('')
  const found = await git(mirror, ['cat-file', '--batch-check', '--follow-symlinks'], wanted)
  const blobs = new Set(found.match(/^[0-9a-f]{40}(?= blob )/gm))
  const texts = await Promise.all([...blobs].map((blob) => git(mirror, ['cat-file', 'blob', blob])))
  return texts.join('\n\n').replaceAll('\0', '').trim() || null
})
