import type { Location, ProjectSettings } from '../domain/projects/project.ts'
import type { Size } from '../domain/runs/replies.ts'
import { ProjectRow } from '../domain/company/rows.ts'
import type { Site } from '../workspace/contract.ts'
import { type Sql, takeLock } from './database.ts'
import { LIVE } from './runs.ts'

async function selectProjects(sql: Sql, where: string, values: unknown[]): Promise<ProjectRow[]> {
  return (await sql.query(`select * from public.projects ${where}`, values)).map((row) =>
    ProjectRow.parse(row),
  )
}

export function listProjects(sql: Sql): Promise<ProjectRow[]> {
  return selectProjects(sql, 'order by id', [])
}

export async function projectById(sql: Sql, id: number): Promise<ProjectRow | undefined> {
  return (await selectProjects(sql, 'where id = $1', [id]))[0]
}

export async function locationOf(sql: Sql, id: number): Promise<Location | undefined> {
  const text = 'select path, folder, branch, integration_branch from public.projects where id = $1'
  return (await sql.query<Location>(text, [id]))[0]
}

export async function projectByName(sql: Sql, name: string): Promise<ProjectRow | undefined> {
  return (await selectProjects(sql, 'where lower(name) = lower($1)', [name.trim().normalize()]))[0]
}

export async function projectMadeFor(sql: Sql, run: number): Promise<ProjectRow | undefined> {
  return (await selectProjects(sql, 'where made_for_run = $1', [run]))[0]
}

/** Holds off other makers of projects until the transaction ends, and gives the next project's id. */
export async function reserveProjectId(sql: Sql): Promise<number> {
  await takeLock(sql, 'echelon projects')
  const [row] = await sql.query(`select nextval(pg_get_serial_sequence('public.projects', 'id')) as id`)
  return Number(row?.id)
}

export async function insertProject(
  sql: Sql,
  { id, name, path, branch, host }: Pick<ProjectRow, 'id' | 'name' | 'path' | 'branch' | 'host'>,
  run: number,
): Promise<ProjectRow> {
  const [row] = await sql.query(
    `insert into public.projects (id, name, path, branch, managed, made_for_run, host, provisional)
     overriding system value values ($1, $2, $3, $4, true, $5, $6, true) returning *`,
    [id, name, path, branch, run, host],
  )
  return ProjectRow.parse(row)
}

const REGISTERED = 'name, path, folder, branch, integration_branch, remote, host, offer'

/** A repository of the chairman's own. */
export async function registerProject(sql: Sql, project: Partial<ProjectRow>): Promise<ProjectRow> {
  const [row] = await sql.query(
    `insert into public.projects (${REGISTERED})
     select ${REGISTERED} from jsonb_populate_record(null::public.projects, $1) returning *`,
    [project],
  )
  return ProjectRow.parse(row)
}

const EDITABLE =
  'path, folder, branch, integration_branch, home, settings, standing_tokens, notes, remote, issue_label, provisional'

/** The row must be locked. */
export async function updateProject(sql: Sql, project: ProjectRow): Promise<void> {
  await sql.query(
    `update public.projects set (${EDITABLE}) =
       (select ${EDITABLE} from jsonb_populate_record(null::public.projects, $2)) where id = $1`,
    [project.id, project],
  )
}

export function provisionalProjects(sql: Sql, host: string): Promise<{ id: number }[]> {
  return sql.query('select id from public.projects where provisional and host = $1 and home is null', [host])
}

export async function hasDelivered(sql: Sql, project: number): Promise<boolean> {
  const text = `select from public.changes where project_id = $1
    union all select from public.runs where project_id = $1 and status in ('done', 'unverified') limit 1`
  return (await sql.query(text, [project])).length > 0
}

/** Its runs stay, with no project and no folder. */
export async function deleteProject(sql: Sql, { id }: ProjectRow): Promise<void> {
  await sql.query('update public.runs set project_id = null, workspace = null where project_id = $1', [id])
  await sql.query('delete from public.projects where id = $1', [id])
}

export async function saveApproval(
  sql: Sql,
  {
    project,
    settings,
    checks,
    hooks,
  }: { project: number; settings: ProjectSettings | null; checks: string[]; hooks: string | null },
): Promise<void> {
  await sql.query(
    `update public.projects set settings = coalesce($2, settings), hooks_seen = $4, approved_checks = (
       select coalesce(jsonb_agg(distinct command), '[]') from jsonb_array_elements(approved_checks || $3) command)
     where id = $1`,
    [project, settings, JSON.stringify(checks), hooks],
  )
}

/** The digest of the git hooks that the last approved plan was made with. */
export async function hooksSeen(sql: Sql, project: number): Promise<string | null> {
  const [row] = await sql.query<{ hooks_seen: string | null }>(
    'select hooks_seen from public.projects where id = $1',
    [project],
  )
  return row?.hooks_seen ?? null
}

/** What the project's latest merged tasks cost. */
export function taskHistory(sql: Sql, project: number): Promise<{ size: Size; tokens: number }[]> {
  return sql.query(
    `select size, tasks.tokens from public.tasks join public.runs on runs.id = run_id
     where project_id = $1 and stage = 'merged' and tasks.tokens > 0 order by run_id desc limit 100`,
    [project],
  )
}

/** With `labelled`, only those that take orders from their forge's issues. */
export function projectsOn(sql: Sql, host: string, { labelled = false } = {}): Promise<ProjectRow[]> {
  return selectProjects(sql, 'where host = $1 and (issue_label is not null or not $2) order by id', [
    host,
    labelled,
  ])
}

export function projectsAwayFrom(sql: Sql, host: string): Promise<ProjectRow[]> {
  return selectProjects(sql, `where home ->> 'host' = $1`, [host])
}

/** Keeps the project on its host until the transaction ends. */
export async function lockProject(sql: Sql, id: number): Promise<ProjectRow | undefined> {
  return (await selectProjects(sql, 'where id = $1 for no key update', [id]))[0]
}

/** A run that is opening its project does not name it yet, so any such run on its host counts. */
export async function isProjectInUse(sql: Sql, { id, host }: ProjectRow): Promise<boolean> {
  const text = `select from public.runs where ${LIVE} and (project_id = $1 or project_id is null and host = $2 and status <> 'waiting')
    union all select from public.mail where project_id = $1 and state in ('waiting', 'delivering') limit 1`
  return (await sql.query(text, [id, host])).length > 0
}

export async function moveProject(sql: Sql, project: ProjectRow, host: string, site: Site): Promise<void> {
  const home = project.home ?? { host: project.host, path: project.path, managed: project.managed }
  await sql.query('update public.projects set host = $2, path = $3, managed = $4, home = $5 where id = $1', [
    project.id,
    host,
    site.path,
    site.managed,
    home.host === host ? null : home,
  ])
}

export async function saveTip(sql: Sql, id: number, tip: string): Promise<void> {
  await sql.query('update public.projects set tip = $2 where id = $1', [id, tip])
}

export function sharedTips(sql: Sql, host: string): Promise<{ id: number; tip: string; remote: string }[]> {
  const text =
    'select id, tip, remote from public.projects where host = $1 and tip is not null and remote is not null'
  return sql.query(text, [host])
}
