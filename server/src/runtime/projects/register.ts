// Works out the row of a project that is added or changed. A command stores it through the API, and the server by SQL.
import { realpath } from 'node:fs/promises'
import path from 'node:path'
import { z } from 'zod'
import type { ProjectRow } from '../../domain/company/rows.ts'
import { plainText } from '../../domain/excerpt.ts'
import { isAddress } from '../../domain/projects/naming.ts'
import {
  INTEGRATION_BRANCH,
  integrationBranchOf,
  type Location,
  placeOf,
  ProjectSettings,
} from '../../domain/projects/project.ts'
import type { ProjectEdit } from '../../domain/projects/requests.ts'
import { ProjectProblem } from '../../domain/text/project.ts'
import { offerFor } from '../../guidance/commands/offer.ts'
import type { Workspace } from '../../workspace/contract.ts'
import { remoteAddress } from '../../workspace/user/inspect.ts'
import { freeName } from '../../workspace/user/kept-branches.ts'
import { gitDirOf } from '../../workspace/user/git-dir.ts'

export interface Registry {
  workspace: Workspace
  projects: ProjectRow[]
  /** The machine that this runs on. Null in a company that no server has joined yet. */
  host: string | null
}

type NewProject = Location & Pick<ProjectRow, 'name' | 'remote' | 'host' | 'offer'>

/** Settings that cannot be used. */
export class BadSettings extends ProjectProblem {}

export async function projectToAdd(
  registry: Registry,
  wanted: { path: string; name?: string | null | undefined },
): Promise<NewProject> {
  const { workspace, projects, host } = registry
  const repository = await workspace.inspect(wholePath(wanted.path))
  const ofFolder = plainText(path.basename(placeOf(repository))).replaceAll(/\s+/g, ' ')
  const name = (wanted.name?.trim() || ofFolder.trim()).normalize()
  const integration_branch = await claimPlace(projects, host, repository)
  if (!/^\P{Cc}{1,100}$/u.test(name)) throw new ProjectProblem((say) => say.badName)
  const namesake = projects.find((other) => other.name.normalize().toLowerCase() === name.toLowerCase())
  if (namesake) throw new ProjectProblem((say) => say.nameTaken(name, placeOf(namesake)))
  const offer = await offerFor(workspace.committedFiles(repository), repository.folder)
  return { name, ...repository, integration_branch, host, offer }
}

/** The columns to update. A project that the chairman has set up is kept, even while it is empty. */
export async function projectUpdate(
  registry: Registry,
  project: ProjectRow,
  edit: ProjectEdit,
): Promise<Partial<ProjectRow>> {
  const { settings, standing_tokens, notes, remote, issue_label } = edit
  return {
    provisional: false,
    ...(settings && { settings: parseSettings({ ...project.settings, ...settings }) }),
    ...(movesProject(edit) && (await relocation(registry, project, edit))),
    ...(standing_tokens !== undefined && { standing_tokens }),
    ...(notes && { notes }),
    ...(issue_label !== undefined && { issue_label }),
    ...(remote !== undefined && { remote: remote && remoteAddress(remote, project.path) }),
  }
}

export const movesProject = (edit: ProjectEdit): boolean =>
  edit.path !== undefined || edit.branch !== undefined

/** The server's own working folder means nothing to whoever sent the path. */
function wholePath(given: string): string {
  if (isAddress(given)) throw new ProjectProblem((say) => say.address(remoteAddress(given, '/')))
  if (!/^(~$|~?\/)/.test(given)) throw new ProjectProblem((say) => say.notWhole(given))
  return given
}

function parseSettings(settings: unknown): ProjectSettings {
  const parsed = z.strictObject(ProjectSettings.shape).safeParse(settings)
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues.map(
    (issue) => `${String(issue.path[0] ?? 'settings')}: ${issue.message}.`,
  )
  throw new BadSettings((say) => say.badSettings(faults.join('\n')))
}

/** Refuses a place that is another project's, and gives an integration branch that none of them has. */
async function claimPlace(
  others: ProjectRow[],
  host: string | null,
  wanted: Pick<Location, 'path' | 'folder' | 'integration_branch'>,
): Promise<string> {
  // Linked worktrees share their branches.
  const repositoryAt = async (checkout: string): Promise<string> =>
    realpath((await gitDirOf(checkout).catch(() => null)) ?? checkout).catch(() => checkout)
  const taken: string[] = []
  for (const other of others) {
    const site = [other, other.home].find((each) => each?.host === host)
    if (site?.path === wanted.path && other.folder === wanted.folder)
      throw new ProjectProblem((say) => say.placeTaken(placeOf(wanted), other.name))
    if (site && (await repositoryAt(site.path)) === (await repositoryAt(wanted.path)))
      taken.push(integrationBranchOf(other))
  }
  const own = integrationBranchOf(wanted)
  return taken.includes(own) ? freeName(INTEGRATION_BRANCH, taken) : own
}

async function relocation(
  { workspace, projects, host }: Registry,
  project: ProjectRow,
  wanted: ProjectEdit,
): Promise<Partial<ProjectRow>> {
  const { host: ownHost, path: ownPath } = project.home ?? project
  if (ownHost !== null && ownHost !== host)
    throw new ProjectProblem((say) => say.otherHost(project.name, ownHost))
  const found = await workspace.relocate(
    { ...project, path: ownPath },
    { path: wanted.path && wholePath(wanted.path), branch: wanted.branch },
  )
  const others = projects.filter(({ id }) => id !== project.id)
  const integration_branch = await claimPlace(others, host, { ...project, ...found })
  const site = project.home ? { home: { ...project.home, path: found.path } } : { path: found.path }
  return { ...site, folder: found.folder, branch: found.branch, integration_branch }
}
