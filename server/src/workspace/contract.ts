import type { HookFile } from '../domain/projects/guidance.ts'
import type { UnseenFile } from '../domain/runs/caution.ts'
import type { FileChange, FilePatch } from '../domain/runs/check.ts'
import type { Variables } from '../domain/environment.ts'
import type { FileNote, HeldFile, Side } from '../domain/runs/file-note.ts'
import type { Project } from '../domain/projects/project.ts'
import type { ChangeBranches } from './changes/contract.ts'
import type { DiffOptions } from './mirror/diff.ts'
import type { Merge } from './mirror/merge.ts'
import type { RemoteBranches } from './remote/contract.ts'
import type { ForkPoints } from './user/fork-points.ts'
import type { Kept } from './user/kept-branches.ts'

export interface WorktreeSource {
  base: string
  /** A commit to merge into the files, leaving markers where it conflicts. */
  carry?: string | null
  /** What is carried is its difference from this commit. Without one, from the history that it shares with `base`. */
  carryFrom?: string | null
  /** Git-ignored paths to copy in from the user's checkout. */
  copy?: string[]
  /** For a worktree that is never committed. It is always made anew, and nothing is kept about it. */
  throwaway?: boolean
}

/** What the worker and the chairman have chosen for a commit. They add to earlier choices in the same worktree. */
export interface Choices {
  /** The ids of held files that the chairman has let in. */
  approved?: string[]
  /** The ids of those that the work goes on without. */
  declined?: string[]
  /** Files of the setup command's that the task needs. */
  include?: string[] | null
  /** Conflicts that the worker settles by taking one side whole. */
  keep?: { path: string; side: Side }[] | null
}

export interface Committed {
  commit: string
  /** Empty when nothing changed. */
  files: FileChange[]
  /** Carried conflicts that the worker has not settled. */
  unresolved: string[]
  held: HeldFile[]
  notes: FileNote[]
}

/** Where a project's repository is on one host. */
export type Site = Pick<Project, 'path' | 'managed'>

export interface Remote {
  url: string
  /** The variables that hold the credentials for it. */
  env: Variables
}

export interface Handover {
  remote: Remote
  /** The user's own repository, if it is on this host. Null makes a stand-in. */
  site: Site | null
  /** The user's branch as it was last seen. Null takes it from the remote. */
  tip: string | null
  /** Others that must be at hand. */
  commits: string[]
}

export interface Pruning {
  /** A text with the id of every commit that must stay. It is asked for only when a round is due. */
  needed: () => Promise<string>
  signal?: AbortSignal
  /** How long a new commit stays unasked, and the least time between rounds. A day by default. */
  ageMs?: number
}

export interface TreeEntry {
  path: string
  /** Git's: 100644 or 100755 for a file, 120000 for a link, 160000 for a submodule. */
  mode: string
  id: string
  size: number
}

export interface LoggedCommit {
  /** `Name <address>` */
  author: string
  subject: string
  trailers: string[]
}

export interface TextFile extends Pick<TreeEntry, 'path' | 'mode'> {
  text: string
}

/**
 * One project's git history, held in a private mirror. Every method is safe to call again after a crash, and
 * at the same time as any other. Worktree names are chosen by code: letters, digits and dashes.
 */
export interface Repository {
  /** The project's own, from the root. Empty when the project is the whole repository. */
  folder: string
  branches: ChangeBranches
  remote: RemoteBranches
  /** A `Problem` when the user's commit `tip` does not have that folder. */
  requireFolder(tip: string): Promise<void>
  /** Readies the mirror for a run that starts from `base`, which stands on the user's commit `tip`. */
  startRun(at: { tip: string; base: string }): Promise<{ empty: boolean }>

  /** Makes a worktree, or leaves it as it is (`fresh: false`) when it was made from the same source. */
  openWorktree(name: string, source: WorktreeSource): Promise<{ path: string; fresh: boolean }>
  /** Notes that the setup command is about to run. True if the worktree is still as it was made. */
  markPreparing(name: string): Promise<boolean>
  /** Notes that it has run, or was cut off. What it alone changed then counts as no change. */
  markPrepared(name: string, how?: { finished: boolean }): Promise<void>
  isPrepared(name: string): Promise<boolean>
  /** It came from a backup, and the setup command has not run in it since. */
  isRestored(name: string): Promise<boolean>
  /** The submodules and LFS content that a worktree lacks, because the user has not got them. */
  missingFrom(name: string): Promise<FileNote[]>
  /** For a fresh worktree in which an approved action will run: gives it the user's remotes, their branch's name and the change's. */
  connectRemotes(name: string, changeBranch?: string | null): Promise<void>
  worktreePath(name: string): string
  listWorktrees(): Promise<string[]>
  /** The worker's files that its latest commit lacks are saved first. */
  removeWorktree(name: string): Promise<void>

  /** Commits the files that may be committed, as one commit on the base, whatever the worker did with git. */
  commitWorktree(name: string, message: string, choices?: Choices): Promise<Committed>

  /** Lands a task's commit on `onto` as one commit: the very same one when `onto` is its parent. */
  land(commit: string, onto: string): Promise<Merge>

  /** Puts a commit on a new branch under `echelon/` in the user's repository. Returns its name, which may differ. */
  keep(branch: string, commit: string): Promise<string>
  /** What `keep` was asked to put on branches whose names start so, and the user has not deleted. */
  listKept(prefix: string): Promise<Kept[]>
  /** Puts a commit where other hosts can fetch it. No branch of the remote moves. */
  share(remote: Remote, host: string, commit: string): Promise<void>

  /** A commit of `base` with these files or folders as they are in `from`. */
  overlay(base: string, from: string, paths: string[]): Promise<string>
  /** One commit of the user's on `parent` that writes these files. `time` is in seconds since 1970. */
  commitTexts(parent: string, files: TextFile[], as: { time: number; message: string }): Promise<string>
  /** Of these paths, those that `commitTexts` must not write, by the user's filters and ignore rules. */
  barredFiles(commit: string, files: string[]): Promise<string[]>
  treeOf(commit: string): Promise<string>
  listTree(commit: string): Promise<TreeEntry[]>
  /** The text of files, by their ids in `listTree`. One that is not UTF-8 text is left out. */
  readTexts(ids: string[]): Promise<Map<string, string>>

  changes(from: string, to: string): Promise<FileChange[]>
  /** A unified diff for each file. */
  diff(from: string, to: string, options?: DiffOptions): Promise<FilePatch[]>
  /** Whether this host has the commit. */
  has(commit: string): Promise<boolean>
  /** Where `commit` leaves the user's branch, which is at `tip`, and that branch's copy on their remote. */
  forkPoints(tip: string, commit: string): Promise<ForkPoints>
  listFiles(commit: string): Promise<string[]>
  /** The text of those that exist, through links inside the commit. Null for one that is too large, or no text. */
  readFiles(commit: string, paths: string[]): Promise<Map<string, string | null>>
  /** Newest first, without merges. */
  recentCommits(commit: string): Promise<LoggedCommit[]>
  /** Whom a change's commits are by, as `Name <address>`. */
  author(): Promise<string>
  /** Of the hooks with these names, those that the user's git would run. */
  installedHooks(names: string[]): Promise<HookFile[]>
  /** What the user's checkout has and `commit` lacks. Of a large ignored folder, only the files in `hints`. */
  unseenFiles(commit: string, hints: string[]): Promise<UnseenFile[]>
  /** Removes from the mirror what is not needed, nor used by a worktree or a branch. */
  prune(pruning: Pruning): Promise<void>
}

/** What is not given stays as it is. */
export interface Relocation {
  path?: string | undefined
  branch?: string | undefined
}

export type Relocated = Required<Pick<Project, 'path' | 'folder' | 'branch'>>

export interface Inspected extends Relocated {
  remote: string | null
}

/** Paths are from the repository's root. */
export interface CommittedFiles {
  /** What lies directly in these folders. */
  list(folders: string[]): Promise<string[]>
  /** Those that exist. One that is too large, or is no text, is null. */
  read(paths: string[]): Promise<Map<string, string | null>>
}

export interface Workspace {
  /** Makes a repository with one empty commit under the data folder. Safe to call again for the same id. */
  create(id: number, name: string): Promise<{ path: string; branch: string }>
  /** Whether a repository is still as `create` made it: no file, no other commit and no other work. */
  isUntouched(project: Project): Promise<boolean>
  /** Deletes such a repository, and what the data folder holds for it. */
  remove(project: Project): Promise<void>
  /** The root and current branch of the repository at a path, or a `Problem` that says what is wrong. */
  inspect(path: string): Promise<Inspected>
  /** The files of the user's branch. */
  committedFiles(at: Relocated): CommittedFiles
  /** Where a project is once it follows another path or branch, or a `Problem` that says why it cannot. */
  relocate(project: Project, wanted: Relocation): Promise<Relocated>
  /** Takes over what other hosts have shared, or throws a `Problem` that says what is missing. */
  receive(project: Project, handover: Handover): Promise<Site>
  open(project: Project): Repository
}
