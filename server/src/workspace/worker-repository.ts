// A worktree's own .git, for the worker alone: the server writes it once and never reads it.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { AUTHOR } from './git.ts'
import type { Mirror } from './mirror.ts'

const BRANCH = 'work'

/** Lets the worker commit on a machine with no git name, or one that signs every commit. */
const CONFIG = `[user]
\tname = ${AUTHOR.name}
\temail = ${AUTHOR.email}
[commit]
\tgpgSign = false
[gc]
\tauto = 0
`

/** Laid out as gitrepository-layout(5) says. These few small writes take less time than starting `git init`. */
export function makeWorkerRepository(
  mirror: Mirror,
  folder: string,
  { base, index, copied }: { base: string; index: string; copied: string[] },
): void {
  const own = (file: string): string => path.join(folder, '.git', file)
  const shared = (file: string): string => path.join(mirror.gitDir, file)
  const textOf = (file: string): string => readFileSync(shared(file), 'utf8')
  const files = {
    HEAD: `ref: refs/heads/${BRANCH}\n`,
    // The mirror's holds what git found out about this file system.
    config: textOf('config').replace('bare = true', 'bare = false') + CONFIG,
    [`refs/heads/${BRANCH}`]: `${base}\n`,
    'objects/info/alternates': `${shared('objects')}\n`,
    'info/exclude': textOf('info/exclude') + copied.map((file) => `/${file}\n`).join(''),
    'info/attributes': textOf('info/attributes'),
    ...(existsSync(shared('shallow')) && { shallow: textOf('shallow') }),
  }
  for (const made of ['info', 'objects/info', 'objects/pack', 'refs/heads', 'refs/tags'])
    mkdirSync(own(made), { recursive: true })
  for (const [file, text] of Object.entries(files)) writeFileSync(own(file), text)
  // Git compares the index's own time with its entries' to notice an edit made in the same second.
  cpSync(index, own('index'), { preserveTimestamps: true })
}
