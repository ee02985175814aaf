// What the setup command wrote is not the worker's work, unless the task needs it.
import { readFile } from 'node:fs/promises'
import path from 'node:path'
import { isOwnDotenv } from '../../guards/leaks.ts'
import {
  ABSENT,
  asBytes,
  asText,
  entryIn,
  fingerprint,
  foldersOf,
  isUnder,
  listNames,
  onDisk,
} from '../git/files.ts'
import { tryGit } from '../git/git.ts'
import type { IndexEntry } from '../git/index-file.ts'
import { viewOf } from '../mirror/mirror.ts'
import { type Snapshot, snapshot } from '../worktree/snapshot.ts'
import { indexFile, readRecord, recordOf, SourceRecord, writeRecord } from '../worktree/source-record.ts'
import type { Worktree } from '../worktree/worktree.ts'
import { type Candidate, type Draft, note } from './draft.ts'
import { sortIgnored } from './ignored.ts'
import { LIMITS } from './limits.ts'
import { moduleEdits } from './modules.ts'

/** A new folder with more files than this is an installation, and whatever comes to it later stays out too. */
const INSTALLATION_FILES = 200

/** Each lock file, with the files that declare what it locks. */
const LOCKS: [RegExp, RegExp][] = [
  [
    /^(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?|deno\.lock)$/,
    /^(package|deno)\.json$/,
  ],
  [
    /^(uv|poetry|pdm|pixi|Pipfile|Cargo)\.lock$|^requirements.*\.txt$/,
    /^(pyproject|pixi|Cargo)\.toml$|^Pipfile$|\.in$/,
  ],
  [/^go\.(work\.)?sum$/, /^go\.mod$/],
  [/^composer\.lock$/, /^composer\.json$/],
  [
    /\.lock(file|\.json)?$|^Package\.resolved$/,
    /^(Gemfile|Podfile|Package\.swift|pubspec\.yaml|mix\.exs|flake\.nix)$|\.(gemspec|csproj|gradle|gradle\.kts)$/,
  ],
]

export function isPrepared(worktree: Worktree): boolean {
  const record = readRecord(worktree)
  return record !== null && hasBeenSetUp(record)
}

function hasBeenSetUp({ prepared, isRestored }: SourceRecord): boolean {
  return !isRestored && (typeof prepared === 'string' || prepared?.finished === true)
}

/** The text of a worktree's record, as it must be after a restore. */
export function restoredRecord(text: string): string {
  const record = SourceRecord.parse(JSON.parse(text))
  // Where the setup had not finished, the files that it wrote are not known yet, and must not be taken for work.
  const beforeSetup = hasBeenSetUp(record) ? null : record.beforeSetup
  return JSON.stringify({ ...record, beforeSetup, isRestored: true })
}

/** Notes which files are work already, as after a restore or when a later plan brings a setup command. True if there are none. */
export async function markPreparing(worktree: Worktree): Promise<boolean> {
  const record = recordOf(worktree)
  if (record.beforeSetup) return false
  const { found, paths } = await changedIn(worktree, record)
  const earlier = await readPrepared(worktree, record)
  const work: string[] = []
  for (const file of paths.filter((each) => !earlier.skipped.some((root) => isUnder(each, root)))) {
    const left = earlier.files.get(file)
    if (!left || left !== (await fingerprint(worktree.folder, file))) work.push(file)
  }
  await writeRecord(worktree, { ...record, beforeSetup: work })
  return paths.length + found.ignored.length + record.conflicts.length === 0
}

export async function markPrepared(worktree: Worktree, finished: boolean): Promise<void> {
  const record = recordOf(worktree)
  const { found, paths } = await changedIn(worktree, record)
  const work = new Set(record.beforeSetup)
  const known = new Set([...found.entries.map((entry) => entry.path), ...work].flatMap(foldersOf))
  const groups = Map.groupBy(found.written, (file) => foldersOf(file.path).find((each) => !known.has(each)))
  const skipped = [...groups].flatMap(([top, files]) => (top && files.length > INSTALLATION_FILES ? top : []))
  skipped.push(...found.written.flatMap((file) => (file.entry.size > LIMITS.lfsBytes ? file.path : [])))

  const earlier = await readPrepared(worktree, record)
  const files = Object.fromEntries([...earlier.files].filter(([file]) => work.has(file)))
  for (const file of paths.filter(
    (each) => !work.has(each) && !skipped.some((root) => isUnder(each, root)),
  )) {
    files[file] = await fingerprint(worktree.folder, file)
  }
  await writeRecord(worktree, { ...record, prepared: { files, skipped, finished }, isRestored: false })
}

async function changedIn(
  worktree: Worktree,
  { copied }: SourceRecord,
): Promise<{ found: Snapshot; paths: string[] }> {
  const { mirror, folder } = worktree
  const found = await snapshot(mirror, { folder, index: indexFile(worktree), skipped: copied.map(asBytes) })
  const { work, output } = await sortIgnored(folder, found)
  const unseen = [...work, ...output, ...(await moduleEdits(worktree, found.entries)).keys()]
  return {
    found,
    paths: [...found.gone, ...[...found.written, ...found.modes].map((file) => file.path), ...unseen],
  }
}

/** What the setup command left, without what the worker has asked to include. */
export async function readPrepared(
  { mirror }: Worktree,
  { prepared, source, included, conflicts }: SourceRecord,
): Promise<{ files: Map<string, string>; skipped: string[] }> {
  const files = new Map(prepared && typeof prepared !== 'string' ? Object.entries(prepared.files) : [])
  if (typeof prepared === 'string') {
    const changed = await listNames(mirror, ['diff-tree', '-r', '-z', '--no-renames', source.base, prepared])
    for (let at = 0; at < changed.length; at += 2) {
      const [, mode, , id, status] = changed[at]?.split(' ') ?? []
      files.set(changed[at + 1] ?? '', status === 'D' ? ABSENT : `${mode} ${id}`)
    }
  }
  // A package manager settles a conflict in its own lock file.
  const isWanted = (file: string): boolean =>
    included.some((root) => isUnder(file, root)) || conflicts.map(asBytes).includes(file)
  const skipped = typeof prepared === 'string' ? [] : (prepared?.skipped ?? [])
  return {
    files: new Map([...files].filter(([file]) => !isWanted(file))),
    skipped: skipped.filter((root) => !included.some((file) => isUnder(file, root))),
  }
}

/** Takes out of the commit what is still as the setup command left it, and returns those paths. */
export async function dropSetupFiles(draft: Draft, prepared: Map<string, string>): Promise<string[]> {
  const untouched: Candidate[] = []
  for (const file of draft.files) {
    const left = prepared.get(file.path)
    const isLocal = !file.before && isOwnDotenv(file.path)
    if (left && (isLocal || left === (await fingerprint(draft.worktree.folder, file.path))))
      untouched.push(file)
  }
  for (const file of untouched) draft.files.delete(file)
  for (const file of untouched) if (await locksNewDependency(draft, file.path)) draft.files.add(file)
  const removed = [...draft.gone].filter((file) => prepared.get(file) === ABSENT)
  for (const file of removed) draft.gone.delete(file)
  return [...untouched.filter((file) => !draft.files.has(file)).map((file) => file.path), ...removed]
}

/** A package manager makes a package's programs executable. */
export function withoutSetupModes(
  draft: Draft,
  modes: IndexEntry[],
  prepared: Map<string, string>,
): IndexEntry[] {
  const own: IndexEntry[] = []
  for (const entry of modes) {
    if (prepared.get(entry.path)?.startsWith(entry.mode)) note(draft, entry.path, 'setup')
    else own.push(entry)
  }
  return own
}

/** Against the base, since carried work may be what changed the manifest. */
async function locksNewDependency({ worktree, record, files }: Draft, lock: string): Promise<boolean> {
  const { mirror, folder } = worktree
  const [, declares] = LOCKS.find(([name]) => name.test(path.basename(lock))) ?? []
  if (!declares) return false
  const { base, carry } = record.source
  const view = viewOf(mirror, folder, indexFile(worktree))
  const carried = carry ? await listNames(view, ['diff-index', '--cached', '-z', '--name-only', base]) : []
  for (const file of new Set([...[...files].map((each) => each.path), ...carried])) {
    if (!file.startsWith(foldersOf(lock).at(-1) ?? '') || !declares.test(path.basename(file))) continue
    const entry = await entryIn(folder, file)
    if (!entry?.isFile() || entry.size > LIMITS.fileBytes) continue
    const old = (await tryGit(mirror, ['cat-file', 'blob', `${base}:${asText(file)}`])).stdout.toString()
    if (dependenciesIn(old) !== dependenciesIn(await readFile(onDisk(folder, file), 'utf8'))) return true
  }
  return false
}

/** The parts of a manifest that bear on its lock file. Outside JSON, those are told by the look of a line. */
function dependenciesIn(manifest: string): string {
  try {
    const parts = Object.entries(JSON.parse(manifest) as object)
    const declared = /dependencies|overrides|resolutions|workspaces|imports|^require/i
    return JSON.stringify(parts.filter(([key]) => declared.test(key)))
  } catch {
    const declared = /\d\.\d|[=<>~^]\s*["']\^?[\d*]+["']|depend|^\s*(gem|pod)\s|^\s*"?[\w.[\]<>=~-]+"?,?\s*$/
    const lines = manifest.split('\n').filter((line) => declared.test(line) && !/^\s*(\[|#)/.test(line))
    return lines.length > 0 ? lines.join('\n') : '[]'
  }
}
