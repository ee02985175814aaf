// Reads and writes a commit's files in the mirror. Nothing is checked out, so no link is followed.
import { isUtf8 } from 'node:buffer'
import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import { type Commit, readCommits, writeCommit } from './commits.ts'
import type { TextFile, TreeEntry } from '../contract.ts'
import { fields, git, gitBytes, type GitContext, withVariables } from '../git/git.ts'
import { type Mirror, withScratch } from './mirror.ts'
import { remembered } from './remembered.ts'

type IndexEntry = Omit<TreeEntry, 'size'>

export async function listTree(mirror: Mirror, commit: string): Promise<TreeEntry[]> {
  const list = ['ls-tree', '-r', '-z', '--long', commit]
  return fields(await remembered(mirror, [commit], 'tree', () => git(mirror, list))).map((line) => {
    const tab = line.indexOf('\t')
    const [mode = '', , id = '', size] = line.slice(0, tab).split(/ +/)
    return { path: line.slice(tab + 1), mode, id, size: Number(size) || 0 }
  })
}

export async function readTexts(context: GitContext, blobs: string[]): Promise<Map<string, string>> {
  const texts = [...(await readBlobs(context, blobs))].filter(
    ([, bytes]) => isUtf8(bytes) && !bytes.includes(0),
  )
  return new Map(texts.map(([id, bytes]) => [id, bytes.toString()]))
}

export async function readBlobs(context: GitContext, blobs: string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>()
  if (blobs.length === 0) return contents
  const output = await gitBytes(context, ['cat-file', '--batch'], `${[...new Set(blobs)].join('\n')}\n`)
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1
    const [id = '', type, size] = output.toString('latin1', at, start - 1).split(' ')
    if (type !== 'blob') throw new Error(`${id} is no file in the mirror`)
    contents.set(id, output.subarray(start, start + Number(size)))
    at = start + Number(size) + 1
  }
  return contents
}

export async function commitTexts(
  mirror: Mirror,
  parent: string,
  files: TextFile[],
  as: Omit<Commit, 'tree' | 'parents'>,
): Promise<string> {
  const blobs = await withScratch(mirror, async (scratch) => {
    const draft = (index: number): string => path.join(scratch, String(index))
    await Promise.all(files.map(({ text }, index) => writeFile(draft(index), text)))
    const drafts = [...files.keys()].map(draft)
    return (await git(mirror, ['hash-object', '-w', '--no-filters', '--', ...drafts])).split('\n')
  })
  const entries = files.map((file, index) => ({ ...file, id: blobs[index] ?? '' }))
  return writeCommit(mirror, { ...as, tree: await treeWith(mirror, parent, entries), parents: [parent] })
}

/** The tree of `base`, with these files or folders as they are in `from`. */
export async function overlay(mirror: Mirror, base: string, from: string, paths: string[]): Promise<string> {
  const roots = paths.map((each) => path.posix.normalize(`${each}/`))
  const isNamed = (entry: TreeEntry): boolean => roots.some((root) => `${entry.path}/`.startsWith(root))
  const [before, after] = await Promise.all([listTree(mirror, base), listTree(mirror, from)])
  // Mode 0 takes a path out of the index.
  const removed = before.filter(isNamed).map((entry) => ({ ...entry, mode: '0' }))
  return treeWith(mirror, base, [...removed, ...after.filter(isNamed)])
}

export async function commitOverlay(
  mirror: Mirror,
  base: string,
  from: string,
  paths: string[],
): Promise<string> {
  const [tree, [{ time }]] = await Promise.all([
    overlay(mirror, base, from, paths),
    readCommits(mirror, [from]),
  ])
  return writeCommit(mirror, { tree, parents: [base], time, message: `Take some files from ${from}` })
}

function treeWith(mirror: Mirror, base: string, entries: IndexEntry[]): Promise<string> {
  return withScratch(mirror, async (scratch) => {
    const view = withVariables(mirror, { GIT_INDEX_FILE: path.join(scratch, 'index') })
    await git(view, ['read-tree', base])
    const lines = entries.map((entry) => `${entry.mode} ${entry.id}\t${entry.path}\0`)
    await git(view, ['update-index', '-z', '--index-info'], lines.join(''))
    return git(view, ['write-tree'])
  })
}
