// A project's private bare repository. Nothing here takes one of git's locks, so a crash leaves none to trip on.
import { randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { Variables } from '../../domain/environment.ts'
import type { Project } from '../../domain/projects/project.ts'
import type { Home } from '../../config/home.ts'
import { buildOnce, entryAt, removeOlderThan } from '../../system/files.ts'
import { writeWhole } from '../../system/write-whole.ts'
import { DEPENDENCY_PATTERNS } from '../git/excluded.ts'
import { git, type GitContext, privateVariables, withVariables } from '../git/git.ts'

export interface Mirror extends GitContext {
  gitDir: string
}

const AS_WRITTEN = '-filter -ident -working-tree-encoding'

const SCRATCH_LIFE_MS = 24 * 60 * 60_000

export const mirrorFolder = (home: Home, { id }: Project): string => path.resolve(home.mirrors, `${id}.git`)

export async function mirrorOf(home: Home, env: Variables, project: Project): Promise<Mirror> {
  const gitDir = mirrorFolder(home, project)
  const hidden = privateVariables(env)
  await buildOnce(gitDir, async (draft) => {
    await git({ cwd: draft, env: hidden }, ['init', '--quiet', '--bare', '--template='])
    for (const folder of ['info', 'scratch', 'sources', 'refs/kept']) {
      await mkdir(path.join(draft, folder), { recursive: true })
    }
    await writeFile(path.join(draft, 'info/exclude'), `${DEPENDENCY_PATTERNS.join('\n')}\n`)
    // Outranks any .gitattributes: files are stored as they are written, apart from line endings.
    await writeFile(path.join(draft, 'info/attributes'), `* ${AS_WRITTEN}\n`)
  })
  return { gitDir, cwd: gitDir, env: { ...hidden, GIT_DIR: gitDir } }
}

/** False on a file system where every file looks executable, or none. */
export function keepsModes({ gitDir }: Mirror): boolean {
  return !readFileSync(path.join(gitDir, 'config'), 'utf8').includes('filemode = false')
}

/** The mirror's view of a folder, through an index of the caller's own. The folder's .git plays no part. */
export function viewOf(mirror: Mirror, folder: string, index: string): GitContext {
  return { ...withVariables(mirror, { GIT_WORK_TREE: folder, GIT_INDEX_FILE: index }), cwd: folder }
}

/** The same view with no conversion of line endings, whatever a .gitattributes says. Its git folder has no refs. */
export async function unconverted(mirror: Mirror, view: GitContext): Promise<GitContext> {
  const own = (file: string): string => path.join(mirror.gitDir, file)
  await buildOnce(own('unconverted'), async (draft) => {
    for (const folder of ['info', 'refs']) await mkdir(path.join(draft, folder))
    for (const file of ['HEAD', 'config']) await copyFile(own(file), path.join(draft, file))
    await writeFile(path.join(draft, 'info/attributes'), `* -text ${AS_WRITTEN}\n`)
  })
  const shared = { GIT_OBJECT_DIRECTORY: own('objects'), GIT_SHALLOW_FILE: own('shallow') }
  return withVariables(view, { GIT_DIR: own('unconverted'), ...shared })
}

/** Makes every view ignore what the user's git does outside any .gitignore. The rules are git's bytes. */
export async function adoptExcludes(mirror: Mirror, excludes: string): Promise<void> {
  const file = path.join(mirror.gitDir, 'info/exclude')
  const rules = Buffer.from(`${DEPENDENCY_PATTERNS.join('\n')}\n${excludes}`, 'latin1')
  if (!rules.equals(await readFile(file))) await writeInMirror(mirror, file, rules)
}

/** A name for a file or folder that is deleted after the work. Nothing is there yet. */
export async function withDraft<T>(mirror: Mirror, work: (draft: string) => Promise<T>): Promise<T> {
  const draft = path.join(mirror.gitDir, 'scratch', randomUUID())
  try {
    return await work(draft)
  } finally {
    // It holds only the few files that differ, so this takes less time than starting `rm`.
    rmSync(draft, { recursive: true, force: true })
  }
}

export function withScratch<T>(mirror: Mirror, work: (folder: string) => Promise<T>): Promise<T> {
  return withDraft(mirror, (folder) => {
    mkdirSync(folder)
    return work(folder)
  })
}

/** Clears what killed servers left. */
export async function sweepScratch(mirror: Mirror): Promise<void> {
  await removeOlderThan(path.join(mirror.gitDir, 'scratch'), SCRATCH_LIFE_MS)
}

/** The draft lies in `scratch`, because git would take one under `refs` for a ref. */
export async function writeInMirror(mirror: Mirror, file: string, content: string | Buffer): Promise<void> {
  mkdirSync(path.dirname(file), { recursive: true })
  await writeWhole(file, content, { draft: path.join(mirror.gitDir, 'scratch', randomUUID()) })
}

/** A kept commit is in the mirror with all of its history. */
export async function isKept(mirror: Mirror, commit: string): Promise<boolean> {
  return (await entryAt(keptRef(mirror, commit))) !== null
}

/** The ref is named after its value, so writers cannot disagree and it needs no lock. */
export async function keepReachable(mirror: Mirror, commit: string): Promise<void> {
  await writeInMirror(mirror, keptRef(mirror, commit), `${commit}\n`)
}

function keptRef(mirror: Mirror, commit: string): string {
  return path.join(mirror.gitDir, 'refs/kept', commit)
}
