import type { ProjectSettings } from '../domain/project.ts'
import type { Size } from '../domain/replies.ts'
import { ProjectRow } from '../domain/rows.ts'
import type { Sql } from './database.ts'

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

export async function projectByName(sql: Sql, name: string): Promise<ProjectRow | undefined> {
  return (await selectProjects(sql, 'where lower(name) = lower($1)', [name.trim().normalize()]))[0]
}

export async function projectMadeFor(sql: Sql, run: number): Promise<ProjectRow | undefined> {
  return (await selectProjects(sql, 'where made_for_run = $1', [run]))[0]
}

/** Holds off other makers of projects until the transaction ends, and gives the next project's id. */
export async function reserveProjectId(sql: Sql): Promise<number> {
  await sql.query(`select pg_advisory_xact_lock(hashtext('echelon projects'))`)
  const [row] = await sql.query(`select nextval(pg_get_serial_sequence('public.projects', 'id')) as id`)
  return Number(row?.id)
}

export async function insertProject(
  sql: Sql,
  { id, name, path, branch }: Pick<ProjectRow, 'id' | 'name' | 'path' | 'branch'>,
  run: number,
): Promise<ProjectRow> {
  const [row] = await sql.query(
    `insert into public.projects (id, name, path, branch, managed, made_for_run) overriding system value
     values ($1, $2, $3, $4, true, $5) returning *`,
    [id, name, path, branch, run],
  )
  return ProjectRow.parse(row)
}

export async function saveApproval(
  sql: Sql,
  { project, settings, checks }: { project: number; settings: ProjectSettings | null; checks: string[] },
): Promise<void> {
  await sql.query(
    `update public.projects set settings = coalesce($2, settings), approved_checks = (
       select coalesce(jsonb_agg(distinct command), '[]') from jsonb_array_elements(approved_checks || $3) command)
     where id = $1`,
    [project, settings, JSON.stringify(checks)],
  )
}

/** What the project's latest merged tasks cost. */
export function taskHistory(sql: Sql, project: number): Promise<{ size: Size; tokens: number }[]> {
  return sql.query(
    `select size, tasks.tokens from public.tasks join public.runs on runs.id = run_id
     where project_id = $1 and stage = 'merged' and tasks.tokens > 0 order by run_id desc limit 100`,
    [project],
  )
}
