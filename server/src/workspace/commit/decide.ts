// The one step that decides what a commit holds. Nothing reaches the mirror's objects before it has.
import { readFile } from 'node:fs/promises'
import path from 'node:path'
import type { Side } from '../../domain/runs/file-note.ts'
import { entryAt } from '../../system/files.ts'
import {
  asBytes,
  asText,
  blobId,
  fingerprint,
  foldersOf,
  isUnder,
  modeOf,
  onDisk,
  updateIndex,
} from '../git/files.ts'
import { git } from '../git/git.ts'
import { type IndexEntry, readIndex } from '../git/index-file.ts'
import { LFS, mirrorStore, parsePointer, storeObject } from '../user/lfs.ts'
import { adoptExcludes, withScratch } from '../mirror/mirror.ts'
import { draftView, type Snapshot, snapshot } from '../worktree/snapshot.ts'
import { indexFile, type SourceRecord } from '../worktree/source-record.ts'
import type { Worktree } from '../worktree/worktree.ts'
import { keepOutAttachments } from './attachments.ts'
import { conflictsIn, noteDroppedSides, settleConflicts, sideLine } from './conflicts.ts'
import { type Candidate, type Draft, holdBack, idOf, note } from './draft.ts'
import { applyFilters, assignFilters } from './filters.ts'
import { sortIgnored } from './ignored.ts'
import { holdFloods, holdLarge, holdVirtualEnvironments } from './limits.ts'
import { holdLocalLinks } from './links.ts'
import { moduleEdits } from './modules.ts'
import { OUTPUT_FOLDER } from './names.ts'
import { overwriting } from './overwrites.ts'
import { moveLines, type Moves, settleRepositories } from './repositories.ts'
import { holdSecrets } from './secrets.ts'
import { dropSetupFiles, readPrepared, withoutSetupModes } from './setup-files.ts'
import { filesUnder } from './walk.ts'

/** How many files of one ignored folder are saved. */
const MOST_KEPT = 20_000
/** How many files the note on a folder of output names. */
const MOST_NAMED = 3

export interface Decision extends Pick<Draft, 'held' | 'notes' | 'leftOut'> {
  tree: string
  unresolved: string[]
}

export async function decide(worktree: Worktree, record: SourceRecord): Promise<Decision> {
  const { mirror, folder } = worktree
  const [rules, prepared] = await Promise.all([worktree.rules(), readPrepared(worktree, record)])
  await adoptExcludes(mirror, rules.excludes)
  const skipped = [...record.copied.map(asBytes), ...prepared.skipped]
  const found = await snapshot(mirror, {
    folder,
    index: indexFile(worktree),
    skipped,
  })
  return withScratch(mirror, async (scratch) => {
    const [files, gone] = [new Set<Candidate>(found.written), new Set(found.gone)]
    const { entries } = found
    const draft: Draft = {
      worktree,
      record,
      rules,
      scratch,
      entries,
      files,
      gone,
      held: [],
      notes: [],
      leftOut: [],
    }

    const { unresolved, taken } = await settleConflicts(draft)
    await dropUnchangedLinks(draft)
    const fromSetup = await dropSetupFiles(draft, prepared.files)
    const modes = withoutSetupModes(draft, found.modes, prepared.files)
    const moves = await settleRepositories(draft)
    await noteUnseen(draft, found, prepared.files, moves)
    await holdLocalLinks(draft)
    await assignFilters(draft)
    holdVirtualEnvironments(draft)
    await holdLarge(draft)
    holdFloods(draft)
    await keepOutAttachments(draft)
    await holdOverwrites(draft)
    await applyFilters(draft)
    await holdSecrets(draft)

    const tree = await store(draft, modes, taken, moves)
    if (record.conflicts.length > 0)
      noteDroppedSides(draft, readIndex(path.join(scratch, 'index')), unresolved)
    draft.notes.push(...record.missing)
    for (const file of [...prepared.skipped, ...fromSetup]) note(draft, file, 'setup')
    return { tree, unresolved, held: draft.held, notes: draft.notes, leftOut: draft.leftOut }
  })
}

/** A link that was made again with its old target. */
async function dropUnchangedLinks(draft: Draft): Promise<void> {
  for (const file of draft.files) {
    const { before, entry } = file
    if (
      before?.stage === 0 &&
      before.mode === '120000' &&
      entry.isSymbolicLink() &&
      before.id === (await idOf(draft, file))
    )
      draft.files.delete(file)
  }
}

async function noteUnseen(
  draft: Draft,
  found: Snapshot,
  prepared: Map<string, string>,
  moves: Moves,
): Promise<void> {
  const { worktree } = draft
  const isFromSetup = async (file: string): Promise<boolean> =>
    prepared.has(file) && prepared.get(file) === (await fingerprint(worktree.folder, file))
  const { work, output } = await sortIgnored(worktree.folder, found)
  const ignored = work
    .filter((file) => ![...moves.values()].some((to) => to && isUnder(file, to)))
    .map((file) => [file, null] as const)
  for (const [file, module] of [...(await moduleEdits(worktree, found.entries, moves)), ...ignored]) {
    if (await isFromSetup(file)) continue
    note(draft, file, module ? 'submodule' : 'ignored', asText(module ?? ''))
    draft.leftOut.push(...(file.endsWith('/') ? await filesUnder(worktree.folder, file, MOST_KEPT) : [file]))
  }
  const own: string[] = []
  for (const file of output) if (!(await isFromSetup(file))) own.push(file)
  noteOutput(draft, own)
}

/** One note for each folder. The worker is not asked about it. */
function noteOutput(draft: Draft, output: string[]): void {
  const folderOf = (file: string): string => foldersOf(file).find((each) => OUTPUT_FOLDER.test(each)) ?? ''
  for (const [folder, files] of Map.groupBy(output, folderOf)) {
    const names = files.slice(0, MOST_NAMED).map((file) => asText(file.slice(folder.length)))
    note(draft, folder, 'output', [...names, ...(files.length > MOST_NAMED ? ['…'] : [])].join(', '))
    draft.leftOut.push(...files)
  }
}

async function holdOverwrites(draft: Draft): Promise<void> {
  const added = [...draft.files].filter(({ before }) => !before)
  const lost = await overwriting(
    draft.rules,
    added.map((file) => file.path),
  )
  for (const file of added) if (lost.has(file.path)) await holdBack(draft, file, { reason: 'overwrite' })
}

async function store(
  draft: Draft,
  modes: IndexEntry[],
  taken: Map<string, Side>,
  moves: Moves,
): Promise<string> {
  const { worktree, scratch, entries, files, gone } = draft
  const { mirror, folder } = worktree
  const view = draftView(mirror, folder, indexFile(worktree), path.join(scratch, 'index'))
  const plain = [...files].filter(({ stored }) => !stored).map((file) => file.path)
  const written = new Set([...plain, ...gone, ...[...files].map((file) => file.path)])
  const lines = [...conflictsIn(entries)]
    .filter(([file]) => !written.has(file))
    .map(([file, stages]) => sideLine(file, stages, taken.get(file) ?? 'current'))
  lines.push(...modes.map(({ mode, id, path: file }) => `${mode} ${id}\t${file}`))
  for (const { path: file, entry, filter, stored, before } of files) {
    const form = stored && (await entryAt(stored))
    if (!stored || !form) continue
    const id = await blobId(stored, form)
    lines.push(`${modeOf(entry)} ${id}\t${file}`)
    if (id === before?.id) continue
    const object = filter === LFS && parsePointer(await readFile(stored, 'utf8'))
    if (object) await storeObject(mirrorStore(mirror), object, onDisk(folder, file))
    await git(mirror, ['hash-object', '-w', '--no-filters', stored])
  }
  await updateIndex(view, ['--force-remove', '--stdin'], [...gone])
  await updateIndex(view, ['--index-info'], moveLines(draft, moves))
  await updateIndex(view, ['--add', '--remove', '--replace', '--stdin'], plain)
  await updateIndex(view, ['--index-info'], lines)
  return git(view, ['write-tree'])
}
