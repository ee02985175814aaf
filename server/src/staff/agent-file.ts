// An agent's CLAUDE.md: YAML front matter that says who it is, then its instructions.
import { parse } from 'yaml'
import { z } from 'zod'
import { Rank } from '../domain/agent.ts'
import { messageOf, Problem } from '../domain/problem.ts'

const FRONT_MATTER = /^---[ \t]*(?<yaml>\n.*?)\n---[ \t]*(?<body>\n.*|)$/s

const Line = z.string('must be a line of text').trim().min(1, 'must not be empty')
const Word = Line.toLowerCase()
const RANKS = `must be one of ${Rank.options.join(', ')}`

const FrontMatter = z.object(
  {
    name: Line,
    role: Line,
    rank: z.string(RANKS).trim().toLowerCase().pipe(z.enum(Rank.options, RANKS)),
    domains: z.preprocess(
      (value) => (typeof value === 'string' ? value.split(',').filter((word) => word.trim()) : (value ?? [])),
      z.array(Word, 'must be a list of words, such as [backend, api]'),
    ),
  },
  'must hold name, role, rank and domains',
)

export type AgentFile = z.infer<typeof FrontMatter> & { body: string }

/** `text` is trimmed and has Unix line ends. `path` names the file in errors. */
export function parseAgentFile(text: string, path: string): AgentFile {
  const { yaml, body } = FRONT_MATTER.exec(text)?.groups ?? {}
  if (yaml === undefined || body === undefined) {
    throw new Problem(
      `${path} has no front matter. Start it with name, role, rank and domains between --- lines.`,
    )
  }
  const fields = FrontMatter.safeParse(withLowerCaseKeys(parseYaml(yaml, path)))
  if (!fields.success) {
    const faults = fields.error.issues.map((issue) => `${issue.path.join('.') || 'it'} ${issue.message}`)
    throw new Problem(`Correct the front matter of ${path}: ${faults.join('; ')}.`)
  }
  return { ...fields.data, body: body.trim() }
}

function parseYaml(yaml: string, path: string): unknown {
  try {
    return parse(yaml, { logLevel: 'error' })
  } catch (error) {
    throw new Problem(`Correct the YAML at the top of ${path}: ${messageOf(error)}`, { cause: error })
  }
}

function withLowerCaseKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.toLowerCase(), field]))
}
