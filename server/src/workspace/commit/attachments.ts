// Keeps what the chairman attached to the run out of a commit, under any name and in any form that can be told.
import { readdir, readFile } from 'node:fs/promises'
import path from 'node:path'
import { homeAt } from '../../config/home.ts'
import { textIn } from '../../domain/company/attachment.ts'
import { essenceOf, type Marker, markerFor } from '../../guards/overlap.ts'
import { entryAt, unlessMissing } from '../../system/files.ts'
import { BYTES, isUnder, onDisk } from '../git/files.ts'
import { tryGit } from '../git/git.ts'
import { type Candidate, type Draft, holdBack, idOf, note } from './draft.ts'
import { LIMITS } from './limits.ts'

/** A shorter attachment, such as "ok", is ignored, because a worker could write it by chance. */
const LEAST = 8
/** The letters and digits in about 4 lines, and in about 15. */
const [FEW_LINES, MANY_LINES] = [250, 1000]
/** Bounds on the search for files of the repository that have a passage already. */
const SEARCH = { lines: 40, leastCharacters: 20, mostCharacters: 200, files: 20 }

interface Content {
  text: string | null
  essence: string
}

interface Source {
  name: string
  isText: boolean
  length: number
  mark: Marker
}

/**
 * A new file that is an attachment over again is left out with a note. One that also holds the worker's own
 * work, or that the worker says is needed, is held back, so the worker hears of it and the chairman can let it in.
 */
export async function keepOutAttachments(draft: Draft): Promise<void> {
  const sources = await readSources(draft)
  if (sources.length === 0) return
  for (const file of draft.files) {
    if (!file.entry.isFile() || file.entry.size > 4 * LIMITS.fileBytes) continue
    const content = contentOf(await readFile(onDisk(draft.worktree.folder, file.path)))
    for (const source of sources) {
      const shared = await takenFrom(draft, source, file, content)
      if (!isTooMuch(source, shared, content.essence.length)) continue
      const isWanted = draft.record.included.some((root) => isUnder(file.path, root))
      if (shared < content.essence.length || file.before || isWanted) {
        await holdBack(draft, file, { reason: 'from_attachment', detail: source.name })
      } else {
        draft.files.delete(file)
        note(draft, file.path, 'attachment', source.name)
      }
      break
    }
  }
}

/** A few lines may be quoted, as in a test. Files of one binary format share their tables, so there only the shares count. */
function isTooMuch({ isText, length }: Source, shared: number, whole: number): boolean {
  if (isText && shared >= MANY_LINES) return true
  if (2 * shared >= length) return shared >= FEW_LINES || 2 * shared >= whole
  return shared >= FEW_LINES && shared >= 0.9 * whole
}

/** How much of the file is from the attachment. What the repository holds already may be edited, moved or copied. */
async function takenFrom(
  draft: Draft,
  source: Source,
  file: Candidate,
  { text, essence }: Content,
): Promise<number> {
  const marks = new Uint8Array(essence.length)
  const count = (): number => marks.reduce((sum, mark) => sum + mark, 0)
  source.mark(essence, marks, 1)
  if (!isTooMuch(source, count(), essence.length)) return 0
  const own = await idOf(draft, file)
  if (draft.entries.some(({ id }) => id === own)) return 0
  for (const blob of new Set([
    ...(file.before ? [file.before.id] : []),
    ...(await blobsLike(draft, text ?? '')),
  ])) {
    const { stdout } = await tryGit(draft.worktree.mirror, ['cat-file', 'blob', blob])
    markerFor(contentOf(stdout).essence)(essence, marks, 0)
  }
  return count()
}

/** The repository's files that have the most of some lines from all over the text. */
async function blobsLike({ worktree, record, entries }: Draft, text: string): Promise<string[]> {
  const lines = text
    .split('\n')
    .map((line) => line.trim().slice(0, SEARCH.mostCharacters))
    .filter((line) => line.length >= SEARCH.leastCharacters && !line.includes('\0'))
  const sample = lines.filter((_, index) => index % Math.ceil(lines.length / SEARCH.lines) === 0)
  if (sample.length === 0) return []
  const { base, carry } = record.source
  const args = ['grep', '-I', '-c', '-z', '-F', '-f', '-', base, ...(carry ? [carry] : []), '--']
  const { stdout } = await tryGit(worktree.mirror, args, Buffer.from(sample.join('\n')))
  const files = [...stdout.toString(BYTES).matchAll(/\w+:([^\0]+)\0(\d+)\n/g)]
    .toSorted((a, b) => Number(b[2]) - Number(a[2]))
    .slice(0, SEARCH.files)
    .map(([, file]) => file)
  return entries.filter((entry) => files.includes(entry.path)).map(({ id }) => id)
}

function contentOf(bytes: Buffer): Content {
  const text = textIn(bytes)
  const whole = text ?? bytes.toString(BYTES)
  // A drawing made of symbols has no letters to go by.
  return { text, essence: essenceOf(whole) || whole.trim() }
}

/** Each attachment as it is, and in base64, which is how an image gets into a page or a style sheet. */
async function readSources({ worktree: { dataFolder, folder } }: Draft): Promise<Source[]> {
  const run = /^run-\d+/.exec(path.basename(folder))?.[0]
  if (!run) return []
  const attachments = path.join(homeAt(dataFolder).attachments, run)
  const sources: Source[] = []
  for (const name of (await unlessMissing(readdir(attachments, { recursive: true }))) ?? []) {
    const original = path.join(attachments, name)
    if (!(await entryAt(original))?.isFile()) continue
    const bytes = await readFile(original)
    if (bytes.length < LEAST) continue
    const { text, essence } = contentOf(bytes)
    for (const form of [essence, essenceOf(bytes.toString('base64'))].filter(
      (each) => each.length >= LEAST / 2,
    ))
      sources.push({
        name: path.basename(name),
        isText: text !== null,
        length: form.length,
        mark: markerFor(form),
      })
  }
  return sources
}
