// The user's branch, remote branches and tags, which builds read their version and their base from. They are listed
// in one file of the mirror, however many there are.
import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import path from 'node:path'
import { z } from 'zod'
import { unlessMissing } from '../../system/files.ts'
import { asBytes, BYTES } from '../git/files.ts'
import { gitBytes } from '../git/git.ts'
import { type Mirror, writeInMirror } from '../mirror/mirror.ts'
import { remoteSettings } from './remote-settings.ts'
import { copyHistory, inFetchOrder, type UserRepository } from './user-repository.ts'
import { gitDirOf } from './git-dir.ts'

/** The latest ones. Each is an argument of one command. */
const MOST_BRANCHES = 2000
/** Tools compare with these by name. Any other local branch is the user's private work. */
const MAIN_BRANCHES = ['main', 'master', 'trunk', 'develop']

/** Names are git's bytes. */
const SeenRefs = z.object({
  /** A hash of all that the rest was made from. */
  source: z.string(),
  /** The commit of the project's branch. */
  tip: z.string(),
  /** In the format of git's `packed-refs`. */
  packed: z.string(),
  /** Each remote's HEAD, with the ref that it names. */
  links: z.record(z.string(), z.string()),
  /** In the format of git's `config`. */
  settings: z.string(),
})
export type SeenRefs = z.infer<typeof SeenRefs>

interface Ref {
  id: string
  type: string
  name: string
  target: string
}

const seenRefsFile = (mirror: Mirror): string => path.join(mirror.gitDir, 'seen-refs.json')

export async function readSeenRefs(mirror: Mirror): Promise<SeenRefs | null> {
  const text = await unlessMissing(readFile(seenRefsFile(mirror), 'utf8'))
  return text === null ? null : SeenRefs.parse(JSON.parse(text))
}

/** The mirror has `tip` already. */
export function adoptRefs(user: UserRepository, mirror: Mirror, tip: string): Promise<void> {
  return inFetchOrder(mirror, async () => {
    const [all, settings, before, isDeeper] = await Promise.all([
      listRefs(user, ['refs/heads', 'refs/remotes', 'refs/tags']),
      remoteSettings(user),
      readSeenRefs(mirror),
      hasDeeperHistory(user, mirror),
    ])
    if (isDeeper) await copyHistory(user, mirror, [tip], '--unshallow')
    const branches = sharedBranches(all, asBytes(user.project.branch))
    const allTags = all.filter(({ name }) => name.startsWith('refs/tags/'))
    const seen = JSON.stringify([tip, branches, allTags, settings, isDeeper])
    const source = createHash('sha256').update(seen).digest('hex')
    if (source === before?.source) return

    const tags = await sharedTags(user, allTags, [tip, ...branches.map(({ id }) => id)])
    const direct = [...branches.filter(({ target }) => !target), ...tags]
    const known = new Set([tip, ...(before?.packed.match(/^\w+/gm) ?? [])])
    await copyHistory(user, mirror, [...new Set(direct.map(({ id }) => id)).difference(known)])
    const packed = direct.map(({ id, name }) => `${id} ${name}\n`).join('')
    const links = Object.fromEntries(branches.flatMap(({ name, target }) => (target ? [[name, target]] : [])))
    await writeInMirror(
      mirror,
      seenRefsFile(mirror),
      JSON.stringify({ source, tip, packed, links, settings }),
    )
  })
}

/** Newest first. */
async function listRefs(user: UserRepository, args: string[]): Promise<Ref[]> {
  const list = [
    'for-each-ref',
    '--sort=-creatordate',
    '--format=%(objectname) %(objecttype) %(refname) %(symref)',
    ...args,
  ]
  const lines = (await gitBytes(user, list)).toString(BYTES).split('\n').filter(Boolean)
  return lines.map((line) => {
    const [id = '', type = '', name = '', target = ''] = line.split(' ')
    return { id, type, name, target }
  })
}

/** Without the project's own branch, and without Echelon's, which may hold discarded work. */
function sharedBranches(refs: Ref[], own: string): Ref[] {
  const shortName = (name: string): string => name.replace(/^refs\/(heads|remotes\/[^/]+)\//, '')
  const remote = refs.filter(
    ({ name }) => name.startsWith('refs/remotes/') && !shortName(name).startsWith('echelon/'),
  )
  const defaults = remote.flatMap(({ target }) => (target ? shortName(target) : []))
  const main = new Set([own, ...MAIN_BRANCHES, ...defaults])
  const local = refs.filter(({ name }) => name.startsWith('refs/heads/') && main.has(shortName(name)))
  return [
    ...local.filter(({ name }) => shortName(name) !== own),
    ...remote.filter(({ name, target }, at) => at < MOST_BRANCHES || target || main.has(shortName(name))),
  ]
}

/** An annotated tag is a release. A plain one outside these commits' history may be a bookmark on private work. */
async function sharedTags(user: UserRepository, tags: Ref[], commits: string[]): Promise<Ref[]> {
  if (tags.every(({ type }) => type === 'tag')) return tags
  const merged = await listRefs(user, [...new Set(commits.map((id) => `--merged=${id}`)), 'refs/tags'])
  const names = new Set(merged.map(({ name }) => name))
  return tags.filter(({ type, name }) => type === 'tag' || names.has(name))
}

/** The mirror was filled from a shallow clone, which has since fetched more. */
async function hasDeeperHistory(user: UserRepository, mirror: Mirror): Promise<boolean> {
  const cutsIn = async (gitDir: string | null): Promise<Set<string>> =>
    new Set(gitDir && (await unlessMissing(readFile(path.join(gitDir, 'shallow'), 'utf8')))?.match(/\w+/g))
  const ours = await cutsIn(mirror.gitDir)
  return ours.size > 0 && !ours.isSubsetOf(await cutsIn(await gitDirOf(user.cwd)))
}
