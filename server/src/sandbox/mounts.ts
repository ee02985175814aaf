// What a bubblewrap sandbox sees: the machine read-only, less what is hidden, plus what may be written.
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import path from 'node:path'
import type { Layout } from './contract.ts'
import { isWithin, resolved } from './paths.ts'

/** `empty` is read-only. `scratch` is lost when the command ends, and `temp` when the sandbox closes. */
type Kind = 'read' | 'write' | 'link' | 'empty' | 'blank' | 'scratch' | 'temp'
type Mounts = Map<string, Kind>

const MACHINE = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc']

export function mountArguments(layout: Layout): string[] {
  const { env, writable, readable, hidden } = layout
  const tmp = resolved('/tmp')
  // Services keep their sockets in these.
  const mounts: Mounts = new Map([
    [tmp, 'temp'],
    [resolved('/run'), 'empty'],
  ])
  if (entryAt('/var/tmp')?.isDirectory()) mounts.set('/var/tmp', 'scratch')
  showTools(mounts, layout, tmp)
  if (env.HOME) showByEntry(mounts, resolved(env.HOME))
  for (const file of [...hidden, ...listeningSockets()]) hide(mounts, file)
  for (const file of readable) mounts.set(file, 'read')
  for (const file of writable) mounts.set(file, 'write')
  // A mount point cannot be swapped for a link, which would lead the next command's mounts astray.
  for (const file of mounts.keys()) {
    const top = childToward(tmp, file)
    if (top && !mounts.has(top)) mounts.set(top, 'empty')
  }

  const inOrder = [...mounts].toSorted(([a], [b]) => a.length - b.length)
  return [
    ...MACHINE,
    ...inOrder.flatMap(([file, kind]) => argumentsOf(file, kind, layout.temp)),
    ...inOrder.flatMap(([file, kind]) => (kind === 'empty' ? ['--remount-ro', file] : [])),
  ]
}

function argumentsOf(file: string, kind: Kind, temp: string): string[] {
  switch (kind) {
    case 'read':
      return ['--ro-bind-try', file, file]
    case 'write':
      return ['--bind', file, file]
    case 'temp':
      return ['--bind', temp, file]
    case 'link':
      return ['--symlink', readlinkSync(file), file]
    case 'blank':
      return ['--ro-bind', '/dev/null', file]
    case 'empty':
    case 'scratch':
      return ['--tmpfs', file]
  }
}

/** Programs, certificates and even the home folder may lie in a folder that was replaced. */
function showTools(mounts: Mounts, { env }: Layout, tmp: string): void {
  const named = Object.entries(env).flatMap(([name, value]) =>
    /^(PATH|HOME|\w+_(HOME|ROOT)|SSL_CERT_\w+|\w+_CA_(CERTS|BUNDLE))$/.test(name) ? value.split(':') : [],
  )
  for (const file of named.filter((each) => path.isAbsolute(each)).map((each) => path.resolve(each))) {
    const top = childToward(tmp, file)
    if (top && entryAt(top)?.isDirectory()) mounts.set(top, 'read')
    else if (!mounts.has(file) && !isVisible(mounts, file) && entryAt(file)) mounts.set(file, 'read')
  }
}

/** A mount over a file falls away when the file is replaced, as `~/.claude.json` often is. An absent one stays absent. */
function showByEntry(mounts: Mounts, folder: string): void {
  if (folder === '/' || !isVisible(mounts, folder) || !entryAt(folder)?.isDirectory()) return
  mounts.set(folder, 'empty')
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isSocket() || entry.name.startsWith('.claude.json')) continue
    mounts.set(path.join(folder, entry.name), entry.isSymbolicLink() ? 'link' : 'read')
  }
}

function hide(mounts: Mounts, file: string): void {
  const entry = entryAt(file)
  if (!entry) return
  for (const mounted of mounts.keys()) if (isWithin(mounted, file)) mounts.delete(mounted)
  if (isVisible(mounts, file)) mounts.set(file, entry.isDirectory() ? 'empty' : 'blank')
}

function isVisible(mounts: Mounts, file: string): boolean {
  const kind = mounts.get(file)
  return kind ? kind === 'read' : file === '/' || isVisible(mounts, path.dirname(file))
}

/** A read-only mount does not stop a connection to a socket in it. */
function listeningSockets(): string[] {
  const files = readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*/g) ?? []
  return [...new Set(files)].map(resolved).filter((file) => entryAt(file)?.isSocket())
}

function childToward(folder: string, file: string): string | null {
  if (file === folder || !isWithin(file, folder)) return null
  return path.join(folder, path.relative(folder, file).split(path.sep)[0] ?? '')
}

function entryAt(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false })
  } catch {
    // What this user cannot reach needs no hiding.
    return undefined
  }
}
