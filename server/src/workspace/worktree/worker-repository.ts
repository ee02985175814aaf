// A worktree's own .git, for the worker alone. The server writes it once, and trusts nothing in it after a command has run.
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { DEPENDENCY_PATTERNS } from '../git/excluded.ts'
import { asBytes, BYTES, foldersOf, onDisk } from '../git/files.ts'
import { AUTHOR } from '../git/git.ts'
import type { SeenRefs } from '../user/seen-refs.ts'
import type { Worktree } from './worktree.ts'

/** For a commit other than the user's. Their own branch stays behind, so that `git diff main` shows the work. */
const WORK_BRANCH = 'echelon/work'

/** Among a worktree's records: the commits and tags that it reads from the mirror. */
export const BORROWED = 'borrowed'

/** The rest of the configuration is about the user's remotes. */
export const REMOTES_START = '# Remotes\n'

/**
 * Lets the worker commit on a machine with no git name, or one that signs every commit. Its git converts line
 * endings as the server's does, or restoring a file would change it.
 */
const CONFIG = `[core]
\tautocrlf = false
\teol = lf
\tsafecrlf = false
\tattributesFile = /dev/null
[user]
\tname = ${AUTHOR.name}
\temail = ${AUTHOR.email}
[commit]
\tgpgSign = false
[gc]
\tauto = 0
`

interface Start {
  base: string
  index: string
  /** Ignore rules, as git's bytes. */
  excludes: string
  /** The paths of the submodules that are checked out, by their names. */
  modules: Map<string, string>
  refs: Partial<SeenRefs>
}

/** Laid out as gitrepository-layout(5) says. These few small writes take less time than starting `git init`. */
export function makeWorkerRepository(
  { mirror, user, records }: Worktree,
  folder: string,
  { base, index, excludes, modules, refs }: Start,
): void {
  const own = (file: string): string => path.join(folder, '.git', file)
  const shared = (file: string): string => path.join(mirror.gitDir, file)
  const textOf = (file: string): string => readFileSync(shared(file), 'utf8')
  const { tip, packed = '', links = {}, settings = '' } = refs
  const head = `refs/heads/${base === tip ? user.project.branch : WORK_BRANCH}`
  const files = {
    HEAD: `ref: ${head}\n`,
    // The mirror's holds what git found out about this file system.
    config:
      textOf('config').replace('bare = true', 'bare = false') +
      CONFIG +
      [...modules].map(moduleConfig).join('') +
      REMOTES_START +
      settings,
    'packed-refs': Buffer.from(packed, BYTES),
    ...(tip && { [asBytes(`refs/heads/${user.project.branch}`)]: `${tip}\n` }),
    [asBytes(head)]: `${base}\n`,
    ...Object.fromEntries(
      Object.entries(links).map(([name, to]) => [name, Buffer.from(`ref: ${to}\n`, BYTES)]),
    ),
    'objects/info/alternates': `${shared('objects')}\n`,
    'info/exclude': Buffer.from(`${DEPENDENCY_PATTERNS.join('\n')}\n${excludes}`, BYTES),
    'info/attributes': textOf('info/attributes'),
    ...(existsSync(shared('shallow')) && { shallow: textOf('shallow') }),
  }
  const folders = new Set(['objects/pack', 'refs/tags', ...Object.keys(files).flatMap(foldersOf)])
  for (const made of folders) mkdirSync(onDisk(own(''), made), { recursive: true })
  for (const [file, text] of Object.entries(files)) writeFileSync(onDisk(own(''), file), text)
  appendFileSync(path.join(records, BORROWED), `${base} ${tip ?? ''}\n${packed}`)
  // Git compares the index's own time with its entries' to notice an edit made in the same second.
  cpSync(index, own('index'), { preserveTimestamps: true })
}

/** Whether a worktree holds the user's own commit. Ask only before any command has run there. */
export function isOnUsersBranch(folder: string): boolean {
  return readFileSync(path.join(folder, '.git/HEAD'), 'utf8') !== `ref: refs/heads/${WORK_BRANCH}\n`
}

/** With this, a build's own `git submodule update --init` finds nothing to do. */
function moduleConfig([name, file]: [string, string]): string {
  return `[submodule ${JSON.stringify(name)}]\n\tactive = true\n\turl = ${JSON.stringify(`./${file}`)}\n`
}
