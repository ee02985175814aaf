// Reads every file that a setup command wrote: for its size, for the checkout's path, and for copies of the source.
import { lstat, readFile, readlink } from 'node:fs/promises'
import path from 'node:path'
import { CACHES } from '../workspace/caches.ts'
import { asBytes, asText, blobId, isUnder, onDisk } from '../workspace/git/files.ts'
import { everythingIn, isFolder, sizeOf } from './checkout.ts'
import type { Fingerprints, Outputs } from './contract.ts'

export interface Scan {
  /** At any depth, with the folders. */
  files: string[]
  outputs: Outputs
  /** Why a copy would not do what the command does. */
  obstacle: string | null
  /** It installed the project's Python package so that the checkout's own files are imported. */
  isEditable: boolean
  /** The checkout's files that it copied. A file system that clones a file does not note that as a read. */
  copied: string[]
  /** The same for files so small that they may be alike by chance. Copying an empty one reads nothing anywhere. */
  perhapsCopied: string[]
}

const SMALL_BYTES = 16
const BLOCK_BYTES = 4096

/** A checkout is recognised by the last two parts of its path, because a tool may escape or resolve the rest. */
export const endOfPath = (folder: string): string => asBytes(folder.split(path.sep).slice(-2).join('/'))

export async function scanWritten(root: string, written: string[], sources: Fingerprints): Promise<Scan> {
  const files = written.flatMap((entry) => (isFolder(entry) ? everythingIn(root, entry) : entry))
  const outputs: Outputs = { written, removed: [], madeIn: endOfPath(root), withPath: [], bytes: 0 }
  const scan: Scan = { files, outputs, obstacle: null, isEditable: false, copied: [], perhapsCopied: [] }
  const sizes = new Set([...sources.keys()].map((file) => sizeOf(root, file)))
  const byContent = Map.groupBy(sources.keys(), (file) => sources.get(file)?.split(' ')[1])

  for (const file of files) {
    const place = onDisk(root, file)
    const entry = await lstat(place)
    outputs.bytes += Math.ceil(entry.size / BLOCK_BYTES) * BLOCK_BYTES
    // Python puts the right path into a compiled module when it loads one.
    if (isFolder(file) || /__pycache__\/[^/]+\.pyc$/.test(file)) continue
    if (!entry.isFile() && !entry.isSymbolicLink()) {
      scan.obstacle = `it made ${asText(file)}, which is no plain file`
      continue
    }
    const bytes = entry.isFile() ? await readFile(place) : await readlink(place, 'buffer')
    if (bytes.includes(outputs.madeIn, 0, 'latin1')) {
      if (!bytes.includes(0)) outputs.withPath.push(file)
      // A tool checks the entries of its cache, and makes anew one that is for another path.
      else if (!isUnder(file, CACHES))
        scan.obstacle = `it wrote the checkout's path into the binary file ${asText(file)}`
      if (file.endsWith('/direct_url.json')) scan.isEditable ||= /"editable": ?true/.test(bytes.toString())
    }
    if (!entry.isFile() || !sizes.has(entry.size)) continue
    const id = await blobId(place, entry)
    scan[entry.size < SMALL_BYTES ? 'perhapsCopied' : 'copied'].push(...(byContent.get(id) ?? []))
    byContent.delete(id)
  }
  return scan
}
