import type { AgentRow } from '../domain/rows.ts'
import type { Sql } from './database.ts'

export async function saveAgents(sql: Sql, agents: AgentRow[]): Promise<void> {
  await sql.query(
    `insert into public.agents as kept select * from jsonb_populate_recordset(null::public.agents, $1)
     on conflict (id) do update set (name, role, rank, domains, skills) =
       (excluded.name, excluded.role, excluded.rank, excluded.domains, excluded.skills)
     where kept is distinct from excluded`,
    [JSON.stringify(agents)],
  )
}
