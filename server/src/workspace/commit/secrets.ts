// Holds back a file that adds a secret to the repository, or content of a file that was copied in from the checkout.
import { createReadStream, type PathLike } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { assignedSecrets, isOwnDotenv, isWord, leaksIn } from '../../guards/leaks.ts'
import { isKeyStore } from '../../guards/settings-secrets.ts'
import { unlessMissing } from '../../system/files.ts'
import { asBytes, asText, blobId, BYTES, onDisk } from '../git/files.ts'
import { git, gitFailure, tryGit } from '../git/git.ts'
import { findObject, LFS, mirrorStore, parsePointer, POINTER_BYTES, userStore } from '../user/lfs.ts'
import { type Candidate, type Draft, holdBack, idOf } from './draft.ts'
import { filesUnder } from './walk.ts'

/** With the overlap, a string small enough for V8 to free at once. Larger ones pile up until a full collection. */
const CHUNK_BYTES = 90_000
/** More than the longest private key, so that no secret is cut in two. */
const OVERLAP = 32_000
/** The scan of a file stops after this many secrets. */
const MOST_FOUND = 5000
const COPIED = { files: 500, leastBytes: 8, settingsBytes: 64_000 }

interface Copied {
  path: string
  size: number
  id: () => Promise<string>
  secrets: string[]
}

export async function holdSecrets(draft: Draft): Promise<void> {
  const { worktree, entries } = draft
  const files = [...draft.files].filter(({ entry }) => entry.isFile())
  if (files.length === 0) return
  const copies = await readCopied(draft)
  const own = worktree.secrets.filter((value) => !isWord(value)).map(asBytes)
  const known = [...own, ...copies.flatMap(({ secrets }) => secrets)]

  for (const file of files) {
    // What a filter stores is what leaves the machine. LFS sends the content itself.
    const isChanged = file.stored !== undefined && file.filter !== LFS
    const source = (isChanged && file.stored) || onDisk(worktree.folder, file.path)
    const found = await scan(file.path, source, known)
    const secrets = [...found.keys()]
    const never = isOwnDotenv(file.path) && !file.before
    const fresh = never || found.size === 0 ? secrets[0] : await firstNew(draft, file, secrets, known)
    if (fresh !== undefined) {
      const copy = copies.find((each) => each.secrets.includes(fresh))
      if (copy) await holdBack(draft, file, { reason: 'copy', detail: copy.path, never })
      else await holdBack(draft, file, { reason: 'secret', detail: `${found.get(fresh)}`, never })
      continue
    }
    for (const copy of copies.filter(({ size }) => !isChanged && size === file.entry.size)) {
      const id = await idOf(draft, file)
      if (id !== (await copy.id()) || entries.some((entry) => entry.id === id)) continue
      await holdBack(draft, file, { reason: 'copy', detail: copy.path })
      break
    }
    if (!isChanged && draft.files.has(file) && isKeyStore(file.path)) {
      const id = await idOf(draft, file)
      if (!entries.some((entry) => entry.id === id)) await holdBack(draft, file, { reason: 'secret' })
    }
  }
}

/** Each secret, with its line. */
async function scan(name: string, file: PathLike, known: string[]): Promise<Map<string, number>> {
  const found = new Map<string, number>()
  const linesIn = (text: string): number => text.split('\n').length - 1
  let [tail, line] = ['', 1]
  for await (const chunk of createReadStream(file, { encoding: BYTES, highWaterMark: CHUNK_BYTES })) {
    // A UTF-16 file has a NUL beside each letter.
    const isWide = /^(.\0){8}|^(\0.){8}/s.test(chunk.slice(2, 18))
    const text: string = tail + (isWide ? chunk.replaceAll('\0', '') : chunk)
    for (const secret of leaksIn(name, text, known, Date.now())) {
      if (found.size >= MOST_FOUND) return found
      if (!found.has(secret)) found.set(secret, line + linesIn(text.slice(0, text.indexOf(secret))))
    }
    tail = text.slice(-OVERLAP)
    if (chunk.length === CHUNK_BYTES) line += linesIn(text.slice(0, -OVERLAP))
  }
  return found
}

/** The first secret that the repository does not hold already, in any file. */
async function firstNew(
  { worktree: { mirror }, record, rules }: Draft,
  { path, before, filter }: Candidate,
  secrets: string[],
  known: string[],
): Promise<string | undefined> {
  const { base, carry } = record.source
  const args = ['grep', '-a', '-o', '-h', '-F', '-f', '-', base, ...(carry ? [carry] : []), '--']
  const result = await tryGit(mirror, args, Buffer.from(`${secrets.join('\n')}\n`, BYTES))
  if (result.code > 1) throw gitFailure(args, result)
  const old = [result.stdout.toString(BYTES)]
  if (before && filter === LFS && Number(await git(mirror, ['cat-file', '-s', before.id])) < POINTER_BYTES) {
    const object = parsePointer(await git(mirror, ['cat-file', 'blob', before.id]))
    const content = object && (await findObject([userStore(rules), mirrorStore(mirror)], object))
    if (content) old.push(...(await scan(path, content, known)).keys())
  }
  const seen = old.join('\n')
  return secrets.find((secret) => !secret.split('\n').every((part) => seen.includes(part)))
}

/** From the user's checkout, since the worker may have moved or changed its own copies. */
async function readCopied({ record, rules }: Draft): Promise<Copied[]> {
  const copies: Copied[] = []
  for (const root of record.copied.map(asBytes)) {
    const isFolder = (await unlessMissing(stat(onDisk(rules.cwd, root))))?.isDirectory()
    for (const name of isFolder ? await filesUnder(rules.cwd, `${root}/`, COPIED.files) : [root]) {
      const file = onDisk(rules.cwd, name)
      const entry = await unlessMissing(stat(file))
      if (!entry?.isFile() || entry.size < COPIED.leastBytes) continue
      const secrets = entry.size > COPIED.settingsBytes ? [] : assignedSecrets(await readFile(file, BYTES))
      copies.push({ path: asText(name), size: entry.size, id: () => blobId(file, entry), secrets })
    }
  }
  return copies
}
