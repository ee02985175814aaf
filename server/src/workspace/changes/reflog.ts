// Where the user's branch has been. A merge that was reset away a moment later shows only here.
import { isDeepStrictEqual } from 'node:util'
import { Problem } from '../../domain/problem.ts'
import { tryGit } from '../git/git.ts'
import type { Mirror } from '../mirror/mirror.ts'
import { fetchIntoMirror, type UserRepository } from '../user/user-repository.ts'

const MOST_ENTRIES = 200

/** One entry can repeat within a second, so a place in the reflog is known by several. */
const MARK_ENTRIES = 3

/** Newest first. Each is a commit and the time at which the branch came to it, in seconds since 1970. */
export async function readReflog(user: UserRepository): Promise<string[]> {
  const list = ['log', '--walk-reflogs', `-${MOST_ENTRIES}`, '--no-show-signature', '--date=unix']
  const { stdout } = await tryGit(user, [
    ...list,
    '--format=%H %gd',
    `refs/heads/${user.project.branch}`,
    '--',
  ])
  return [...stdout.toString().matchAll(/^(\w+) .*@\{(\d+)\}$/gm)].map(([, id, time]) => `${id} ${time}`)
}

export const markOf = (reflog: string[]): string[] => reflog.slice(0, MARK_ENTRIES)

/** The entries newer than the mark. None when the mark is not there, since older entries may hold what only looks like a change. */
export function entriesAfter(reflog: string[], mark: string[]): string[] {
  // A shorter mark was the whole reflog, so nothing older follows it.
  const at = reflog.findIndex((_, index) => isDeepStrictEqual(markOf(reflog.slice(index)), mark))
  return reflog.slice(0, Math.max(at, 0))
}

/** The commits of these entries, apart from any that the user's git has since dropped. */
export async function fetchEntries(
  user: UserRepository,
  mirror: Mirror,
  entries: string[],
): Promise<string[]> {
  const fetched: string[] = []
  for (const commit of new Set(entries.map((entry) => entry.split(' ')[0] ?? ''))) {
    try {
      await fetchIntoMirror(user, mirror, [commit])
      fetched.push(commit)
    } catch (error) {
      if (!(error instanceof Problem)) throw error
    }
  }
  return fetched
}
