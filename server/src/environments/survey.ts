// Finds out whether a copy of what a setup command wrote would do the same in another checkout.
import path from 'node:path'
import { asBytes, isUnder } from '../workspace/git/files.ts'
import { cachedEntries, isDownload } from './cached.ts'
import { isFolder, textOf } from './checkout.ts'
import type { EnvironmentSpec, Fingerprints } from './contract.ts'
import { actionElsewhere, isInstalled, isManifest, wordsOf } from './names.ts'
import { type Scan, scanWritten } from './scan.ts'
import type { Seen } from './watch.ts'

export interface Survey extends Omit<Scan, 'files'> {
  /** It wrote nothing but dependencies, lock files and a package's metadata. */
  onlyInstalls: boolean
  /** It names a path outside the checkout. */
  looksOutside: boolean
}

export async function surveyOutputs(
  root: string,
  { setup, lines }: EnvironmentSpec,
  { read, written: all, removed, ranGit }: Seen,
  sources: Fingerprints,
): Promise<Survey> {
  // What Python compiled from the checkout's own modules could pass for another checkout's.
  const written = all.filter((entry) => !/(^|\/)__pycache__\/$/.test(entry))
  const cached = cachedEntries(root).filter((entry) => !isDownload(entry))
  const { files, outputs, ...found } = await scanWritten(root, [...written, ...cached], sources)
  const virtualenvs = files.filter((file) => file.endsWith('/pyvenv.cfg')).map((file) => path.dirname(file))
  const onlyInstalls = [...written, ...removed].every(
    (entry) => isInstalled(entry) || virtualenvs.some((folder) => isUnder(entry, folder)),
  )
  const survey: Survey = { ...found, outputs: { ...outputs, removed }, onlyInstalls, looksOutside: false }

  const words = new Set(wordsOf(asBytes([setup, ...lines].join(' '))))
  const scripts = read.filter((file) => !isManifest(file) && words.has(path.basename(file)))
  const script = [setup, ...lines, ...scripts.map((file) => textOf(root, file))].join('\n')
  survey.looksOutside = /(^|[\s='"])(~|\.\.|\$HOME)?\/(?!dev\/|usr\/|bin\/)\w/.test(script)
  const installsElsewhere =
    /\b(pip3?|poetry|pipenv|pdm) +(install|sync)\b/.test(script) &&
    !/ (--target|-t)\b/.test(script) &&
    virtualenvs.length === 0
  const action = actionElsewhere(script)
  if (written.length === 0 && files.every(isFolder)) survey.obstacle = 'it writes nothing into the checkout'
  if (installsElsewhere) survey.obstacle = 'it installs Python packages with no virtualenv in the checkout'
  // What git gave it, such as the commit's id, is in no file's fingerprint.
  if (ranGit && !onlyInstalls) survey.obstacle = 'it builds with the help of git'
  return action ? { ...survey, obstacle: `it calls ${action}` } : survey
}
