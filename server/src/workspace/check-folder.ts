// The checkout that a batch of checks runs in, and how it is put back to the commit's own files after each.
import { type BigIntStats, lstatSync, readdirSync } from 'node:fs'
import { cp, mkdir, readFile, readlink } from 'node:fs/promises'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Variables } from '../domain/environment.ts'
import { fromRoot, type Project } from '../domain/projects/project.ts'
import type { Home } from '../config/home.ts'
import { unlessFailing } from '../system/unless-failing.ts'
import { asText, foldersOf } from './git/files.ts'
import { readIndex, SUBMODULE } from './git/index-file.ts'
import { modulesOf } from './worktree/checkout.ts'
import { worktreesOf } from './worktree/worktree.ts'
import type { Repository, WorktreeSource } from './contract.ts'
import { CLOCK_STEP_MS, entryAt, removeTree } from '../system/files.ts'
import { fields, git } from './git/git.ts'
import { mirrorOf, viewOf } from './mirror/mirror.ts'

/** A larger file is known by its size and time alone, so any write to it counts as a change. */
const COMPARED_BYTES = 20_000_000

/** A worktree that was just made. It is plain data, because it travels to the runner. */
export interface CheckFolderSpec {
  home: Home
  env: Variables
  project: Project
  name: string
  source: WorktreeSource
}

export interface Rewrite {
  path: string
  /** Null where there is no file. */
  committed: Buffer | null
  written: Buffer | null
}

export interface CheckFolder {
  /** The commit's files that now hold something else. */
  rewrites(): Promise<Rewrite[]>
  /** Takes the files as the commit's own, after their times alone were changed. */
  restamp(): void
  /** What the setup command added stays from here on. */
  keepAdditions(): Promise<void>
  /** Puts these files back, and removes what was added and is not ignored. */
  restore(rewrites: Rewrite[]): Promise<void>
  /** Checks the commit out anew, so that not even an ignored file is left. */
  renew(): Promise<void>
  close(): Promise<void>
}

export async function openCheckFolder(spec: CheckFolderSpec): Promise<CheckFolder> {
  const { home, env, project, name, source } = spec
  // Most batches never need it, and loading it would double the time that a runner takes to start on one.
  const repository = async (): Promise<Repository> =>
    (await import('./repository.ts')).openRepository(home, env, project)
  const mirror = await mirrorOf(home, env, project)
  const folder = path.join(worktreesOf(home, project), name)
  const records = path.join(mirror.gitDir, 'sources', name)
  const index = path.join(records, 'index')
  const levels = [{ folder: '.', index }, ...modulesOf(records)].map((level) => ({
    inside: level.folder,
    view: viewOf(mirror, path.join(folder, level.folder), level.index),
    kept: level.folder === '.' ? (source.copy ?? []).map((file) => patternOf(fromRoot(project, file))) : [],
  }))
  // A check may have put a link in a submodule's place.
  const intactLevels = (): typeof levels =>
    levels.filter(({ inside }) =>
      parentsOf(folder, `${inside}/`).every((each) => statOf(each)?.isDirectory()),
    )
  const files = readIndex(index).flatMap(({ mode, path: file }) =>
    mode === SUBMODULE ? filesUnder(folder, asText(file)) : asText(file),
  )
  const stampOf = (file: string): string => stamp(path.join(folder, file))
  const stampAll = (): Map<string, string> => new Map(files.map((file) => [file, stampOf(file)]))
  let stamps = stampAll()

  // Most checks change no tracked file, so this second checkout is made only once one has.
  const pristineName = `${name}-spare`
  let pristine: Promise<{ path: string }> | undefined
  const original = async (): Promise<string> =>
    (await (pristine ??= repository().then((each) => each.openWorktree(pristineName, source)))).path

  return {
    async rewrites() {
      const found: Rewrite[] = []
      for (const file of files.filter((each) => stamps.get(each) !== stampOf(each))) {
        const [committed, written] = [await contentOf(await original(), file), await contentOf(folder, file)]
        const sameMode = modeOf(await original(), file) === modeOf(folder, file)
        if (!sameMode || !committed || !written?.equals(committed))
          found.push({ path: file, committed, written })
      }
      return found
    },
    restamp() {
      stamps = stampAll()
    },
    async keepAdditions() {
      for (const { view, kept } of intactLevels()) {
        const added = await git(view, ['ls-files', '-z', '--others', '--exclude-standard', '--directory'])
        kept.push(...fields(added).map(patternOf))
      }
    },
    async restore(rewrites) {
      for (const { path: file } of rewrites) await putBack(await original(), folder, file)
      for (const { view, kept } of intactLevels())
        await git(view, ['clean', '-dffq', ...kept.flatMap((pattern) => ['-e', pattern])])
      for (const { path: file } of rewrites) stamps.set(file, stampOf(file))
      if (rewrites.length > 0) await sleep(CLOCK_STEP_MS)
    },
    async renew() {
      const opened = await repository()
      await opened.removeWorktree(name)
      await opened.openWorktree(name, source)
      stamps = stampAll()
      await sleep(CLOCK_STEP_MS)
    },
    close: async () => (pristine ? (await repository()).removeWorktree(pristineName) : undefined),
  }
}

function filesUnder(root: string, folder: string): string[] {
  if (!statOf(path.join(root, folder))?.isDirectory()) return []
  return readdirSync(path.join(root, folder), { withFileTypes: true })
    .filter(({ name }) => name !== '.git')
    .flatMap((entry) =>
      entry.isDirectory() ? filesUnder(root, `${folder}/${entry.name}`) : `${folder}/${entry.name}`,
    )
}

function statOf(file: string): BigIntStats | undefined {
  // It fails if a file stands where its folder was, or the folder is closed.
  return unlessFailing(() => lstatSync(file, { bigint: true, throwIfNoEntry: false }))
}

/** No program can set the time of a file's last change. */
function stamp(file: string): string {
  const stat = statOf(file)
  return stat ? `${stat.ino} ${stat.size} ${stat.ctimeNs}` : ''
}

/** An ignore pattern for exactly this path. */
function patternOf(file: string): string {
  return `/${path.posix.normalize(file).replaceAll(/[\\*?[ ]/g, '\\$&')}`
}

function parentsOf(root: string, file: string): string[] {
  return foldersOf(file).map((folder) => path.join(root, folder.slice(0, -1)))
}

function modeOf(root: string, file: string): number {
  const TYPE_AND_EXECUTABLE = 0o170100
  return Number(statOf(path.join(root, file))?.mode ?? 0) & TYPE_AND_EXECUTABLE
}

/** This runs outside the sandbox, so it follows no link that a check may have left. */
async function contentOf(root: string, file: string): Promise<Buffer | null> {
  if (!parentsOf(root, file).every((parent) => statOf(parent)?.isDirectory())) return null
  const target = path.join(root, file)
  const stat = statOf(target)
  if (stat?.isSymbolicLink()) return readlink(target, 'buffer')
  if (!stat?.isFile()) return null
  return stat.size > COMPARED_BYTES ? Buffer.from(`\0${stamp(target)}`) : readFile(target).catch(() => null)
}

async function putBack(original: string, root: string, file: string): Promise<void> {
  for (const parent of parentsOf(root, file)) {
    if ((await entryAt(parent))?.isDirectory()) continue
    await removeTree(parent)
    await mkdir(parent)
  }
  await removeTree(path.join(root, file))
  await cp(path.join(original, file), path.join(root, file), { verbatimSymlinks: true })
}
