import type { Sql } from './database.ts'

/** A discarded change keeps its own commits too, so that it can be recovered, and a pending one its earlier revisions. */
export function commitsOfChanges(sql: Sql, project: number): Promise<{ ids: string }[]> {
  return sql.query(
    `select concat_ws(' ', base, head, case when state in ('pending', 'accepted') then commit end,
       case when state = 'pending' then concat_ws(' ', tip, onto, start) end) as ids
     from public.changes where project_id = $1
     union all select earlier::text from public.comparisons join public.changes using (run_id)
     where project_id = $1 and state = 'pending' and kind = 'since'
     union all select sent::text from public.pull_requests join public.changes using (run_id, project_id)
     where project_id = $1 and changes.state = 'pending'`,
    [project],
  )
}
