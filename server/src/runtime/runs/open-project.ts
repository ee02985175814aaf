// Gives a run its project, the commit that it starts from, and what the project remembers.
import { Project } from '../../domain/projects/project.ts'
import { tokensForSize } from '../../domain/runs/budget.ts'
import type { Size } from '../../domain/runs/replies.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Results } from '../../pipeline/core/events.ts'
import { hasDrafts } from '../../pipeline/requests/actions.ts'
import { latestExchanges } from '../../store/answers.ts'
import { changeOfRun } from '../../store/changes.ts'
import { taskHistory } from '../../store/projects.ts'
import type { Workspace } from '../../workspace/contract.ts'
import { recallChange } from '../changes/earlier.ts'
import { findBranchStart, findStart } from '../changes/start.ts'
import { type IssueParts, issuesIn } from '../projects/issues.ts'
import { recall } from '../projects/memory.ts'
import { findProject, makeProject } from '../projects/project.ts'

const NO_MEMORY = { notes: '', dashboard: '', checklist: { done: 0, total: 0 } }

export async function openProject(
  parts: IssueParts & { workspace: Workspace },
  run: Run,
): Promise<Results['open_project']> {
  const { core, workspace } = parts
  const { database, redact } = core
  const row = (await findProject(database, run)) ?? (await makeProject(core, workspace, run))
  const { id, settings } = row
  const { empty, ...start } = await (hasDrafts(run)
    ? findBranchStart(parts, id)
    : findStart(parts, id, run.order.revises))
  // Read again, now that what the user did in git is taken in.
  const change = run.order.revises === null ? undefined : await changeOfRun(database, run.order.revises)
  const history = await taskHistory(database, id)
  const sized = (size: Size): number =>
    tokensForSize(
      size,
      history.filter((task) => task.size === size).map(({ tokens }) => tokens),
    )
  const sizes = { S: sized('S'), M: sized('M'), L: sized('L') }
  return {
    project: { ...Project.parse(row), settings, empty, sizes },
    ...start,
    earlier: change && (await recallChange(database, change)),
    answered: run.answered.length > 0 ? undefined : await latestExchanges(database, id, run.id),
    issues: await issuesIn(parts, run, row),
    memory: empty ? NO_MEMORY : await recall({ database, redact }, workspace.open(row), id, start.base),
  }
}
