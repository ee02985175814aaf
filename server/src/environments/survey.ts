// Reads all that a setup command wrote, to find out whether a copy of it would work somewhere else.
import { lstat, readFile, readlink } from 'node:fs/promises'
import path from 'node:path'
import { asBytes, asText, blobId, isUnder, modeOf, onDisk } from '../workspace/git/files.ts'
import { readIndex } from '../workspace/git/index-file.ts'
import { everythingIn, isFolder, textOf } from './checkout.ts'
import type { EnvironmentSpec, Fingerprints, Outputs } from './contract.ts'
import { actionElsewhere, isInstalled, isManifest, wordsOf } from './names.ts'
import type { Seen } from './watch.ts'

export interface Survey {
  outputs: Outputs
  /** Why a copy would not do what the command does. */
  obstacle: string | null
  /** It wrote nothing but dependencies, lock files and a package's metadata. */
  onlyInstalls: boolean
  /** It installed the project's Python package so that the checkout's own files are imported. */
  isEditable: boolean
  /** It names a path outside the checkout. */
  looksOutside: boolean
  /** The checkout's files that it copied. A file system that clones a file does not note that as a read. */
  copied: string[]
}

/** Smaller files are alike by chance. */
const LEAST_COPIED_BYTES = 16
const BLOCK_BYTES = 4096

/** Two folders deep, which is the same however the rest of the path is spelled or escaped. */
export const endOfPath = (folder: string): string => asBytes(folder.split(path.sep).slice(-2).join('/'))

export async function surveyOutputs(
  root: string,
  { setup, lines, caches }: EnvironmentSpec,
  { read, written: all, removed, ranGit }: Seen,
  sources: Fingerprints,
): Promise<Survey> {
  // What Python compiled from the checkout's own modules could pass for another checkout's.
  const written = all.filter((entry) => !/(^|\/)__pycache__\/$/.test(entry))
  const files = written.flatMap((entry) => (isFolder(entry) ? everythingIn(root, entry) : entry))
  const virtualenvs = files.filter((file) => file.endsWith('/pyvenv.cfg')).map((file) => path.dirname(file))
  const onlyInstalls = [...written, ...removed].every(
    (entry) => isInstalled(entry) || virtualenvs.some((folder) => isUnder(entry, folder)),
  )
  const madeIn = endOfPath(root)
  const outputs: Outputs = { written, removed, madeIn, withPath: [], usesCaches: false, bytes: 0 }
  const survey: Survey = {
    outputs,
    obstacle: null,
    onlyInstalls,
    isEditable: false,
    looksOutside: false,
    copied: [],
  }
  const sizes = new Set(readIndex(path.join(root, '.git', 'index')).map(({ size }) => size))
  const byContent = new Map([...sources].map(([file, print]) => [print.split(' ')[1], file]))

  for (const file of files) {
    const place = onDisk(root, file)
    const entry = await lstat(place)
    outputs.bytes += Math.ceil(entry.size / BLOCK_BYTES) * BLOCK_BYTES
    // Python puts the right path into a compiled module when it loads one.
    if (isFolder(file) || /__pycache__\/[^/]+\.pyc$/.test(file)) continue
    if (!entry.isFile() && !entry.isSymbolicLink())
      return { ...survey, obstacle: `it made ${asText(file)}, which is no plain file` }
    const bytes = entry.isFile() ? await readFile(place) : await readlink(place, 'buffer')
    if (bytes.includes(madeIn, 0, 'latin1')) {
      if (bytes.includes(0))
        survey.obstacle = `it wrote the checkout's path into the binary file ${asText(file)}`
      outputs.withPath.push(file)
      if (file.endsWith('/direct_url.json')) survey.isEditable = /"editable": ?true/.test(bytes.toString())
    }
    outputs.usesCaches ||= bytes.includes(endOfPath(caches), 0, 'latin1')
    const mayBeCopy = modeOf(entry) !== '120000' && entry.size >= LEAST_COPIED_BYTES && sizes.has(entry.size)
    const source = mayBeCopy && byContent.get(await blobId(place, entry))
    if (source) survey.copied.push(source)
  }

  const words = new Set(wordsOf(asBytes([setup, ...lines].join(' '))))
  const scripts = read.filter((file) => !isManifest(file) && words.has(path.basename(file)))
  const script = [setup, ...lines, ...scripts.map((file) => textOf(root, file))].join('\n')
  survey.looksOutside = /(^|[\s='"])(~|\.\.|\$HOME)?\/(?!dev\/|usr\/|bin\/)\w/.test(script)
  const installsElsewhere =
    /\b(pip3?|poetry|pipenv|pdm) +(install|sync)\b/.test(script) &&
    !/ (--target|-t)\b/.test(script) &&
    virtualenvs.length === 0
  const action = actionElsewhere(script)
  if (written.length === 0) survey.obstacle = 'it writes nothing into the checkout'
  if (installsElsewhere) survey.obstacle = 'it installs Python packages with no virtualenv in the checkout'
  // What git gave it, such as the commit's id, is in no file's fingerprint.
  if (ranGit && !onlyInstalls) survey.obstacle = 'it builds with the help of git'
  return action ? { ...survey, obstacle: `it calls ${action}` } : survey
}
