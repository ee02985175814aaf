import { CEO } from '../domain/agents/agent.ts'
import { permissionText } from '../domain/text/permission.ts'
import {
  type Permission,
  permissionName,
  PermissionRow,
  type PermissionState,
} from '../domain/company/permission.ts'
import { chairmansLanguage } from './company.ts'
import { type Sql, takeLock, type Transaction } from './database.ts'

const ASK = `
  with card as (
    insert into public.messages (run_id, agent_id, msg_type, content, payload)
    values ($3, $4, 'approval_request', $5, $2::jsonb || '{"kind": "permission"}') returning id)
  insert into public.permissions (id, name, facts) select id, $1, $2 from card`

/** Null when it has not been asked for. */
export async function permissionState(sql: Sql, permission: Permission): Promise<PermissionState | null> {
  const [row] = await sql.query<{ state: PermissionState }>(
    'select state from public.permissions where name = $1',
    [permissionName(permission)],
  )
  return row?.state ?? null
}

/** Asks the chairman, unless they were asked before. The card shows on `run`. */
export async function seekPermission(
  sql: Transaction,
  permission: Permission,
  run: number | null,
): Promise<PermissionState> {
  const known = await permissionState(sql, permission)
  if (known) return known
  await lockPermissions(sql)
  const askedMeanwhile = await permissionState(sql, permission)
  if (askedMeanwhile) return askedMeanwhile
  const { question, detail, verbatim } = permissionText(await chairmansLanguage(sql), permission)
  const content = [question, detail, verbatim].filter(Boolean).join('\n\n')
  await sql.query(ASK, [permissionName(permission), permission, run, CEO, content])
  await listOpen(sql)
  return 'asked'
}

/** Notes that a run waits for the answer. False when that was known. */
export async function holdRunFor(sql: Sql, permission: Permission, run: number): Promise<boolean> {
  const held = await sql.query(
    `update public.permissions set holds = holds || $2::bigint
     where name = $1 and state = 'asked' and not holds @> array[$2::bigint] returning 1`,
    [permissionName(permission), run],
  )
  return held.length > 0
}

/** Gives the runs that waited for it, or null when the request is not open. */
export function decidePermission(
  sql: Transaction,
  id: number,
  state: 'granted' | 'refused',
): Promise<number[] | null> {
  return change(
    sql,
    `update public.permissions set state = $2, decided_at = now() where id = $1 and state = 'asked'
     returning to_jsonb(holds) as holds`,
    [id, state],
  )
}

/** Closes its card or forgets its answer, so that it can be asked for again. Gives the runs that waited for it. */
export async function withdrawPermission(sql: Transaction, permission: Permission): Promise<number[]> {
  if (!(await permissionState(sql, permission))) return []
  const removal = 'delete from public.permissions where name = $1 returning to_jsonb(holds) as holds'
  return (await change(sql, removal, [permissionName(permission)])) ?? []
}

/** Closes the cards about a project that is gone or a remote that it no longer has, and all of them once one host is left. */
export async function withdrawStaleShares(sql: Transaction): Promise<void> {
  const stale = await sql.query<{ facts: Permission }>(
    `select facts from public.permissions where state = 'asked' and facts ->> 'topic' = 'share'
     and ((select count(*) from public.hosts) < 2 or not exists (
       select from public.projects where id::text = facts ->> 'project_id' and remote = facts ->> 'remote'))`,
  )
  for (const { facts } of stale) await withdrawPermission(sql, facts)
}

/** False when no decided permission has this id. */
export async function forgetPermission(sql: Sql, id: number): Promise<boolean> {
  const removal = `delete from public.permissions where id = $1 and state <> 'asked' returning 1`
  return (await sql.query(removal, [id])).length > 0
}

async function change(sql: Transaction, statement: string, values: unknown[]): Promise<number[] | null> {
  await lockPermissions(sql)
  const [row] = await sql.query<{ holds: number[] }>(statement, values)
  await listOpen(sql)
  return row?.holds ?? null
}

function lockPermissions(sql: Transaction): Promise<void> {
  return takeLock(sql, 'echelon permissions')
}

function listOpen(sql: Sql): Promise<void> {
  return sql.write(
    `with open as (select coalesce(jsonb_agg(id order by id), '[]') as ids from public.permissions where state = 'asked')
     update public.company set requests = ids from open where requests <> ids`,
  )
}

export async function findPermission(
  sql: Sql,
  wanted: number | Permission,
): Promise<PermissionRow | undefined> {
  const [row] = await (typeof wanted === 'number'
    ? sql.query('select * from public.permissions where id = $1', [wanted])
    : sql.query('select * from public.permissions where name = $1', [permissionName(wanted)]))
  return row && PermissionRow.parse(row)
}
