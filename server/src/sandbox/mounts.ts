// Builds a view out of bubblewrap's mounts, on an empty root.
import { readFileSync, readlinkSync } from 'node:fs'
import path from 'node:path'
import type { Layout } from './contract.ts'
import { entryAtSync, filesIn, isWithin, namesInSync, resolved } from '../system/paths.ts'
import { rulesOf } from './view.ts'

/** `empty` is read-only, and `scratch` is lost when the command ends. `from` is the source, or a link's text. */
interface Mount {
  kind: 'read' | 'write' | 'copy' | 'link' | 'empty' | 'scratch'
  from: string
}
type Mounts = Map<string, Mount>

const OWN = ['--dev', '/dev', '--proc', '/proc']
const EMPTY: Mount = { kind: 'empty', from: '' }

export function mountArguments({ env, cwd, fixed, view, folder, temp, copies }: Layout): string[] {
  const tmp = resolved('/tmp')
  const mounts: Mounts = new Map([
    [tmp, { kind: 'write', from: temp }],
    ['/var/tmp', { kind: 'scratch', from: '' }],
    ['/run', EMPTY],
  ])
  if (!mounts.has(view.home) && view.home !== '/' && entryAtSync(view.home)) mounts.set(view.home, EMPTY)
  if (view.access.get(view.home) === 'read') showByEntry(mounts, view.home)
  for (const [file, kind] of rulesOf(view.access).filter(([file]) => file !== view.home)) {
    if (kind === 'hidden') hide(mounts, file)
    else mounts.set(file, { kind, from: file })
  }
  const others = listeningSockets().filter((socket) => !isWithin(socket, folder))
  for (const socket of others) if (above(mounts, socket)?.kind === 'read') hide(mounts, socket)
  for (const link of view.links) {
    // One in /tmp itself would outlast the command, and could be changed by it.
    if (!isShown(mounts, link) && path.dirname(link) !== tmp) addLink(mounts, link)
  }
  for (const { original, file } of copies)
    mounts.set(isShown(mounts, original) ? resolved(original) : original, { kind: 'copy', from: file })
  if (env.ECHELON_CHECKOUT) standIn(mounts, resolved(env.ECHELON_CHECKOUT), cwd)
  // A mount point cannot be swapped for a link, which would lead the next command's mounts astray.
  for (const file of mounts.keys()) {
    const top = childToward(tmp, file)
    if (top && !mounts.has(top)) mounts.set(top, EMPTY)
  }

  const inOrder = [...mounts].toSorted(([a], [b]) => a.length - b.length)
  // A mount point cannot be renamed even when it is covered. Covered, it lets files be renamed across it.
  const pins = fixed.length > 0 ? [...fixed, cwd].flatMap((file) => ['--bind', file, file]) : []
  const readOnly = inOrder.flatMap(([file, { kind }]) => (kind === 'empty' ? [file] : []))
  return [
    ...OWN,
    ...inOrder.flatMap(([file, mount]) => [...argumentsOf(file, mount), ...(file === cwd ? pins : [])]),
    ...[...readOnly, '/'].flatMap((file) => ['--remount-ro', file]),
  ]
}

function argumentsOf(file: string, { kind, from }: Mount): string[] {
  if (kind === 'empty' || kind === 'scratch') return ['--tmpfs', file]
  return [{ read: '--ro-bind-try', copy: '--ro-bind', write: '--bind', link: '--symlink' }[kind], from, file]
}

/**
 * Makes the path of the user's checkout lead to the worktree, so that whatever was installed from there runs the
 * command's own code. Links do it, because a toolchain that stays on top then needs no mount point in the worktree.
 */
function standIn(mounts: Mounts, folder: string, own: string): void {
  if (isWithin(folder, own)) return
  const inside = (): string[] =>
    [...mounts.keys()].filter((file) => file !== folder && isWithin(file, folder))
  const kind = mounts.get(folder)?.kind
  if (kind && kind !== 'empty') {
    const isOwn = entryAtSync(own)?.isFile() || namesInSync(own).length > 0
    if (!isOwn) return
    for (const file of inside()) mounts.delete(file)
  }
  const toward = inside().flatMap((file) => childToward(folder, file) ?? [])
  const parent = above(mounts, folder)
  const isInTmp = path.dirname(folder) === resolved('/tmp')
  if (toward.length === 0 && parent?.kind !== 'read' && !isInTmp) {
    mounts.set(folder, { kind: 'link', from: own })
    return
  }
  mounts.set(folder, EMPTY)
  // The checkout's names count too, since the command may make what is ignored there, such as `dist`.
  const names = [...namesInSync(folder), ...(resolved(own) === own ? namesInSync(own) : [])]
  for (const name of new Set([...names, ...toward.map((file) => path.basename(file))])) {
    const [child, target] = [path.join(folder, name), path.join(own, name)]
    if (toward.includes(child)) standIn(mounts, child, target)
    else mounts.set(child, { kind: 'link', from: target })
  }
}

/** A mount over a file falls away when the file is replaced, as `~/.claude.json` often is. An absent one stays absent. */
function showByEntry(mounts: Mounts, folder: string): void {
  for (const file of filesIn(folder)) {
    const entry = entryAtSync(file)
    if (!entry || entry.isSocket() || path.basename(file).startsWith('.claude.json')) continue
    if (entry.isSymbolicLink()) addLink(mounts, file)
    else mounts.set(file, { kind: 'read', from: file })
  }
}

function hide(mounts: Mounts, file: string): void {
  const entry = entryAtSync(file)
  mounts.delete(file)
  if (entry && isShown(mounts, file))
    mounts.set(file, entry.isDirectory() ? EMPTY : { kind: 'copy', from: '/dev/null' })
}

function addLink(mounts: Mounts, link: string): void {
  if (entryAtSync(link)?.isSymbolicLink()) mounts.set(link, { kind: 'link', from: readlinkSync(link) })
}

function above(mounts: Mounts, file: string): Mount | undefined {
  return file === '/' ? undefined : (mounts.get(path.dirname(file)) ?? above(mounts, path.dirname(file)))
}

/** Whether the machine's own folder lies around it, or a link to one. */
function isShown(mounts: Mounts, file: string): boolean {
  const around = above(mounts, file)
  return around?.kind === 'link' || (!!around?.from && isWithin(file, around.from) && around.kind !== 'copy')
}

/** A read-only mount does not stop a connection to a socket in it. */
function listeningSockets(): string[] {
  const files = readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*/g) ?? []
  return [...new Set(files)].map(resolved).filter((file) => entryAtSync(file)?.isSocket())
}

function childToward(folder: string, file: string): string | null {
  if (file === folder || !isWithin(file, folder)) return null
  return path.join(folder, path.relative(folder, file).split(path.sep)[0] ?? '')
}
