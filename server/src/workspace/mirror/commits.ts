import { stripVTControlCharacters } from 'node:util'
import type { Variables } from '../../domain/environment.ts'
import { AUTHOR, fields, git, gitSearch, withVariables } from '../git/git.ts'
import { keepReachable, type Mirror } from './mirror.ts'
import { rememberedEach } from './remembered.ts'

export const TRAILER = `Co-authored-by: ${AUTHOR.name} <${AUTHOR.email}>`

interface Person {
  name: string
  email: string
}

export interface Commit {
  tree: string
  parents: string[]
  /** Seconds since 1970. Never read from the clock here, so that the same inputs give the same commit. */
  time: number
  message: string
  /** Echelon, unless they are given. */
  author?: (Person & { time: number }) | undefined
  committer?: Person | undefined
}

export async function readCommits<const Ids extends string[]>(
  mirror: Mirror,
  ids: Ids,
): Promise<{ [Index in keyof Ids]: Commit }> {
  const entries = await rememberedEach(mirror, ids, 'commit', async (unread) => {
    const format = '--format=%T%n%P%n%ct%n%at%n%an%n%ae%n%cn%n%ce%n%B'
    return fields(
      await git(mirror, ['log', '--no-walk=unsorted', '-z', format, '--end-of-options', ...unread, '--']),
    )
  })
  const commits = entries.map((entry) => {
    const [tree = '', parents = '', time, authored, ...rest] = entry.split('\n')
    const person = (at: number): Person => ({ name: rest[at] || AUTHOR.name, email: rest[at + 1] ?? '' })
    return {
      tree,
      parents: parents.split(' ').filter(Boolean),
      time: Number(time),
      message: rest.slice(4).join('\n'),
      author: { ...person(0), time: Number(authored) },
      committer: person(2),
    }
  })
  return commits as { [Index in keyof Ids]: Commit }
}

export function identityVariables({
  time,
  author = { ...AUTHOR, time },
  committer = AUTHOR,
}: Commit): Variables {
  return {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_AUTHOR_DATE: `@${author.time} +0000`,
    GIT_COMMITTER_NAME: committer.name,
    GIT_COMMITTER_EMAIL: committer.email,
    GIT_COMMITTER_DATE: `@${time} +0000`,
  }
}

export async function writeCommit(mirror: Mirror, commit: Commit): Promise<string> {
  const id = await draftCommit(mirror, commit)
  await keepReachable(mirror, id)
  return id
}

/** No ref reaches it yet. */
export function draftCommit(mirror: Mirror, commit: Commit): Promise<string> {
  const { tree, parents, message } = commit
  return git(
    withVariables(mirror, identityVariables(commit)),
    ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])],
    `${stripVTControlCharacters(message)
      .replaceAll(/[^\P{Cc}\n\t]/gu, '')
      .trim()}\n`,
  )
}

/** Empty when the two share no history. */
export async function mergeBases(mirror: Mirror, one: string, other: string): Promise<string[]> {
  if (one === other) return [one]
  return (await gitSearch(mirror, ['merge-base', '--all', one, other])).split('\n').filter(Boolean)
}
