// Turns a worktree's files into a tree. `git add` would record a nested repository as a bare pointer, and
// would run that repository's configuration to see whether it is dirty.
import type { Stats } from 'node:fs'
import { entryAt } from './disk.ts'
import { isPlaceholder, LIKELY_DEPENDENCY_PATTERNS } from './excluded.ts'
import { fields, git, gitBytes, type Place } from './git.ts'

/** A file name need not be UTF-8, so names are held here as one character for each byte. */
const BYTES = 'latin1'
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'

/** `copied` paths stay out. The view's index is changed, so it must be a throwaway. */
export async function snapshot(view: Place, copied: string[]): Promise<string> {
  const [{ edited, gone }, others] = await Promise.all([trackedChanges(view), listOthers(view)])
  await update(view, ['--force-remove', '--stdin'], gone)

  const leftOut = copied.map((file) => `${Buffer.from(file).toString(BYTES)}/`)
  const isWanted = (file: string): boolean => !leftOut.some((root) => `${file}/`.startsWith(root))
  // A folder that took a tracked file's place is listed in full only once that file has left the index.
  const found = await untracked(view, gone.length > 0 ? await listOthers(view) : others, isWanted)
  const entries = await Promise.all(found.map((file) => entryIn(view, file)))
  const added = found.filter((file, index) => {
    const entry = entries[index]
    return isStorable(entry) && !isPlaceholder(file, entry.size)
  })
  await update(view, ['--add', '--remove', '--replace', '--stdin'], [...edited, ...added])
  return git(view, ['write-tree'])
}

async function trackedChanges(view: Place): Promise<{ edited: string[]; gone: string[] }> {
  const output = await list(view, ['diff-files', '-z', '--name-status', '--ignore-submodules=all'])
  // A conflicted path is listed twice, and its second status says whether it is still there.
  const statuses = new Map(output.flatMap((file, index) => (index % 2 ? [[file, output[index - 1]]] : [])))
  const edited: string[] = []
  const gone: string[] = []
  for (const [file, status] of statuses) {
    const present = status !== 'D' && (status !== 'U' || (await hasPlainParents(view, file)))
    if (present && isStorable(await entryIn(view, file))) edited.push(file)
    else gone.push(file)
  }
  return { edited, gone }
}

async function listOthers(view: Place): Promise<string[]> {
  const patterns = (await entryIn(view, '.gitignore')) ? [] : LIKELY_DEPENDENCY_PATTERNS
  return list(view, [
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    ...patterns.flatMap((rule) => ['-x', rule]),
  ])
}

async function untracked(
  view: Place,
  first: string[],
  isWanted: (file: string) => boolean,
): Promise<string[]> {
  const probes: string[] = []
  for (let others = first; ; others = await listOthers(view)) {
    const found = others.filter(isWanted)
    // Git lists a nested repository as "folder/", but walks into any folder that has a tracked file.
    const next = found
      .filter((file) => file.endsWith('/'))
      .map((folder) => `${folder}.echelon-probe`)
      .filter((probe) => !probes.includes(probe))
    if (next.length === 0) {
      await update(view, ['--force-remove', '--stdin'], probes)
      return found
    }
    probes.push(...next)
    const entries = next.map((probe) => `100644 ${EMPTY_BLOB}\t${probe}`)
    await update(view, ['--index-info'], entries)
  }
}

async function hasPlainParents(view: Place, file: string): Promise<boolean> {
  for (const { index } of file.matchAll(/\//g)) {
    if (!(await entryIn(view, file.slice(0, index)))?.isDirectory()) return false
  }
  return true
}

function isStorable(entry: Stats | null | undefined): entry is Stats {
  return Boolean(entry?.isFile() || entry?.isSymbolicLink())
}

function entryIn(view: Place, file: string): Promise<Stats | null> {
  return entryAt(Buffer.concat([Buffer.from(`${view.cwd}/`), Buffer.from(file, BYTES)]))
}

async function list(view: Place, args: string[]): Promise<string[]> {
  return fields((await gitBytes(view, args)).toString(BYTES))
}

async function update(view: Place, args: string[], lines: string[]): Promise<void> {
  if (lines.length > 0)
    await git(view, ['update-index', '-z', ...args], Buffer.from(`${lines.join('\0')}\0`, BYTES))
}
