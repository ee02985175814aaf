// Copies what a setup command wrote: out of its checkout, and into another. No file is shared between the two.
import { chmod, lstat, mkdir, readFile, readlink, rm, symlink, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { copyTrees, namesIn, removeTree } from '../system/files.ts'
import { asText, BYTES, onDisk } from '../workspace/git/files.ts'
import type { Outputs } from './contract.ts'
import { endOfPath } from './survey.ts'

/** `to` has its parent folders, or gets them. */
async function copyWritten(from: string, to: string, written: string[]): Promise<void> {
  const entries = written.map((entry) => asText(entry).replace(/\/$/, ''))
  for (const [parent, group] of Map.groupBy(entries, (entry) => path.dirname(entry))) {
    await mkdir(path.join(to, parent), { recursive: true })
    await copyTrees(
      group.map((entry) => path.join(from, entry)),
      path.join(to, parent),
    )
  }
}

export async function copyOut(root: string, kept: string, { written, withPath }: Outputs): Promise<void> {
  await copyWritten(root, kept, written)
  // Python would take these as current if a module changed within the second, and kept its size.
  for (const module of withPath.filter((file) => file.endsWith('.py')).map(asText)) {
    const compiled = path.join(kept, path.dirname(module), '__pycache__')
    for (const name of await namesIn(compiled))
      if (name.startsWith(`${path.basename(module, '.py')}.`)) await rm(path.join(compiled, name))
  }
}

export async function copyInto(
  root: string,
  kept: string,
  outputs: Outputs,
  existing: string[],
): Promise<void> {
  const gone = [...outputs.removed, ...existing].map((entry) => path.join(root, asText(entry)))
  if (gone.length > 0) await removeTree(...gone)
  await copyWritten(kept, root, outputs.written)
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
