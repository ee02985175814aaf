// The controls `project_add` and `project_set`. Each gets one reply, whose `done` says how it went.
import type { z } from 'zod'
import type { MessageRow, ProjectRow } from '../../domain/company/rows.ts'
import { Problem } from '../../domain/problem.ts'
import { placeOf } from '../../domain/projects/project.ts'
import type { ProjectAdd, ProjectSet } from '../../domain/projects/requests.ts'
import type { Said } from '../../domain/runs/run.ts'
import { ProjectProblem, projectTexts } from '../../domain/text/project.ts'
import type { Transaction } from '../../store/database.ts'
import { listProjects, lockProject, registerProject, updateProject } from '../../store/projects.ts'
import type { Workspace } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'
import { knownProject } from '../projects/project.ts'
import { projectToAdd, projectUpdate, type Registry } from '../projects/register.ts'
import { tell } from '../tell.ts'

interface Parts {
  core: Core
  workspace: Workspace
}

export function addProject(
  parts: Parts,
  sql: Transaction,
  message: MessageRow,
  wanted: z.infer<typeof ProjectAdd>,
): Promise<void> {
  return answer(parts.core, sql, message, async () => {
    const row = await projectToAdd(await registryOf(parts, sql, wanted.host), wanted)
    const project = await registerProject(sql, row)
    return [project, projectTexts((say) => say.added(project.name, placeOf(project), project.branch))]
  })
}

export function setProject(
  parts: Parts,
  sql: Transaction,
  message: MessageRow,
  { project: wanted, host, ...edit }: z.infer<typeof ProjectSet>,
): Promise<void> {
  return answer(parts.core, sql, message, async () => {
    if (Object.keys(edit).length === 0) throw new ProjectProblem((say) => say.nothingToSet)
    const id = typeof wanted === 'number' ? wanted : (await knownProject(sql, wanted)).id
    const project = await lockProject(sql, id)
    if (!project) throw new Problem(`There is no project ${id}. "echelon project list" names them.`)
    await updateProject(sql, {
      ...project,
      ...(await projectUpdate(await registryOf(parts, sql, host), project, edit)),
    })
    return [project, projectTexts((say) => say.changed(project.name))]
  })
}

/** The inbox leaves a message for another host to that host, while it is online. */
async function registryOf(
  { core, workspace }: Parts,
  sql: Transaction,
  host?: string | null,
): Promise<Registry> {
  if (host && host !== core.host.name) throw new ProjectProblem((say) => say.hostAway(host))
  return { workspace, projects: await listProjects(sql), host: core.host.name }
}

async function answer(
  core: Core,
  sql: Transaction,
  parent: MessageRow,
  act: () => Promise<[ProjectRow, Said]>,
): Promise<void> {
  try {
    const [{ id }, texts] = await act()
    await tell(core, sql, { texts, run: null, parent, payload: { done: true, project_id: id } })
  } catch (error) {
    if (!(error instanceof ProjectProblem)) throw error
    await tell(core, sql, { texts: error.texts, run: null, parent, payload: { done: false }, isFault: true })
  }
}
