// Decides what a setup command's result depends on, and whether another checkout would give the same.
import { asBytes, foldersOf } from '../workspace/git/files.ts'
import { textOf } from './checkout.ts'
import type { Environment, Fingerprints, Inputs } from './contract.ts'
import { isDescription, isFoundUnasked, isLock, isManifest, isNamedIn, wordsOf } from './names.ts'
import type { Survey } from './survey.ts'
import type { Seen } from './watch.ts'

/** A command that reads more files than this, beside manifests, builds the project. */
const MOST_SCRIPTS = 5

export function inputsOf(
  root: string,
  setup: string,
  files: Fingerprints,
  seen: Seen,
  survey: Survey,
): Inputs {
  const read = [...new Set([...seen.read, ...survey.copied])]
  const others = read.filter((file) => !isManifest(file) && !isDescription(file))
  const version = survey.isEditable && survey.onlyInstalls ? versionModule(root, others, survey) : null
  const scripts = others.filter((file) => file !== version?.file)
  const declaring = read.filter((file) => isManifest(file) && !isLock(file))
  const texts = [...declaring, ...scripts.slice(0, MOST_SCRIPTS)].map((file) => textOf(root, file))
  const words = new Set([asBytes(setup), ...texts].flatMap(wordsOf))
  const buildsSource = scripts.length > MOST_SCRIPTS || scripts.some((file) => !isNamedIn(words, file))
  const onlyDownloads = survey.onlyInstalls && scripts.length === 0
  const unseen = onlyDownloads && survey.copied.length === 0 ? [] : survey.perhapsCopied
  return {
    files: [...files],
    read: [...new Set([...read, ...unseen])],
    buildsSource,
    // An editable install lists every folder to find the packages, and keeps none of the names.
    listed: onlyDownloads ? [] : seen.listed,
    words: buildsSource ? [] : [...words],
    version,
    listsPackages: survey.listsPackages,
  }
}

function versionModule(root: string, read: string[], { copied }: Survey): Inputs['version'] {
  const [file] = read
  if (read.length !== 1 || !file?.endsWith('.py') || copied.includes(file)) return null
  const lines = versionLines(root, file)
  return /^(__version__|VERSION)\b[^=\n]*= *["']/m.test(lines) ? { file, lines } : null
}

function versionLines(root: string, file: string): string {
  return (textOf(root, file).match(/^.*(__version__|VERSION).*$/gm) ?? []).join('\n')
}

/** Whether the setup command would do in this checkout what it did for the environment. */
export function fits({ inputs, outputs }: Environment, root: string, now: Fingerprints): boolean {
  const then = new Map(inputs.files)
  const read = new Set(inputs.read)
  const { version } = inputs
  const differing = [...new Set([...then.keys(), ...now.keys()])].filter(
    (file) => then.get(file) !== now.get(file),
  )
  const keepsVersion = (file: string): boolean =>
    file === version?.file && versionLines(root, file) === version.lines
  if (differing.some((file) => isManifest(file) || (read.has(file) && !keepsVersion(file)))) return false

  const added = differing.filter((file) => !then.has(file))
  const removed = differing.filter((file) => !now.has(file))
  if (added.length + removed.length === 0) return true
  if (inputs.buildsSource) return false
  if (inputs.listsPackages && addsPackage(added, then)) return false
  const [words, listed] = [new Set(inputs.words), new Set(inputs.listed)]
  const touched = [...(outputs?.written ?? []), ...(outputs?.removed ?? [])]
  const overlaps = (a: string, b: string): boolean => `${a}/`.startsWith(b.replace(/\/?$/, '/'))
  const wouldBeNoticed = (entry: string): boolean =>
    isFoundUnasked(entry) ||
    isNamedIn(words, entry) ||
    listed.has(foldersOf(entry.replace(/\/$/, '')).at(-1) ?? '')
  return (
    ![...newEntries(added, then), ...newEntries(removed, now)].some(wouldBeNoticed) &&
    ![...added, ...removed].some((file) =>
      touched.some((each) => overlaps(file, each) || overlaps(each, file)),
    )
  )
}

/** A Python module in a new folder, outside the packages that were there. */
function addsPackage(added: string[], then: Fingerprints): boolean {
  const modules = added.filter((file) => file.endsWith('.py'))
  return newEntries(modules, then).some(
    (entry) => entry.endsWith('/') && !foldersOf(entry).some((folder) => then.has(`${folder}__init__.py`)),
  )
}

/** The files, and those of their folders that the other checkout lacks. */
function newEntries(files: string[], other: Fingerprints): string[] {
  const known = new Set(files.length > 0 ? [...other.keys()].flatMap(foldersOf) : [])
  return [...files, ...files.flatMap(foldersOf).filter((folder) => !known.has(folder))]
}
