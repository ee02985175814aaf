import { existsSync, lstatSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { resolved } from '../../system/paths.ts'
import { unlessFailing } from '../../system/unless-failing.ts'
import type { CallRequest } from '../contract.ts'
import { readablePath, readAnyText, shownPath } from './bounds.ts'
import { defineTool, type Tool } from './tool.ts'

const SKIPPED = new Set(['.git', 'node_modules', '.venv', '__pycache__'])
const MATCH_CHARACTERS = 200

export function readTool(request: CallRequest, maxChars: number): Tool {
  return defineTool({
    name: 'read',
    description: 'Read a file, from its start or from a line.',
    input: z.object({ path: z.string(), line: z.number().optional(), column: z.number().optional() }),
    action: 'read',
    subject: (input) => shownPath(input.path, request),
    run({ path: name, line = 1, column = 1 }) {
      const first = Math.max(1, Math.floor(line))
      const lines = readAnyText(readablePath(name, request), name, request).split('\n')
      if (first > lines.length) throw new Error(`${name} ends at line ${lines.length}.`)
      const skipped = Math.min(Math.max(0, Math.floor(column) - 1), lines[first - 1]?.length ?? 0)
      const rest = lines
        .slice(first - 1)
        .join('\n')
        .slice(skipped)
        .toWellFormed()
      if (rest.length <= maxChars) return rest || '[empty]'
      const end = rest.lastIndexOf('\n', maxChars)
      // A character of two units is not cut in half.
      const shown = rest.slice(0, end < 0 ? maxChars : end).replace(/\p{Cs}$/u, '')
      const next =
        end < 0 ? `${first}, column ${skipped + shown.length + 1}` : first + shown.split('\n').length
      return `${shown}\n[Cut here. The file has ${lines.length} lines. Read on from line ${next}.]`
    },
  })
}

/** Looks for plain text, because a model's regular expression could run without end. */
export function searchTool(request: CallRequest, maxChars: number): Tool {
  return defineTool({
    name: 'search',
    description:
      'Find lines that contain a text, in all files or under a path. With no text, list the files.',
    input: z.object({ text: z.string().optional(), path: z.string().optional() }),
    action: 'search',
    subject: (input) => input.text || input.path || '.',
    run({ text, path: name = '.' }) {
      const top = readablePath(name, request)
      if (!existsSync(top)) throw new Error(`There is no ${name}. Leave the path out to search all files.`)
      const cwd = resolved(request.cwd)
      let found = ''
      for (const file of filesUnder(top)) {
        const shown = path.relative(cwd, file)
        for (const line of text ? matchesIn(request, file, shown, text) : [shown]) {
          if (found.length + line.length > maxChars) return `${found}[Cut here. Narrow the search.]`
          found += `${line}\n`
        }
      }
      return found || (text ? 'No file contains that text.' : 'There are no files.')
    },
  })
}

/** Follows no links, and gives the files nearest the top first. */
function* filesUnder(top: string): Generator<string> {
  const queue = [top]
  for (const entry of queue) {
    const stats = lstatSync(entry)
    if (stats.isFile()) yield entry
    if (!stats.isDirectory()) continue
    for (const name of readdirSync(entry).toSorted()) {
      if (!SKIPPED.has(name.toLowerCase())) queue.push(path.join(entry, name))
    }
  }
}

function matchesIn(request: CallRequest, file: string, name: string, text: string): string[] {
  // A binary or huge file has no lines.
  const lines = unlessFailing(() => readAnyText(file, name, request).split('\n')) ?? []
  const sought = text.toLowerCase()
  return lines.flatMap((line, index) => {
    const at = line.toLowerCase().indexOf(sought)
    if (at < 0) return []
    const centred = at - Math.max(0, Math.floor((MATCH_CHARACTERS - sought.length) / 2))
    const start = Math.max(0, Math.min(centred, line.length - MATCH_CHARACTERS))
    const column = start > 0 ? `:${start + 1}` : ''
    return `${name}:${index + 1}${column}: ${line.slice(start, start + MATCH_CHARACTERS).toWellFormed()}`
  })
}
