// A worktree's own .git, for the worker alone: the server writes it once and never reads it.
import { cp, mkdir, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { unlessMissing } from './disk.ts'
import { AUTHOR, git, privateVariables } from './git.ts'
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

export async function makeWorkerRepository(
  mirror: Mirror,
  folder: string,
  { base, index, copied }: { base: string; index: string; copied: string[] },
): Promise<void> {
  const place = { cwd: folder, env: privateVariables(mirror.env) }
  await git(place, ['init', '--quiet', '--template=', `--initial-branch=${BRANCH}`])
  const own = (file: string): string => path.join(folder, '.git', file)
  const shared = (file: string): string => path.join(mirror.gitDir, file)
  await mkdir(own('info'))
  await Promise.all([
    writeFile(own('objects/info/alternates'), `${shared('objects')}\n`),
    writeFile(own(`refs/heads/${BRANCH}`), `${base}\n`),
    writeFile(own('config'), CONFIG, { flag: 'a' }),
    // Git compares the index's own time with its entries' to notice an edit made in the same second.
    cp(index, own('index'), { preserveTimestamps: true }),
    cp(shared('info/exclude'), own('info/exclude')),
    cp(shared('info/attributes'), own('info/attributes')),
    unlessMissing(cp(shared('shallow'), own('shallow'))),
  ])
  await writeFile(own('info/exclude'), copied.map((file) => `/${file}\n`).join(''), { flag: 'a' })
}
