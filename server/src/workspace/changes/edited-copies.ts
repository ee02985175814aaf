// Recognises a change that the user edited while merging it, by its author's time or by the source that its message names.
import type { ChangeRow } from '../../domain/projects/change.ts'
import { type Commit, readCommits } from '../mirror/commits.ts'
import type { Mirror } from '../mirror/mirror.ts'
import { cached, listCommits } from './history.ts'

/** As many ids as fit on any command line. */
const MOST_READ = 500

/** The lines that `git merge --squash` and `git cherry-pick -x` write. */
const SOURCE = /^(?:commit |\(cherry picked from commit )([0-9a-f]{40,64})\)?$/gm

/** A cherry-pick, a rebase or an amend may alter all that a commit holds, but keeps who wrote it, and when. */
function markOf({ author, message }: Commit): string {
  return `${author?.email} ${author?.time} ${message.split('\n', 1)[0]}`
}

/** The marks of these commits, and the ids of those that they say they were made from. */
export async function tracesIn(mirror: Mirror, commits: string[]): Promise<Set<string>> {
  const read = commits.length > 0 ? await readCommits(mirror, commits.slice(0, MOST_READ)) : []
  return new Set(
    read.flatMap((commit) => [markOf(commit), ...commit.message.matchAll(SOURCE).map(([, id]) => id ?? '')]),
  )
}

/** Whether every commit of the change has left a trace. `offered` are other commits that it has ended in. */
export async function wasCopied(
  mirror: Mirror,
  { start, commit, base, head }: ChangeRow,
  traces: Set<string>,
  offered: string[] = [],
): Promise<boolean> {
  const [from, to] = start === commit ? [base, head] : [start, commit]
  const own = await cached(mirror, ['marks', from, to], async () => {
    const ids = await listCommits(mirror, [to], [from], ['--no-merges'])
    const read = ids.length > 0 ? await readCommits(mirror, ids) : []
    return read.map((each, index) => [ids[index] ?? '', markOf(each)])
  })
  if (own.length === 1 && offered.some((id) => traces.has(id))) return true
  return own.length > 0 && own.every((names) => names.some((name) => traces.has(name)))
}
