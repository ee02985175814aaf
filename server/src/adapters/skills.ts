// An agent's skills, for the adapters whose model cannot load them itself.
import { readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { namesInSync } from '../system/paths.ts'
import { unlessFailing } from '../system/unless-failing.ts'
import type { CallRequest } from './contract.ts'

const FRONT_MATTER = /^\uFEFF?---\r?\n.*?\r?\n---\r?\n/s

const visibleIn = (folder: string): string[] => namesInSync(folder).filter((name) => !name.startsWith('.'))

export function skillsFolder(agentFolder: string): string {
  return path.join(agentFolder, '.claude', 'skills')
}

/** The call's instructions, followed by the skills that it is given. */
export function withSkills({ instructions, agent, noSkills }: CallRequest, maxChars?: number): string {
  return `${instructions}\n\n${noSkills ? '' : skillsText(agent.folder, maxChars)}`.trim()
}

/** Text to add to the instructions, or '' for none. Skills beyond `maxChars` are only named, with their file. */
export function skillsText(agentFolder: string, maxChars: number = 8000): string {
  const folder = skillsFolder(agentFolder)
  const sections: string[] = []
  let available = maxChars
  for (const name of visibleIn(folder).toSorted()) {
    const file = path.join(folder, name, 'SKILL.md')
    if (!unlessFailing(() => statSync(file).isFile())) continue
    const body = readFileSync(file, 'utf8').replace(FRONT_MATTER, '').trim()
    const fits = body.length <= available
    if (fits) available -= body.length
    const hasMore = visibleIn(path.dirname(file)).length > 1
    const whereFilesAre = hasMore ? `\nIts files are in ${path.dirname(file)}.` : ''
    sections.push(`## Skill: ${name}\n${fits ? body + whereFilesAre : `Too long to show. It is in ${file}.`}`)
  }
  return sections.join('\n\n')
}
