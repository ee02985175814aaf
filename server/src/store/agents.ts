import type { Version, VersionSource } from '../domain/agents/agent-rows.ts'
import type { AgentFiles } from '../domain/agents/staffing.ts'
import { type Sql, takeLock, type Transaction } from './database.ts'
import { LIVE } from './runs.ts'

const VERSION = 'agent_id, version, kept.files, kept.profile, kept.retired'

/** Changes of staff take turns, so that two cannot each leave the other as the last of a rank. */
export async function lockStaff(sql: Transaction): Promise<void> {
  await takeLock(sql, 'echelon.staff')
}

/** Retired agents too. */
export function latestVersions(sql: Sql): Promise<Version[]> {
  return sql.query(
    `select distinct on (agent_id) ${VERSION} from public.agent_versions as kept order by agent_id, version desc`,
  )
}

export async function findVersion(sql: Sql, id: string, version: number): Promise<Version | undefined> {
  const text = `select ${VERSION} from public.agent_versions as kept where agent_id = $1 and version = $2::numeric`
  return (await sql.query<Version>(text, [id, version]))[0]
}

/** `isChanging`: the chairman has sent a change that needs no decision, and the server has yet to make it. */
export async function staffState(sql: Sql): Promise<{ revision: number; isChanging: boolean }> {
  const [row] = await sql.query<{ revision: number; isChanging: boolean }>(
    `select (select coalesce(sum(version), 0) from public.agents) as revision,
       exists (select from public.messages where payload -> 'staffing' ? 'action' and id = any (array(
         select message_id from engine.inbox union all
         select message_id from public.runs where route = 'staffing' and ${LIVE} and created_at > now() - interval '15 seconds'
       ))) as "isChanging"`,
  )
  return row ?? { revision: 0, isChanging: false }
}

/** The agents at work whose files are still those that Echelon last shipped for them. */
export async function uneditedPresets(sql: Sql): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `select id from public.agents join public.agent_versions as kept using (version)
     where kept.agent_id = id and not kept.retired and kept.files = (
       select files from public.agent_versions where agent_id = id and source = 'preset' order by version desc limit 1)`,
  )
  return rows.map(({ id }) => id)
}

/** The files on the latest card that proposed to hire this agent. */
export async function draftedFiles(sql: Sql, id: string): Promise<AgentFiles | undefined> {
  const [card] = await sql.query<{ files: AgentFiles }>(
    `select payload -> 'files' as files from public.messages
     where msg_type = 'approval_request' and payload ->> 'kind' = 'staffing' and payload ->> 'id' = $1
     order by id desc limit 1`,
    [id],
  )
  return card?.files
}

export async function insertVersion(
  sql: Transaction,
  { agent_id: id, version, files, profile, retired }: Version,
  skills: string[],
  source: VersionSource,
): Promise<void> {
  await sql.query(
    `with agent as (
       insert into public.agents select * from jsonb_populate_record(null::public.agents, $1)
       on conflict (id) do update set (name, role, rank, domains, skills, writes, tools, version, retired) =
         (excluded.name, excluded.role, excluded.rank, excluded.domains, excluded.skills, excluded.writes,
          excluded.tools, excluded.version, excluded.retired)
       returning id, version, retired)
     insert into public.agent_versions (agent_id, version, retired, source, files, profile)
     select id, version, retired, $2, $3, $4 from agent`,
    [{ ...profile, id, skills, version, retired }, source, files, profile],
  )
}

export interface Staged {
  position: number
  change: unknown
  version: number | null
  /** Null until the server has dealt with it. Empty once it is made, and otherwise why it was refused. */
  outcome: string | null
}

/** Also removes other batches that are over a week old. */
export async function readBatch(sql: Transaction, batch: string): Promise<Staged[]> {
  await sql.write(
    `delete from public.staff_imports where batch <> $1 and created_at < now() - interval '7 days'`,
    [batch],
  )
  return sql.query(
    'select position, change, version, outcome from public.staff_imports where batch = $1 order by position',
    [batch],
  )
}

export function settleStaged(sql: Transaction, batch: string, { position, outcome }: Staged): Promise<void> {
  const text =
    'update public.staff_imports set change = null, outcome = $3 where batch = $1 and position = $2'
  return sql.write(text, [batch, position, outcome])
}
