// A Claude Code subagent file: front matter with a name and a description, then a system prompt.
import { z } from 'zod'
import { Problem } from '../domain/problem.ts'
import { agentFile, writesOf } from './agent-file.ts'
import { slugOf } from './files.ts'
import { readFrontMatter, splitFrontMatter } from './front-matter.ts'

const Subagent = z.object({
  name: z.string().trim().min(1),
  description: z.string().trim().min(1),
  tools: z.union([z.string(), z.array(z.string())]).nullish(),
})

const LONGEST_ROLE = 300

/** It becomes a worker. Its `model` and `tools` give way to those of that rank. */
export function fromSubagent(text: string, path: string): { id: string; file: string } {
  const { yaml, body } = splitFrontMatter(text)
  const fields = Subagent.safeParse(fieldsOf(yaml ?? '', path)).data
  if (!fields || !body) {
    throw new Problem(
      `${path} is not a Claude Code subagent. It needs front matter with a name and a description, then instructions.`,
    )
  }
  const id = slugOf(fields.name)
  const who = { name: fields.name, role: roleOf(fields.description), rank: 'worker' } as const
  const readOnly = fields.tools && !/\b(Write|Edit|MultiEdit)\b|^\*$/.test(String(fields.tools))
  return {
    id,
    file: agentFile({ ...who, writes: readOnly ? 'documents' : writesOf(who), domains: [id] }, body),
  }
}

/** Descriptions in the wild hold bare colons, which are not YAML. Each field is then the rest of its line. */
function fieldsOf(yaml: string, path: string): unknown {
  try {
    return readFrontMatter(yaml, path)
  } catch {
    return Object.fromEntries(
      [...yaml.matchAll(/^(\w+):[ \t]*(.*)$/gm)].map(([, key, value]) => [key, value]),
    )
  }
}

function roleOf(description: string): string {
  const [lead = ''] = description.split(/\\n|\s(?:Examples?:|<example>)/)
  const line = lead.replaceAll(/\s+/g, ' ').trim()
  return line.length > LONGEST_ROLE ? `${line.slice(0, LONGEST_ROLE - 1).toWellFormed()}…` : line
}
