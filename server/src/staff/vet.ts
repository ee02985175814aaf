import type { Version } from '../domain/agents/agent-rows.ts'
import { Problem } from '../domain/problem.ts'
import { type AgentDraft, type StaffChange, type Vetted, type Wanted } from '../domain/agents/staffing.ts'
import type { Sql } from '../store/database.ts'
import { agentFile } from '../domain/agents/agent-file.ts'
import { findAgent } from './agents.ts'
import { cardOf } from './card.ts'
import { stepOf } from './change.ts'
import { CLAUDE_MD, SKILLS, slugOf } from '../domain/agents/files.ts'
import { splitFrontMatter, withFrontMatter } from '../domain/agents/front-matter.ts'

export async function vet(sql: Sql, staff: Version[], wanted: Wanted): Promise<Vetted> {
  try {
    const change =
      wanted.action === 'draft' ? { ...changeOfDraft(staff, wanted.draft), rehire: wanted.rehire } : wanted
    const step = await stepOf(sql, staff, change)
    return {
      ok: true,
      change: { ...change, id: step.after.agent_id },
      card: await cardOf(staff, change, step),
    }
  } catch (error) {
    if (error instanceof Problem) return { ok: false, problem: error.message }
    throw error
  }
}

/** The agent's model, and skills that the draft does not name, are kept. */
function changeOfDraft(staff: Version[], draft: AgentDraft): StaffChange & { action: 'save' } {
  const before = findAgent(staff, draft.id) ?? findAgent(staff, slugOf(draft.id))
  const dropped = new Set(draft.drop_skills.map(slugOf))
  const files = Object.fromEntries(
    Object.entries(before?.files ?? {}).filter(
      ([path]) => path !== CLAUDE_MD && !dropped.has(slugOf(path.split('/')[2] ?? path)),
    ),
  )
  const instructions = bodyOf(draft.instructions)
  if (!instructions) throw new Problem(`The draft of "${draft.id}" has no instructions. Ask for it again.`)
  files[CLAUDE_MD] = agentFile({ ...before?.profile, ...draft }, instructions)
  for (const { name, description, body } of draft.skills) {
    const slug = slugOf(name)
    files[`${SKILLS}/${slug}/SKILL.md`] = withFrontMatter({ name: slug, description }, bodyOf(body))
  }
  return { action: 'save', id: before?.agent_id ?? slugOf(draft.id), files }
}

/** A model that was shown a whole file may give its front matter back. */
function bodyOf(text: string): string {
  const { yaml, body } = splitFrontMatter(text)
  return yaml !== null && /^name:/m.test(yaml) ? body : text.trim()
}
