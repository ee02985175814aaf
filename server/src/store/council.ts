import { ANDON_AT } from '../domain/runs/budget.ts'
import type { Council } from '../domain/runs/council.ts'
import type { Sql } from './database.ts'
import { LIVE } from './runs.ts'

export interface News {
  at: string
  text: string
}

/** Up to where the Council knows a project: a time, and the tip of the user's branch. */
export interface Mark {
  project_id: number
  at: string
  tip: string | null
}

/** The marks of the projects that have no live Council. */
export function listMarks(sql: Sql): Promise<Mark[]> {
  return sql.query(`
    select id as project_id, council_marks.tip, greatest(created_at, at,
      (select max(created_at) from public.runs where project_id = projects.id and route = 'council')) as at
    from public.projects left join engine.council_marks on project_id = id
    where not exists (select from public.runs where project_id = projects.id and route = 'council' and ${LIVE})`)
}

export async function saveMark(sql: Sql, { project_id, at, tip }: Mark): Promise<void> {
  await sql.query(
    `insert into engine.council_marks values ($1, $2, $3)
     on conflict (project_id) do update set at = excluded.at, tip = excluded.tip`,
    [project_id, at, tip],
  )
}

/** Runs that ended and andons that were pulled. The Council's own are no news, or it would convene itself. */
export function newsSince(sql: Sql, { project_id, at }: Mark): Promise<News[]> {
  return sql.query(
    `with work as (select * from public.runs where project_id = $1 and route <> 'council' and updated_at > $2)
     select updated_at as at, format('Run %s, "%s", ended %s. %s', id, title, status, left(reason, 300)) as text
       from work where not ${LIVE}
     union all select messages.created_at, left(content, 300) from work join public.messages on run_id = work.id
       where msg_type = 'alert' and payload ->> 'kind' = 'andon' and messages.created_at > $2
     order by 1 desc limit 30`,
    [project_id, at],
  )
}

/** What Councils have spent since then, counting each one that is still at work at its whole allowance. */
export async function councilTokens(sql: Sql, since: Date): Promise<number> {
  const [row] = await sql.query<{ tokens: number }>(
    `select coalesce(sum(case when status in ('queued', 'active') then greatest(tokens, budget_tokens * ${ANDON_AT}) else tokens end), 0)::bigint as tokens
     from public.runs where route = 'council' and created_at >= $1`,
    [since],
  )
  return row?.tokens ?? 0
}

export function closedProposals(sql: Sql): Promise<Council['closed']> {
  return sql.query(`
    select request.payload ->> 'title' as title, request.payload ->> 'project' as project,
      left(request.payload ->> 'order', 600) as "order"
    from public.runs join public.messages request on run_id = runs.id
      left join public.messages decision on decision.parent_id = request.id and decision.msg_type = 'decision'
    where route = 'council' and request.msg_type = 'approval_request' and request.payload ->> 'kind' = 'proposal'
      and (decision.content = 'reject' or requests @> to_jsonb(request.id))
    order by request.id desc limit 1000`)
}
