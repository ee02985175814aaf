// Reads git's patch of one file, also one that was cut short.
import type { StoredPatch } from './comparison.ts'
import { unquotePath } from './git-path.ts'

export interface DiffLine {
  kind: 'added' | 'removed' | 'context'
  /** Its number on each side that has it. */
  old: number | null
  new: number | null
  /** Without its sign and its line feed. */
  text: string
  /** The file ends here, with no line break. */
  isUnended?: true
}

interface Hunk {
  header: string
  lines: DiffLine[]
}

export interface FileDiff {
  path: string
  change: 'added' | 'modified' | 'deleted' | 'renamed'
  /** The path that it was renamed from. */
  from: string | null
  /** Git's, such as 100755. Null on a side that lacks the file, or when the patch does not say. */
  modes: { old: string | null; new: string | null }
  isBinary: boolean
  /** Every line ends in CRLF, and the carriage returns are left out of `text`. */
  isCrlf: boolean
  truncated: boolean
  hunks: Hunk[]
  added: number
  removed: number
}

/** In git's order. A renamed file comes once. */
export function readPatches(patches: StoredPatch[]): FileDiff[] {
  return inGitOrder(patches)
    .filter(({ patch, truncated }) => patch !== '' || truncated)
    .map(readPatch)
}

function inGitOrder(patches: StoredPatch[]): StoredPatch[] {
  return patches.toSorted((a, b) => (a.path < b.path ? -1 : 1))
}

/** As one file, which git can apply if none is cut. */
export function joinPatches(patches: StoredPatch[]): string {
  return inGitOrder(patches)
    .map(({ patch }) => (patch === '' || patch.endsWith('\n') ? patch : `${patch}\n`))
    .join('')
}

function readPatch({ path, patch, truncated }: StoredPatch): FileDiff {
  const { headers, hunks } = split(patch)
  const header = (pattern: RegExp): string | null =>
    headers.map((line) => pattern.exec(line)?.[1]).find(Boolean) ?? null
  const from = header(/^rename from (.*)/s)
  const [born, gone] = [header(/^new file mode (\d+)/), header(/^deleted file mode (\d+)/)]
  const same = header(/^index \S+ (\d+)/)
  const lines = hunks.flatMap((hunk) => hunk.lines)
  const ended = (truncated ? lines.slice(0, -1) : lines).filter(({ isUnended }) => !isUnended)
  const isCrlf = ended.length > 0 && ended.every(({ text }) => text.endsWith('\r'))
  if (isCrlf) for (const line of lines) if (!line.isUnended) line.text = line.text.replace(/\r$/, '')
  return {
    path,
    // A file that became a link, or the reverse, is printed as a deletion and an addition.
    change: from ? 'renamed' : !born === !gone ? 'modified' : born ? 'added' : 'deleted',
    from: from && unquotePath(from),
    modes: { old: gone ?? header(/^old mode (\d+)/) ?? same, new: born ?? header(/^new mode (\d+)/) ?? same },
    isBinary: headers.some((line) => line.startsWith('Binary files ')),
    isCrlf,
    truncated,
    hunks,
    added: lines.filter(({ kind }) => kind === 'added').length,
    removed: lines.filter(({ kind }) => kind === 'removed').length,
  }
}

function split(patch: string): { headers: string[]; hunks: Hunk[] } {
  const [headers, hunks]: [string[], Hunk[]] = [[], []]
  const next = { old: 0, new: 0 }
  let lines: DiffLine[] | null = null
  for (const line of patch.replace(/\n$/, '').split('\n')) {
    const start = /^@@ -(\d+)\S* \+(\d+)/.exec(line)
    if (line.startsWith('diff --git ')) lines = null
    if (start) {
      Object.assign(next, { old: Number(start[1]), new: Number(start[2]) })
      hunks.push({ header: line, lines: (lines = []) })
    } else if (!lines) headers.push(line)
    else if (line.startsWith('\\')) Object.assign(lines.at(-1) ?? {}, { isUnended: true })
    else {
      const kind = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'context'
      const numbers = {
        old: kind === 'added' ? null : next.old++,
        new: kind === 'removed' ? null : next.new++,
      }
      lines.push({ kind, ...numbers, text: line.slice(1) })
    }
  }
  return { headers, hunks }
}
