// Finds out whether a copy of what a setup command wrote would do the same in another checkout.
import path from 'node:path'
import { asBytes, isUnder } from '../workspace/git/files.ts'
import { cachedEntries, isDownload } from './cached.ts'
import { isFolder, textOf } from './checkout.ts'
import type { EnvironmentSpec, Fingerprints } from './contract.ts'
import { actionElsewhere, isDescription, isFoundUnasked, isInstalled, isManifest, wordsOf } from './names.ts'
import { type Scan, scanWritten } from './scan.ts'
import type { Seen } from './watch.ts'

export interface Survey extends Omit<Scan, 'files'> {
  /** It wrote nothing but dependencies, lock files and a package's metadata. */
  onlyInstalls: boolean
  /** It names a path outside the checkout. */
  looksOutside: boolean
  /** An editable install by setuptools, which imports only the packages that were there at the time. */
  listsPackages: boolean
}

const OUTSIDE_PATH = /(^|[\s='"<])((~|\.\.|\$\{?HOME\}?"?)\/|\/(?!dev\/|usr\/|bin\/)[\w.])/

export async function surveyOutputs(
  root: string,
  { setup, lines, hasPorts }: EnvironmentSpec,
  { read, written: all, removed, readHistory }: Seen,
  sources: Fingerprints,
): Promise<Survey> {
  // What Python compiled from the checkout's own modules could pass for another checkout's.
  const written = all.filter((entry) => !/(^|\/)__pycache__\/$/.test(entry))
  const cached = cachedEntries(root).filter((entry) => !isDownload(entry))
  const { files, ...scan } = await scanWritten(root, [...written, ...cached], sources)
  const virtualenvs = files.filter((file) => file.endsWith('/pyvenv.cfg')).map((file) => path.dirname(file))
  const onlyInstalls = [...written, ...removed].every(
    (entry) => isInstalled(entry) || virtualenvs.some((folder) => isUnder(entry, folder)),
  )
  const words = new Set(wordsOf(asBytes([setup, ...lines].join(' '))))
  const scripts = read.filter((file) => !isManifest(file) && words.has(path.basename(file)))
  const script = [setup, ...lines, ...scripts.map((file) => textOf(root, file))].join('\n')

  function obstacle(): string | null {
    const action = actionElsewhere(script)
    if (action) return `it calls ${action}`
    const readsCode = read.some((file) => !isManifest(file) && !isDescription(file) && !isFoundUnasked(file))
    if (hasPorts && readsCode)
      return 'it reads more than manifests and can reach a service, as a migration would'
    // What git gave it, such as the commit's id, is in no file's fingerprint.
    if (readHistory && !onlyInstalls) return "it builds from git's history"
    const installsPython = /\b(pip3?|poetry|pipenv|pdm) +(install|sync)\b/.test(script)
    if (installsPython && virtualenvs.length === 0 && !/ (--target|-t)\b/.test(script))
      return 'it installs Python packages with no virtualenv in the checkout'
    return written.length === 0 && files.every(isFolder)
      ? 'it writes nothing into the checkout'
      : scan.obstacle
  }

  return {
    ...scan,
    outputs: { ...scan.outputs, removed },
    obstacle: obstacle(),
    onlyInstalls,
    looksOutside: OUTSIDE_PATH.test(script),
    listsPackages: files.some((file) => /\/__editable__\w+_finder\.py$/.test(file)),
  }
}
