// Turns a run's work into the commits that the user gets: one for each task, in their name, with no merge.
import { isDeepStrictEqual } from 'node:util'
import type { Merge } from '../mirror/merge.ts'
import { AUTHOR } from '../git/git.ts'
import { type Commit, draftCommit, readCommits, TRAILER } from '../mirror/commits.ts'
import { isKept, keepReachable, type Mirror } from '../mirror/mirror.ts'
import { overlay } from '../mirror/trees.ts'
import type { UserRules } from '../user/user-rules.ts'
import type { Range, Work } from './contract.ts'
import { pathsBetween } from './history.ts'
import type { Repositories } from './look.ts'
import { applyRange, commitsIn } from './replay.ts'

const MOST_SECONDS_AHEAD = 3600

interface Draft extends Pick<Commit, 'message' | 'author' | 'committer'> {
  /** What it did before any repair, if that is known. */
  range: Range | null
}

/** The user, where their git has a name and an address. */
export function signatureOf({ config }: UserRules, time: number): Pick<Commit, 'author' | 'committer'> {
  const person = (role: string): typeof AUTHOR => {
    const [name, email] = ['name', 'email'].map((key) =>
      (config.get(`${role}.${key}`) ?? config.get(`user.${key}`))?.trim(),
    )
    return name && email ? { name, email } : AUTHOR
  }
  return { author: { ...person('author'), time }, committer: person('committer') }
}

export function withTrailer(message: string): string {
  const text = message.trim()
  if (text.includes(TRAILER)) return text
  const last = text.split('\n\n').slice(1).at(-1)
  const endsInTrailers = last?.split('\n').every((line) => /^[\w-]+: ./.test(line))
  return `${text}${endsInTrailers ? '\n' : '\n\n'}${TRAILER}`
}

/** A repair or a revision goes into the last commit that touched the same file, and otherwise into the last of all. */
export async function shape(repositories: Repositories, work: Work, onto: string): Promise<Merge> {
  const { mirror } = repositories
  const whole = await applyRange(mirror, work, onto)
  if (!whole.ok) return whole
  const [parent] = await readCommits(mirror, [onto])
  // A copy of a commit is known by its author's time, so no two changes share one.
  const time = Math.min(Math.max(work.time, parent.time + 1), work.time + MOST_SECONDS_AHEAD)
  const drafts = await draftsOf(repositories, { ...work, time })
  const asLanded = await treesAsLanded(mirror, drafts, parent.tree, whole.tree)
  const lastToTouch = new Map<string, Draft>()
  for (const draft of drafts.length > 1 && !asLanded ? drafts : [])
    for (const file of draft.range ? await pathsBetween(mirror, draft.range.base, draft.range.head) : [])
      lastToTouch.set(file, draft)

  const written: string[] = []
  let [commit, before] = [onto, parent.tree]
  for (const [at, draft] of drafts.entries()) {
    const { range, ...about } = draft
    let tree = asLanded?.[at] ?? whole.tree
    if (!asLanded && draft !== drafts.at(-1)) {
      const applied = range && (await applyRange(mirror, range, commit))
      const first = applied?.ok ? applied.tree : before
      const later = await pathsBetween(mirror, first, whole.tree)
      const repaired = later.filter((file) => lastToTouch.get(file) === draft)
      tree = repaired.length > 0 ? await overlay(mirror, first, whole.tree, repaired) : first
    }
    if (tree !== before) {
      commit = await draftCommit(mirror, { ...about, tree, parents: [commit], time })
      written.push(commit)
    }
    before = tree
  }
  // Together, since each waits for the disk.
  await Promise.all(written.map((each) => keepReachable(mirror, each)))
  return { ok: true, commit }
}

/** Each draft's own tree, where they lead from `start` to `end` with nothing between them. Nothing needs merging then. */
async function treesAsLanded(
  mirror: Mirror,
  drafts: Draft[],
  start: string,
  end: string,
): Promise<string[] | null> {
  const ranges = drafts.flatMap(({ range }) => range ?? [])
  if (ranges.length < drafts.length) return null
  const treesOf = async (commits: string[]): Promise<string[]> =>
    (await readCommits(mirror, commits)).map(({ tree }) => tree)
  const [bases, heads] = [
    await treesOf(ranges.map(({ base }) => base)),
    await treesOf(ranges.map(({ head }) => head)),
  ]
  return isDeepStrictEqual([...bases, end], [start, ...heads]) ? heads : null
}

async function draftsOf({ mirror, rules }: Repositories, work: Work): Promise<Draft[]> {
  const signature = signatureOf(await rules(), work.time)
  const earlier = work.earlier ? ((await commitsIn(mirror, work.earlier)) ?? [work.earlier.head]) : []
  const drafts: Draft[] = []
  for (const commit of earlier) {
    const [{ message, author, committer }] = await readCommits(mirror, [commit])
    const worded = earlier.length === 1 && work.reworded ? withTrailer(work.reworded) : message
    drafts.push({ message: worded, author, committer, range: (await rangesOf(mirror, [commit]))[0] ?? null })
  }
  const ranges = await rangesOf(
    mirror,
    work.parts.map(({ commit }) => commit),
  )
  return [
    ...drafts,
    ...work.parts.map(({ message }, at) => ({
      ...signature,
      message: withTrailer(message),
      range: ranges[at] ?? null,
    })),
  ]
}

/** A host that took the run over may not have a commit. */
async function rangesOf(mirror: Mirror, heads: (string | null)[]): Promise<(Range | null)[]> {
  const kept: string[] = []
  for (const head of heads) if (head && (await isKept(mirror, head))) kept.push(head)
  const commits = await readCommits(mirror, kept)
  return heads.map((head) => {
    const base = head && commits[kept.indexOf(head)]?.parents[0]
    return base ? { base, head } : null
  })
}
