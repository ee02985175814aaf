import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Agent } from '../domain/agent.ts'
import { messageOf, Problem } from '../domain/problem.ts'
import { parseAgentFile } from './agent-file.ts'

const PRESETS = join(import.meta.dirname, '../../../agents')

/** One agent for each folder under `root`, in order of id. */
export function loadAgents(root: string = PRESETS): Agent[] {
  const charter = readText(fileIn(root, 'CHARTER.md'))
  const agents = foldersIn(root).map((name) => loadAgent(join(root, name), charter))
  for (const [id, twins] of Map.groupBy(agents, (agent) => agent.id)) {
    if (twins.length === 1) continue
    throw new Problem(`${twins.map(({ folder }) => folder).join(' and ')} share the id "${id}". Rename one.`)
  }
  return agents
}

function loadAgent(folder: string, charter: string): Agent {
  const path = fileIn(folder, 'CLAUDE.md')
  const { body, ...member } = parseAgentFile(readText(path), path)
  return {
    id: basename(folder).toLowerCase(),
    writes: 'code',
    ...member,
    instructions: `${charter}\n\n${body}`.trim(),
    folder,
    skills: foldersIn(join(folder, '.claude', 'skills')),
  }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : []
}

function foldersIn(parent: string): string[] {
  return namesIn(parent)
    .filter((name) => !name.startsWith('.'))
    .filter((name) => statSync(join(parent, name), { throwIfNoEntry: false })?.isDirectory())
    .toSorted((a, b) => a.localeCompare(b, 'en'))
}

/** Ignores letter case, so that a folder made on macOS reads the same on Linux. */
function fileIn(folder: string, name: string): string {
  return join(folder, namesIn(folder).find((entry) => entry.toLowerCase() === name.toLowerCase()) ?? name)
}

function readText(path: string): string {
  try {
    // Trimming also drops a byte order mark.
    return readFileSync(path, 'utf8').replaceAll(/\r\n?/g, '\n').trim()
  } catch (error) {
    throw new Problem(`Cannot read ${path} (${messageOf(error)}). Create it, or make it readable.`, {
      cause: error,
    })
  }
}
