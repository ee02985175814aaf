// Reads from git what the proofs need to know of a change.
import path from 'node:path'
import type { Subject } from '../../pipeline/proofs/subject.ts'
import { isCode, roleOf } from '../../proof/conventions.ts'
import { isMixed } from '../../proof/mixed.ts'
import type { Tree } from '../../proof/named.ts'
import { maySupportTests, servesOnlyTests } from '../../proof/test-support.ts'
import type { Change } from '../../proof/trees.ts'
import type { Repository, TreeEntry } from '../../workspace/contract.ts'

/** In bytes. A file past these is sorted by its path alone. */
const READ = { each: 1_000_000, all: 30_000_000 }

export async function readFiles(repository: Repository, entries: TreeEntry[]): Promise<Map<string, string>> {
  let bytes = 0
  const wanted = entries
    .filter(({ mode, size }) => mode.startsWith('100') && size <= READ.each)
    .toSorted((a, b) => a.size - b.size)
    .filter(({ size }) => (bytes += size) <= READ.all)
  const texts = await repository.readTexts(wanted.map(({ id }) => id))
  return new Map(wanted.map(({ path: file, id }) => [file, texts.get(id) ?? '']))
}

/** Paths are given from the project's folder, as its checks and conventions see them. `inGit` gives git's name back. */
export function inFolder(folder: string, file: string): string {
  return folder ? path.relative(`/${folder}`, `/${file}`) : file
}

export const inGit = (folder: string, file: string): string => path.join(folder, file)

export function holdsScripts(file: string): boolean {
  return !file.includes('node_modules/') && /^(package\.json|Makefile|.*\.sh)$/.test(path.basename(file))
}

const isSource = ({ path: file }: TreeEntry): boolean =>
  !file.includes('node_modules/') && (isCode(file) || isMixed(file) || /\.(html|vue|svelte)$/.test(file))

export async function readChange(
  repository: Repository,
  { base: from, commit: to, folder }: Pick<Subject, 'base' | 'commit' | 'folder'>,
): Promise<Pick<Change, 'base' | 'commit' | 'files'> & { entries: TreeEntry[] }> {
  const local = <Item extends { path: string }>(items: Item[]): Item[] =>
    items.map((item) => ({ ...item, path: inFolder(folder, item.path) }))
  const [changes, before, entries] = await Promise.all([
    repository.changes(from, to).then(local),
    repository.listTree(from).then(local),
    repository.listTree(to).then(local),
  ])
  const changed = new Set(changes.map((change) => change.path))
  const isNeeded = ({ path: file }: TreeEntry): boolean =>
    changed.has(file) || holdsScripts(file) || (!file.includes('node_modules/') && roleOf(file) === 'config')
  const treeOf = async (tree: TreeEntry[]): Promise<Tree> => ({
    paths: tree.map((entry) => entry.path),
    texts: await readFiles(repository, tree.filter(isNeeded)),
  })
  const [base, commit] = await Promise.all([treeOf(before), treeOf(entries)])
  const ids = new Map(entries.map((entry) => [entry.path, entry.id]))
  const doubtful = changes.filter(
    ({ path: file, change }) => change === 'modified' && maySupportTests(file, base.texts.get(file) ?? ''),
  )
  const sources = await readFiles(repository, doubtful.length > 0 ? before.filter(isSource) : [])
  const files = changes.map((change) => ({
    ...change,
    id: `${ids.get(change.path) ?? 'deleted'} ${change.path}`,
    before: base.texts.get(change.path) ?? '',
    after: commit.texts.get(change.path) ?? '',
    servesTests: doubtful.includes(change) && servesOnlyTests(change.path, sources),
  }))
  return { base, commit, files, entries }
}
