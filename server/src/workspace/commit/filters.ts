// Stores a file as the user's git would. A filter's command comes from the user's configuration and runs in
// their checkout, so a worker can choose neither it nor a script that it calls.
import { randomUUID } from 'node:crypto'
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { asText, BYTES, onDisk } from '../git/files.ts'
import { gitBytes, tryGit, withVariables } from '../git/git.ts'
import { LFS, objectOf, parsePointer, POINTER_BYTES, pointerText } from '../user/lfs.ts'
import { viewOf } from '../mirror/mirror.ts'
import { indexFile } from '../worktree/source-record.ts'
import { filtersOf, rulesOn, type UserRules } from '../user/user-rules.ts'
import { type Candidate, type Draft, holdBack, idOf, note } from './draft.ts'

const TIMEOUT_MS = 60_000

const ENCRYPTS = /crypt|cipher|secret|vault|sops|seal|gpg|(^|[^a-z])age/i
/** Filters that only tidy a file, so it may be committed where they are not configured. */
const OPTIONAL = /strip|^nb|ipynb|jupyter|notebook|format|indent|tab|space|keyword|rcs/i

/** Finds each file's filter, and holds back those that cannot go through it. */
export async function assignFilters(draft: Draft): Promise<void> {
  const { worktree, rules, entries, gone } = draft
  const files = [...draft.files].filter(({ entry }) => entry.isFile())
  const names = [...files.map((file) => file.path), ...gone]
  const hasAttributes = [...entries, ...files].some((file) => file.path.endsWith('.gitattributes'))
  const hasFilters = [...rules.config.keys()].some((key) => /^filter\.(?!lfs\.)/.test(key))
  if (!hasAttributes && !hasFilters && !rules.namesFilters) return

  const view = rulesOn(rules, viewOf(worktree.mirror, worktree.folder, indexFile(worktree)))
  // The user's checkout counts as well, or one task could drop a rule and the next add the file.
  const [now, atBase, atHome] = await Promise.all([
    filtersOf(view, names),
    filtersOf(view, names, { cached: true }),
    filtersOf(rules, names),
  ])
  for (const file of files) {
    const filter = now.get(file.path)
    const earlier = [atBase.get(file.path), atHome.get(file.path)]
    const dropped = earlier.find((name) => name && name !== filter && name !== LFS)
    const wasStored = async (): Promise<boolean> => {
      const id = await idOf(draft, file)
      const moved = (from: string): boolean => gone.has(from) && atBase.get(from) === filter
      return entries.some((entry) => entry.id === id && (entry.path === file.path || moved(entry.path)))
    }
    if (dropped) {
      await holdBack(draft, file, {
        reason: 'filter_removed',
        detail: dropped,
        never: ENCRYPTS.test(dropped),
      })
    } else if (!filter || (filter !== LFS && (await wasStored()))) {
      continue
    } else if (isConfigured(rules, filter) || (filter === LFS && hasLfs(earlier, rules))) {
      file.filter = filter
    } else if (
      ENCRYPTS.test(filter) ||
      filter === LFS ||
      (earlier.includes(filter) && !OPTIONAL.test(filter))
    ) {
      await holdBack(draft, file, { reason: 'filter_missing', detail: filter, never: ENCRYPTS.test(filter) })
    }
  }
}

/** Gives each filtered file its stored form, outside the mirror's objects. */
export async function applyFilters(draft: Draft): Promise<void> {
  const { worktree, scratch } = draft
  for (const file of draft.files) {
    const { filter, entry, before } = file
    if (!filter) continue
    const source = onDisk(worktree.folder, file.path)
    const stored = path.join(scratch, randomUUID())
    if (filter === LFS) {
      const isPointer = entry.size < POINTER_BYTES && parsePointer(await readFile(source, BYTES))
      if (isPointer || entry.size === 0) continue
      await writeFile(stored, pointerText(await objectOf(source, entry.size)))
      file.stored = stored
      continue
    }
    const cleaned = await clean(draft, file, source)
    if (cleaned === null) {
      await holdBack(draft, file, { reason: 'filter_failed', detail: filter, never: true })
      continue
    }
    await writeFile(stored, cleaned)
    file.stored = stored
    if (before && !(await wasReadable(draft, file, before.id)))
      await holdBack(draft, file, { reason: 'unreadable', detail: filter })
    if (draft.files.has(file) && !cleaned.equals(await readFile(source)))
      note(draft, file.path, 'filtered', filter)
  }
}

function isConfigured({ config }: UserRules, filter: string): boolean {
  return ['clean', 'process'].some((key) => config.get(`filter.${filter}.${key}`))
}

/** A pointer needs no program to write, but a user without LFS could not get its content back. */
function hasLfs(earlier: (string | undefined)[], { config }: UserRules): boolean {
  return earlier.includes(LFS) || config.has('lfs.repositoryformatversion')
}

/** The worker saw the stored form. That is a fit start for an edit only if the filter leaves it as it is. */
async function wasReadable(draft: Draft, file: Candidate, id: string): Promise<boolean> {
  if (ENCRYPTS.test(file.filter ?? '')) return false
  const old = await gitBytes(draft.worktree.mirror, ['cat-file', 'blob', id])
  const copy = path.join(draft.scratch, randomUUID())
  await writeFile(copy, old)
  return (await clean(draft, file, copy))?.equals(old) ?? false
}

/** Null when the filter fails. Nothing is written to the user's objects. */
async function clean(
  { rules, scratch }: Draft,
  { path: file, filter }: Candidate,
  source: Buffer | string,
): Promise<Buffer | null> {
  const folder = path.join(scratch, randomUUID())
  const at = (name: string): string => path.join(folder, name)
  await mkdir(at('objects'), { recursive: true })
  await symlink(source, at('input'))
  // The user's checkout may not have the rule yet. Any rule that it has outranks this one.
  await writeFile(at('attributes'), `* filter=${filter}\n`, BYTES)
  const settings = ['-c', `core.attributesFile=${at('attributes')}`, '-c', `filter.${filter}.required=true`]
  if ((await filtersOf(rules, [file], { settings })).get(file) !== filter) return null
  if (Buffer.from(asText(file)).toString(BYTES) !== file) return null

  const objects = {
    GIT_OBJECT_DIRECTORY: at('objects'),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: `${rules.gitDir}/objects`,
  }
  const context = { ...withVariables(rules, objects), timeoutMs: TIMEOUT_MS }
  const args = [...settings, 'hash-object', '-w', `--path=${asText(file)}`, at('input')]
  const result = await tryGit(context, args).catch(() => null)
  return result?.code === 0 ? gitBytes(context, ['cat-file', 'blob', result.stdout.toString().trim()]) : null
}
