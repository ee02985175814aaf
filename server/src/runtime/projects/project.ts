// Finds the project that a run names, or makes one for it.
import type { ProjectRow } from '../../domain/company/rows.ts'
import { nearest, plainName } from '../../domain/names.ts'
import { Problem } from '../../domain/problem.ts'
import { looksLikePath } from '../../domain/projects/naming.ts'
import { NO_SETTINGS, Project } from '../../domain/projects/project.ts'
import type { Run } from '../../domain/runs/run.ts'
import { ProjectProblem } from '../../domain/text/project.ts'
import type { Sql } from '../../store/database.ts'
import {
  insertProject,
  listProjects,
  projectByName,
  projectMadeFor,
  reserveProjectId,
} from '../../store/projects.ts'
import type { Workspace } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'
import { projectAt } from './at-path.ts'

/** A model may well write "todo-app" for "Todo App". */
export async function projectLike(sql: Sql, wanted: string): Promise<ProjectRow | undefined> {
  const exact = await projectByName(sql, wanted)
  return exact ?? (await listProjects(sql)).find(({ name }) => plainName(name) === plainName(wanted))
}

/** Finds a project by its name or by a path into it, or throws a `Problem`. */
export async function knownProject(sql: Sql, wanted: string): Promise<ProjectRow> {
  const project = await projectByName(sql, wanted)
  if (project) return project
  const given = wanted.trim()
  if (looksLikePath(given)) {
    const there = projectAt(await listProjects(sql), given)
    if (there) return there
    throw new ProjectProblem((say) => say.notAdded(given.slice(0, 500)))
  }
  const near = nearest(
    wanted,
    (await listProjects(sql)).map(({ name }) => name),
  )
  const hint = near.length > 0 ? `Name one that exists (${near.join(', ')}), leave` : 'Leave'
  throw new Problem(
    `There is no project "${wanted.slice(0, 100)}". ${hint} the project out to start a new one, or register a repository with "echelon project add PATH".`,
  )
}

export async function findProject(sql: Sql, { id, projectName }: Run): Promise<ProjectRow | undefined> {
  return (projectName === null ? undefined : await projectLike(sql, projectName)) ?? projectMadeFor(sql, id)
}

export function makeProject({ database, host }: Core, workspace: Workspace, run: Run): Promise<ProjectRow> {
  return database.transaction(async (sql) => {
    const id = await reserveProjectId(sql)
    const madeMeanwhile = await findProject(sql, run)
    if (madeMeanwhile) return madeMeanwhile

    const { project: ordered } = run.order
    if (ordered !== null) throw new ProjectProblem((say) => say.removed(ordered))

    const wanted = (run.projectName ?? run.title).normalize().slice(0, 60).toWellFormed().trim() || 'project'
    let name = wanted
    for (let copy = 2; await projectByName(sql, name); copy++) name = `${wanted}-${copy}`
    return insertProject(sql, { id, name, host: host.name, ...(await workspace.create(id, name)) }, run.id)
  })
}

/** A run that has delivered, with the project's place and settings as they are now, for running its commands again. */
export function withProjectAsItIs(run: Run, project: ProjectRow): Run {
  if (!run.project || !run.approval) throw new Error(`Run ${run.id} has no approved plan`)
  return {
    ...run,
    project: { ...run.project, ...Project.parse(project) },
    approval: { ...run.approval, settings: project.settings ?? NO_SETTINGS },
  }
}
