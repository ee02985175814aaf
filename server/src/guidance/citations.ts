// Checks the places that an answer cites against the commit that was read.
import { extname } from 'node:path/posix'
import { fromRoot } from '../domain/projects/project.ts'
import { type Citation, CITED_LINES } from '../domain/runs/answer.ts'
import type { Repository } from '../workspace/contract.ts'
import { namedIn } from './named-paths.ts'

/** `a/b.js:12`, `a/b.js:12-20`, `a/b.js:12,30` and `a/b.js#L12`. */
const PLACE =
  /(?<![\p{L}\w@./[\]+:-])([\p{L}\w@./[\]+-]{1,300})(?::|#(?=L))((?:L?\d{1,7}(?:[-–]L?\d{1,7})?(?:,(?=\d))?){1,10})/gu
/** What `PLACE` takes for the end of the words before a path. Some paths hold it: `app/(shop)/page.tsx`. */
const BREAK = /[^\p{L}\w@./[\]+-]/u

/** A name that the commit lacks counts only if it cannot be a host, a time or an image's tag. */
const SURELY_A_FILE =
  /\.([cm]?[jt]sx?|json|py|rb|go|rs|java|kts?|swift|c|h|cc|cpp|cs|php|sh|sql|html|s?css|vue|md|txt|ya?ml|toml)$/

const MOST_CITED = 40
const LONGEST_LINE = 300

export async function citationsIn(
  text: string,
  repository: Pick<Repository, 'listFiles' | 'readFiles' | 'folder'>,
  commit: string,
): Promise<Citation[]> {
  const files = await repository.listFiles(commit)
  const places = new Map<string, { path: string; line: number; last: number }>()
  const broken = files.filter((file) => BREAK.test(file))
  const extensions = new Set(files.map((file) => extname(file)).filter(Boolean))
  const isFile = (name: string): boolean =>
    SURELY_A_FILE.test(name) || (name.includes('/') && extensions.has(extname(name)))
  for (const { 1: written = '', 2: spans = '', index } of text.matchAll(PLACE)) {
    if (places.size === MOST_CITED) break
    // The label of a Markdown link begins with a bracket.
    const name = written.includes(']') ? written : written.replace(/^\[+/, '')
    const whole = wholeName(text.slice(0, index + written.length), written, broken) ?? name
    const path = fileMeant(whole, files, repository.folder) ?? (isFile(whole) ? whole : null)
    if (!path) continue
    for (const span of spans.split(',').slice(0, MOST_CITED - places.size)) {
      const [line = 0, last = line] = span.match(/\d+/g)?.map(Number) ?? []
      places.set(`${path}:${line}`, { path, line, last })
    }
  }
  const known = new Set([...places.values()].map(({ path }) => path).filter((path) => files.includes(path)))
  const texts = await repository.readFiles(commit, [...known])
  return [...places.values()].map(({ path, line, last }) => {
    const whole = texts.get(path)
    // A file that is too large to read here, or is no text, has nothing to quote.
    if (whole === null) return { path, line, text: '' }
    const lines = whole?.replace(/\r?\n$/, '').split(/\r?\n/) ?? []
    const end = Math.min(Math.max(line, last), line + CITED_LINES - 1)
    const shown = line > 0 ? lines.slice(line - 1, end) : []
    const quoted = shown.map((each) => each.slice(0, LONGEST_LINE).toWellFormed()).join('\n')
    return { path, line, text: shown.length > 0 ? quoted : null }
  })
}

/** The longest end of one of these paths with which `before` ends, if `written` is only a part of that. */
function wholeName(before: string, written: string, broken: string[]): string | undefined {
  const startsWord = (name: string): boolean =>
    /(^|[^\p{L}\w/]|(?<![\w.])\.\/)$/u.test(before.slice(-name.length - 3, -name.length))
  return broken
    .filter((file) => file.endsWith(written))
    .flatMap((file) => file.split('/').map((_, index, parts) => parts.slice(index).join('/')))
    .filter((name) => name.length > written.length && before.endsWith(name) && startsWord(name))
    .toSorted((a, b) => b.length - a.length)[0]
}

/** An answer often gives a file's whole path once, and only its end afterwards. */
function fileMeant(name: string, files: string[], folder: string): string | undefined {
  const [named] = BREAK.test(name)
    ? files.filter((file) => file === fromRoot({ folder }, name))
    : namedIn(name, files, folder)
  return files.includes(name) && !named?.endsWith(name) ? name : (named ?? onlyEndingIn(name, files))
}

function onlyEndingIn(name: string, files: string[]): string | undefined {
  const found = files.filter((file) => file.endsWith(`/${name}`))
  return found.length === 1 ? found[0] : undefined
}
