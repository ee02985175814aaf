// What the CEO remembers. It is read afresh for each order, so no compaction or lost conversation can wear it away.
import type { CompanyFacts } from '../prompts/briefing.ts'
import type { Sql } from './database.ts'
import { LIVE } from './runs.ts'

const CONVERSATION = `
  select case msg_type when 'user_message' then 'chairman' else 'ceo' end as "from",
    left(content, 4000) as text, run_id as run, projects.name as project
  from public.messages
    join public.runs on runs.id = run_id
    left join public.projects on projects.id = project_id
  where run_id < $1 and (msg_type in ('user_message', 'report') or msg_type = 'agent_message' and agent_id = 'ceo')
  order by messages.id desc limit 30`

const PROJECTS = `
  select name, latest.title as "lastOrder" from public.projects left join lateral (
    select id, title from public.runs where project_id = projects.id order by id desc limit 1
  ) latest on true
  order by latest.id desc nulls last, projects.id desc limit 100`

const RUNS = `
  select runs.id, title, status, runs.phase, progress, reason, tokens, projects.name as project, (
    select coalesce(jsonb_agg(jsonb_build_object(
      'title', tasks.title, 'owner', owner, 'stage', stage, 'auto_fixes', auto_fixes) order by position), '[]')
    from public.tasks where run_id = runs.id and ${LIVE}) as tasks
  from public.runs left join public.projects on projects.id = project_id
  where runs.id <> $1 and route is distinct from 'answer'
  order by ${LIVE} desc, runs.id desc limit 20`

export async function companyFacts(sql: Sql, run: number): Promise<CompanyFacts> {
  const [conversation, projects, runs] = await Promise.all([
    sql.query<CompanyFacts['conversation'][number]>(CONVERSATION, [run]),
    sql.query<CompanyFacts['projects'][number]>(PROJECTS),
    sql.query<CompanyFacts['runs'][number]>(RUNS, [run]),
  ])
  return { conversation: conversation.reverse(), projects, runs: runs.sort((a, b) => b.id - a.id) }
}
