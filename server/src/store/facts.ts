// What the CEO remembers. It is read afresh for each order, so no compaction or lost conversation can wear it away.
import type { CompanyFacts } from '../prompts/parts/briefing.ts'
import { runsNamedIn } from '../prompts/parts/company.ts'
import type { Database } from './database.ts'
import { LIVE } from './runs.ts'

// The latest are chosen before anything is joined to them, so that no more than these are ever read.
// The last condition leaves out the server's notices, and the CEO's word that a plan will follow.
const CONVERSATION = `
  select case msg_type when 'user_message' then 'chairman' when 'report' then 'report' else 'ceo' end as "from",
    left(content, 4000) as text, run_id as run,
    case when msg_type = 'report' then jsonb_build_object(
      'opening', payload->'opening', 'findings', payload->'findings', 'summary', left(payload->>'summary', 4000)) end as report,
    (select name from public.runs join public.projects on projects.id = project_id where runs.id = run_id) as project
  from public.messages
  where coalesce(run_id, $1) < $1
    and (msg_type in ('user_message', 'report') or msg_type = 'agent_message' and (agent_id = 'ceo' or payload ? 'sources'))
    and not (msg_type = 'agent_message' and (payload ? 'texts' or payload = '{"question": false}'))
  order by id desc limit 30`

const IS_NAMED = 'position(lower(name) in lower($2)) > 0'

const PROJECTS = `
  select name, latest.title as "lastOrder" from public.projects left join lateral (
    select id, title from public.runs where project_id = projects.id order by id desc limit 1
  ) latest on true
  order by ${IS_NAMED} desc, latest.id desc nulls last, projects.id desc limit 100`

const OTHER_WORK = `select * from public.runs where id <> $1 and route is distinct from 'answer' and (route is distinct from 'research' or ${LIVE})`

const RUNS = `
  select id, title, status, phase, progress, tokens,
    coalesce((select concat(reason, ' Its change is now ', state, '.') from public.changes
      where run_id = coalesce(change_id, runs.id)), reason) as reason,
    (select name from public.projects where id = project_id) as project,
    (select coalesce(jsonb_agg(jsonb_build_object(
       'title', tasks.title, 'owner', owner, 'stage', stage, 'auto_fixes', auto_fixes) order by position), '[]')
     from public.tasks where run_id = runs.id and ${LIVE}) as tasks
  from ((${OTHER_WORK} and ${LIVE} order by id desc limit 20)
    union (${OTHER_WORK} and not ${LIVE} order by id desc limit 10)
    union (${OTHER_WORK} and id = any($3))
    union (select own.* from (select id from public.projects where ${IS_NAMED} order by length(name) desc limit 3) named,
      lateral (${OTHER_WORK} and project_id = named.id order by id desc limit 10) own)) runs`

// One statement, because three at once would each take a connection.
const FACTS = `select array(select to_json(item) from (${CONVERSATION}) item) as conversation,
  array(select to_json(item) from (${PROJECTS}) item) as projects, array(select to_json(item) from (${RUNS}) item) as runs`

/** `about` is the order's text, with its project's name. */
export async function companyFacts(database: Database, run: number, about: string): Promise<CompanyFacts> {
  const [facts] = await database.transaction(async (sql) => {
    // Postgres would plan it anew for each order, which takes ten times as long as running it.
    await sql.write('set local plan_cache_mode = force_generic_plan')
    return sql.query<CompanyFacts>(FACTS, [run, about, runsNamedIn(about)])
  })
  const { conversation, projects, runs } = facts as CompanyFacts
  return { conversation: conversation.reverse(), projects, runs: runs.sort((a, b) => b.id - a.id) }
}
