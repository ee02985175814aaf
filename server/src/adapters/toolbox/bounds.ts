// The file tools run outside the sandbox, so every path that a model names goes through here.
import { lstatSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { textIn } from '../../domain/company/attachment.ts'
import { isWithin, resolved } from '../../system/paths.ts'
import type { CallRequest } from '../contract.ts'
import { skillsFolder } from '../skills.ts'

const LARGEST_FILE = 2_000_000

export function readablePath(name: string, { cwd, root = cwd, agent, attachments }: CallRequest): string {
  return pathInside(name, cwd, [
    root,
    skillsFolder(agent.folder),
    ...(attachments ? [attachments.folder] : []),
  ])
}

/** As `readText`, but an attachment may be larger, and in UTF-16. */
export function readAnyText(file: string, name: string, { attachments }: CallRequest): string {
  if (!attachments?.files.some((attached) => resolved(attached.path) === file)) return readText(file, name)
  const text = textIn(readFileSync(file))
  if (text === null) throw new Error(`${name} is not text, so this tool cannot read it.`)
  return text
}

export function writablePath(name: string, { cwd, root = cwd, confinement }: CallRequest): string {
  const file = pathInside(name, cwd, [root])
  const kept = (confinement?.readable ?? []).map(resolved).filter((entry) => isWithin(entry, resolved(root)))
  if (kept.some((entry) => isWithin(file, entry))) throw new Error(`${name} may only be read.`)
  // A link that is left after resolving leads to nothing yet, and writing would create its target.
  if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false) {
    throw new Error(`${name} is not a plain file. Name a file.`)
  }
  return file
}

/** `file` has been through one of the above, and `name` is what the model called it. */
export function readText(file: string, name: string): string {
  const stats = lstatSync(file, { throwIfNoEntry: false })
  if (!stats) throw new Error(`There is no file ${name}. Use search to list the files.`)
  if (!stats.isFile()) throw new Error(`${name} is not a plain file. Use search to list a folder.`)
  if (stats.size > LARGEST_FILE) throw new Error(`${name} is too large to open: ${stats.size} bytes.`)
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file))
  } catch (cause) {
    throw new Error(`${name} cannot be read as UTF-8 text.`, { cause })
  }
}

function pathInside(name: string, cwd: string, folders: string[]): string {
  const file = resolved(path.resolve(cwd, name))
  const folder = folders.map(resolved).find((candidate) => isWithin(file, candidate))
  if (!folder || path.relative(folder, file).toLowerCase().split(path.sep).includes('.git')) {
    const example = !folder && path.extname(name) ? path.basename(name) : 'src/app.js'
    throw new Error(
      `${name} is outside the working folder or inside .git. Give a path from that folder, such as "${example}".`,
    )
  }
  return file
}

/** From the working folder, where it is in there. */
export function shownPath(name: string, { cwd }: CallRequest): string {
  return name.startsWith(cwd + path.sep) ? name.slice(cwd.length + 1) : name
}
