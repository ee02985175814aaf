// The agents that ship with Echelon, and how a version becomes an agent that can be called.
import { hash } from 'node:crypto'
import { join } from 'node:path'
import type { Version } from '../domain/agents/agent-rows.ts'
import type { Agent } from '../domain/agents/agent.ts'
import { nearest } from '../domain/names.ts'
import { Problem } from '../domain/problem.ts'
import { PRESETS } from '../system/installation.ts'
import { profileOf } from '../domain/agents/agent-file.ts'
import { checkFiles, checkId, CLAUDE_MD, fold, sameFiles, skillsOf } from '../domain/agents/files.ts'
import { claudeFileIn, foldersIn, readFolder, readText } from './folder.ts'
import { splitFrontMatter } from '../domain/agents/front-matter.ts'

export function readCharter(root: string): string {
  return splitFrontMatter(readText(join(root, 'CHARTER.md'))).body.trim()
}

/** Of agents/CHARTER.md as it ships. */
const CHARTER_DIGEST = '56c7f00c48c571d4dcaf642dc80d8cee56ee7f4c'

export function isEditedCharter(charter: string): boolean {
  return hash('sha1', charter.replaceAll(/\s+/g, ' ')) !== CHARTER_DIGEST
}

/** One for each folder under `root`, in order of id. Those that are among `known` are not parsed again. */
export function readPresets(root: string = PRESETS, known: Version[] = []): (Version & { folder: string })[] {
  const presets = foldersIn(root).map((name) => {
    const folder = join(root, name)
    const path = claudeFileIn(folder) ?? join(folder, CLAUDE_MD)
    const text = readText(path)
    const files = checkFiles(readFolder(folder))
    const profile = known.find((version) => sameFiles(version.files, files))?.profile ?? profileOf(text, path)
    return { agent_id: checkId(name), version: 1, files, profile, retired: false, folder }
  })
  for (const [id, twins] of Map.groupBy(presets, ({ agent_id }) => agent_id)) {
    if (twins.length === 1) continue
    throw new Problem(`${twins.map(({ folder }) => folder).join(' and ')} share the id "${id}". Rename one.`)
  }
  return presets.toSorted(byId)
}

export function agentOf({ agent_id, version, files, profile }: Version, folder: string): Agent {
  const instructions = splitFrontMatter(files[CLAUDE_MD] ?? '').body.trim()
  return { id: agent_id, ...profile, instructions, folder, skills: skillsOf(files), version }
}

export function byId(a: Version, b: Version): number {
  return a.agent_id.localeCompare(b.agent_id, 'en')
}

/** An id wins over a name, and an agent at work over a retired one. */
export function findAgent(staff: Version[], idOrName: string): Version | undefined {
  const wanted = fold(idOrName)
  const named = staff.filter(({ profile }) => fold(profile.name) === wanted)
  return (
    staff.find(({ agent_id }) => agent_id === wanted) ?? named.find(({ retired }) => !retired) ?? named[0]
  )
}

export function requireAgent(staff: Version[], idOrName: string): Version {
  const found = findAgent(staff, idOrName)
  if (found) return found
  const near = nearest(
    idOrName,
    staff.map(({ agent_id }) => agent_id),
    3,
  )
  throw new Problem(
    `There is no agent "${idOrName}". The nearest are ${near.join(', ')}. See "echelon agents".`,
  )
}
