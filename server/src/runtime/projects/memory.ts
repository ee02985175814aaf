// A project's memory, as the agents are told it.
import { mapStrings } from '../../domain/clean.ts'
import type { Memory } from '../../domain/projects/memory.ts'
import { briefHistory, historyEntry, type Recorded, RUNS_SHOWN, wordsFor } from '../../memory/entries.ts'
import { blocks } from '../../memory/markdown.ts'
import type { Sql } from '../../store/database.ts'
import { pastRuns } from '../../store/past-runs.ts'
import { projectsWithoutNotes, saveNotes } from '../../store/project-notes.ts'
import { lockProject, projectById } from '../../store/projects.ts'
import type { Repository } from '../../workspace/contract.ts'
import { type Notebook, openNotebook } from '../../workspace/notebook.ts'
import type { Core } from '../context.ts'

export async function openNotes(
  database: Sql,
  repository: Repository,
  project: number,
  commit: string,
): Promise<Notebook & { isPrivate: boolean }> {
  const [notebook, row] = await Promise.all([
    openNotebook(repository, commit),
    projectById(database, project),
  ])
  const usual = (row?.home ?? row)?.managed || notebook.hasNotes ? 'repo' : 'private'
  return { ...notebook, isPrivate: (row?.notes ?? usual) === 'private' }
}

/** The history comes from the database, since notes in a repository tell only of accepted work. */
export async function recall(
  { database, redact }: Pick<Core, 'database' | 'redact'>,
  repository: Repository,
  project: number,
  commit: string,
): Promise<Memory> {
  const [notebook, runs] = await Promise.all([
    openNotes(database, repository, project, commit),
    latestRuns(database, redact, project),
  ])
  const unwritten = notebook.isPrivate ? '' : undefined
  const whole = notebook.recall({ notes: historyOf(runs) || unwritten, dashboard: unwritten })
  const { notes, dashboard } = notebook.recall({
    notes: historyOf(runs, briefHistory) || unwritten,
    dashboard: '',
  })
  return mapStrings({ ...whole, brief: blocks(dashboard, notes) }, redact)
}

async function latestRuns(sql: Sql, redact: Core['redact'], project: number): Promise<Recorded[]> {
  return mapStrings(await pastRuns(sql, project, RUNS_SHOWN), redact)
}

function historyOf(runs: Recorded[], write: typeof historyEntry = historyEntry): string {
  return runs.length > 0 ? write(runs, wordsFor(runs.map(({ title }) => title))) : ''
}

/** For the page and `echelon memory`, in the transaction that ends a run or settles a change. */
export async function publishNotes({ redact }: Core, sql: Sql, project: number): Promise<void> {
  if (await lockProject(sql, project))
    await saveNotes(sql, project, historyOf(await latestRuns(sql, redact, project)))
}

/** After an upgrade, or a restore of an older backup. */
export async function publishMissingNotes(core: Core): Promise<void> {
  for (const project of await projectsWithoutNotes(core.database))
    await core.database.transaction((sql) => publishNotes(core, sql, project))
}
