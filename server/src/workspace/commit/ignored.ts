// An ignored file is the worker's work, unless it is known as build output, a cache, a dependency or a log.
import { createReadStream } from 'node:fs'
import { readFile } from 'node:fs/promises'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { isPlaceholder } from '../git/excluded.ts'
import { BYTES, entryIn, foldersOf, onDisk } from '../git/files.ts'
import { MANIFEST } from '../git/manifests.ts'
import type { Snapshot, Written } from '../worktree/snapshot.ts'
import { BYPRODUCT, GENERATED, OUTPUT_FOLDER, SOURCE, TOOL_FOLDER } from './names.ts'
import { filesUnder } from './walk.ts'

const MARKS_OF_TOOLS = ['pyvenv.cfg', 'CACHEDIR.TAG', 'CMakeCache.txt']
/** `inFolder`: how many files of an ignored folder are looked at. `inOutput`: a folder of output with more was not written by hand. */
const MOST = { inFolder: 200, inOutput: 10, importers: 200, importerBytes: 200_000 }
/** What is kept of a folder of output, in case some of it was written by hand. */
const KEPT = { files: 1000, fileBytes: 200_000 }

/** The ending of a built file, and those of what it is built from. */
const BUILT_FROM: [RegExp, RegExp][] = [
  [/\.[cm]?js$/, /\.([cm]?tsx?|jsx|coffee)$/],
  [/\.css$/, /\.(s[ac]ss|less|styl)$/],
  [/\.html$/, /\.(mdx?|rst)$/],
  [/./, /\.(pyx|[yl]|in|proto)$/],
]
const SURELY_OUTPUT =
  /(^|\/)(dist|out|output|target|coverage|te?mp|cache)\/|\/(out|output|bundle|build|built|index|main|app)\.\w+$|\.(html|css|json|md|ya?ml)$/
/** Named like output, but people keep scripts, images and data there too. */
const MIXED_FOLDER = /(^|\/)(public|bin|storage|var)\//
/** Output that nobody writes by hand. */
const MACHINE_FOLDER = /(^|\/)(coverage|logs?|cache|v?env|deps|obj)\/$/i
/** How a program for Linux, macOS or Windows begins, in hex. */
const PROGRAM = /^(7f454c46|c[ef]faedfe|cafebabe|4d5a9000)/
const IMPORT = /^.{0,200}?\b(import|require|include|from|source)\b.{0,300}/gm

const stemOf = (file: string): string => path.basename(file).split('.')[0] ?? ''

export interface Ignored {
  /** A folder that is full of work is one name, with its slash. */
  work: string[]
  /** The other files in folders of build output. Nothing tells for sure who wrote them. */
  output: string[]
}

export async function sortIgnored(folder: string, { entries, written, ignored }: Snapshot): Promise<Ignored> {
  const named = ignored.filter((name) => !TOOL_FOLDER.test(name) && !BYPRODUCT.test(name))
  if (named.length === 0) return { work: [], output: [] }
  const tracked = [...entries, ...written].map((entry) => entry.path)
  const roots = new Set([
    '.',
    ...tracked.filter((file) => MANIFEST.test(path.basename(file))).map((file) => path.dirname(file)),
  ])
  const isOutput = (name: string): boolean => OUTPUT_FOLDER.test(name) && roots.has(path.dirname(name))
  const enters = async (name: string): Promise<boolean> =>
    !TOOL_FOLDER.test(name) &&
    !(await Promise.all(MARKS_OF_TOOLS.map((mark) => entryIn(folder, name + mark)))).some(Boolean)
  const isBuilt = builtFrom(tracked)
  // Git also lists a folder that only happens to hold nothing but ignored files, and then each of them.
  const parents = new Set(ignored.flatMap((name) => foldersOf(name.slice(0, -1))))

  const found: string[] = []
  const output: string[] = []
  let imports: string | undefined
  for (const name of named.filter((each) => !parents.has(each))) {
    if (foldersOf(name).some((each) => TOOL_FOLDER.test(each))) continue
    const files = name.endsWith('/') ? await filesUnder(folder, name, MOST.inFolder, enters) : [name]
    const isFull = files.length >= MOST.inFolder
    if (foldersOf(name).some(isOutput)) {
      output.push(...(isFull ? await filesUnder(folder, name, KEPT.files, enters) : files))
      if (isFull) continue
    }
    const work: string[] = []
    for (const file of files.filter((each) => !isBuilt(each))) {
      const isRare = files.length <= MOST.inOutput && !SURELY_OUTPUT.test(file)
      const looksWritten =
        !foldersOf(file).some(isOutput) || (isRare && (SOURCE.test(file) || MIXED_FOLDER.test(file)))
      const module = `${path.basename(path.dirname(file))}/${stemOf(file)}`
      const counts = looksWritten || (imports ??= await importsIn(folder, written)).includes(module)
      if (counts && !(await isByproduct(folder, file))) work.push(file)
    }
    if (!isFull) found.push(...work)
    else if (work.length > files.length / 2) found.push(name)
  }
  return {
    work: found,
    output: await worthKeeping(
      folder,
      output.filter((file) => !found.includes(file)),
    ),
  }
}

async function worthKeeping(folder: string, files: string[]): Promise<string[]> {
  const kept: string[] = []
  for (const file of files) {
    if (BYPRODUCT.test(file) || foldersOf(file).some((each) => MACHINE_FOLDER.test(each))) continue
    const entry = await entryIn(folder, file)
    if (entry?.isFile() && entry.size > 0 && entry.size <= KEPT.fileBytes) kept.push(file)
  }
  return kept
}

/** Whether a tool left the file, judged by the file alone and not by its folder. */
export async function isByproduct(folder: string, file: string): Promise<boolean> {
  if (BYPRODUCT.test(file) || GENERATED.test(file)) return true
  const entry = await entryIn(folder, file)
  if (!entry?.isFile() || isPlaceholder(file, entry.size)) return true
  if (!(entry.mode & 0o100 && entry.mode & 0o400)) return false
  return PROGRAM.test(await text(createReadStream(onDisk(folder, file), { end: 3, encoding: 'hex' })))
}

function builtFrom(tracked: string[]): (file: string) => boolean {
  const pairs = BUILT_FROM.map(([built, source]) => ({
    built,
    stems: new Set(tracked.filter((file) => source.test(file)).map(stemOf)),
  }))
  const names = new Set(tracked.map((file) => path.basename(file)))
  const inSrc = new Set(tracked.filter((file) => /(^|\/)src\//.test(file)).map((file) => path.basename(file)))
  const isCopy = (file: string): boolean =>
    !/(^|\/)src\//.test(file) &&
    (foldersOf(file).some((each) => OUTPUT_FOLDER.test(each)) ? names : inSrc).has(path.basename(file))
  return (file) =>
    isCopy(file) || pairs.some(({ built, stems }) => built.test(file) && stems.has(stemOf(file)))
}

/** The lines of the work that load other files, with a module's dots as slashes. */
async function importsIn(folder: string, written: Written[]): Promise<string> {
  const sources = written.filter(
    ({ path: file, entry }) =>
      entry.isFile() && entry.size <= MOST.importerBytes && SOURCE.test(file) && !/\.(json|md)$/.test(file),
  )
  const lines: string[] = []
  for (const { path: file } of sources.slice(0, MOST.importers)) {
    lines.push(...((await readFile(onDisk(folder, file), BYTES)).match(IMPORT) ?? []))
  }
  return lines.join('\n').replaceAll('.', '/')
}
