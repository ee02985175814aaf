// Reads a commit's files by name, and its log.
import type { LoggedCommit } from '../contract.ts'
import { fields, git, type GitContext } from '../git/git.ts'
import type { Mirror } from './mirror.ts'
import { remembered } from './remembered.ts'
import { readBlobs } from './trees.ts'

const MOST_FILE_BYTES = 1_000_000
const MOST_BYTES = 10_000_000
const COMMITS_READ = 200

/** Git follows a link only inside the commit. */
export async function readFiles(
  context: GitContext,
  commit: string,
  paths: string[],
): Promise<Map<string, string | null>> {
  const question = `files\0${paths.join('\0')}`
  return new Map(await remembered(context, [commit], question, () => readNamed(context, commit, paths)))
}

async function readNamed(
  context: GitContext,
  commit: string,
  paths: string[],
): Promise<Map<string, string | null>> {
  const names = [...new Set(paths)].filter((name) => !/[\r\n]/.test(name))
  if (names.length === 0) return new Map()
  const wanted = names.map((name) => `${commit}:${name}\n`).join('')
  const output = await git(context, ['cat-file', '--batch-check', '--follow-symlinks'], wanted)

  const blobs = new Map<string, string | null>()
  let [at, bytesLeft] = [0, MOST_BYTES]
  for (const name of names) {
    const end = `${output}\n`.indexOf('\n', at)
    const line = output.slice(at, end)
    at = end + 1
    // What went wrong with a link follows on a line of its own, which may hold any character.
    const detail = /^(?:symlink|dangling|loop|notdir) (\d+)$/.exec(line)?.[1]
    if (detail) at += Buffer.from(output.slice(at)).toString('utf8', 0, Number(detail)).length + 1
    const [, id, size] = /^([\da-f]{40}) blob (\d+)$/.exec(line) ?? []
    if (!id) continue
    const fits = Number(size) <= Math.min(MOST_FILE_BYTES, bytesLeft)
    if (fits) bytesLeft -= Number(size)
    blobs.set(name, fits ? id : null)
  }
  const contents = await readBlobs(
    context,
    [...blobs.values()].filter((id) => id !== null),
  )
  return new Map([...blobs].map(([name, id]) => [name, decoded(id ? contents.get(id) : undefined)]))
}

/** As editors and shells save text: with a byte order mark, in UTF-16, or with CRLF. */
function decoded(bytes: Buffer | undefined): string | null {
  if (!bytes) return null
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8'
  const text = new TextDecoder(encoding).decode(bytes)
  return text.includes('\0') ? null : text.replaceAll(/\r\n?/g, '\n')
}

export async function recentCommits(mirror: Mirror, commit: string): Promise<LoggedCommit[]> {
  const format = '--format=%an <%ae>%n%s%n%(trailers:only,unfold)'
  const log = ['log', '--no-merges', `--max-count=${COMMITS_READ}`, '-z', format, commit, '--']
  return fields(await remembered(mirror, [commit], 'log', () => git(mirror, log))).map((entry) => {
    const [author = '', subject = '', ...trailers] = entry.split('\n')
    return { author, subject, trailers: trailers.filter(Boolean) }
  })
}
