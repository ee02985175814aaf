// Copies what a setup command wrote: out of its checkout, and into another. No file is shared between the two.
import { chmod, lstat, mkdir, readFile, readlink, rename, rm, symlink, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { copyTrees, namesIn, removeTree } from '../system/files.ts'
import { asText, BYTES, onDisk } from '../workspace/git/files.ts'
import type { Outputs } from './contract.ts'
import { takeSpare } from './spares.ts'
import { filesOf, type Kept } from './store.ts'
import { endOfPath } from './scan.ts'

type Carry = (sources: string[], folder: string) => Promise<void>

const copying =
  (signal: AbortSignal): Carry =>
  (sources, folder) =>
    copyTrees(sources, folder, signal)

const moveTrees: Carry = async (sources, folder) => {
  for (const source of sources) await rename(source, path.join(folder, path.basename(source)))
}

async function carryWritten(from: string, to: string, written: string[], carry: Carry): Promise<void> {
  const entries = written.map((entry) => asText(entry).replace(/\/$/, ''))
  for (const [parent, group] of Map.groupBy(entries, (entry) => path.dirname(entry))) {
    await mkdir(path.join(to, parent), { recursive: true })
    await carry(
      group.map((entry) => path.join(from, entry)),
      path.join(to, parent),
    )
  }
}

export async function copyOut(
  root: string,
  kept: string,
  { written, withPath }: Outputs,
  signal: AbortSignal,
): Promise<void> {
  await carryWritten(root, kept, written, copying(signal))
  // Python would take these as current if a module changed within the second, and kept its size.
  for (const module of withPath.filter((file) => file.endsWith('.py')).map(asText)) {
    const compiled = path.join(kept, path.dirname(module), '__pycache__')
    for (const name of await namesIn(compiled))
      if (name.startsWith(`${path.basename(module, '.py')}.`)) await rm(path.join(compiled, name))
  }
}

/** `replaced` are the checkout's own files that the setup command changed. */
export async function copyInto(
  root: string,
  kept: Kept,
  outputs: Outputs,
  replaced: string[],
  signal: AbortSignal,
): Promise<void> {
  const gone = [...outputs.removed, ...replaced].map((entry) => path.join(root, asText(entry)))
  if (gone.length > 0) await removeTree(...gone)
  const spare = await takeSpare(kept)
  await carryWritten(
    filesOf(spare ?? kept.folder),
    root,
    outputs.written,
    spare ? moveTrees : copying(signal),
  )
  if (spare) await rm(spare, { recursive: true })
  for (const file of outputs.withPath) await relocate(onDisk(root, file), outputs.madeIn, endOfPath(root))
}

/** A virtualenv's scripts and an editable install name the checkout in which they were made. */
async function relocate(file: Buffer, from: string, to: string): Promise<void> {
  const entry = await lstat(file)
  const old = entry.isSymbolicLink() ? await readlink(file, 'buffer') : await readFile(file)
  const moved = Buffer.from(old.toString(BYTES).replaceAll(from, to), BYTES)
  // It may be read-only, or one of several links to a file.
  await rm(file)
  if (entry.isSymbolicLink()) return symlink(moved, file)
  await writeFile(file, moved)
  await chmod(file, entry.mode)
}
