// What each outward action would send out, for its card.
import type { StepOf } from '../../domain/runs/job.ts'
import type { Outgoing } from '../../domain/runs/outgoing.ts'
import type { Run } from '../../domain/runs/run.ts'
import { unique } from '../../domain/unique.ts'
import type { Results } from '../../pipeline/core/events.ts'
import { saveComparisons } from '../../store/diffs.ts'
import { lastSuccess } from '../../store/past-actions.ts'
import type { Repository } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'
import { projectOf } from '../projects/folders.ts'
import { diffRows } from './diffs.ts'

const FILES_ON_CARD = 20

/** A push sends every commit that the remote lacks, the user's own too. */
const PUSH = /\bgit\b.*\bpush\b|\bgh pr create\b/s

type Point = Pick<Outgoing, 'against' | 'name' | 'base'>

export async function compareActions(
  core: Core,
  repository: Repository,
  run: Run,
  { commit: head, commands }: StepOf<'compare_actions'>,
): Promise<Results['compare_actions']> {
  const project = projectOf(run)
  const { branch, remote } = await repository.forkPoints(run.delivery?.tip ?? head, head)

  async function pointFor(command: string): Promise<Point> {
    if (remote && PUSH.test(command)) return { against: 'remote', name: remote.name, base: remote.commit }
    const last = await lastSuccess(core.database, project.id, command)
    if (last && (await repository.has(last.commit)))
      return { against: 'last_run', name: String(last.run), base: last.commit }
    return { against: 'branch', name: project.branch, base: branch }
  }

  const compared: Results['compare_actions'] = []
  for (const command of commands) {
    const point = await pointFor(command)
    const changes = await repository.changes(point.base, head)
    compared.push({
      command,
      outgoing: { ...point, count: changes.length, changes: changes.slice(0, FILES_ON_CARD) },
    })
  }
  const comparisons = await Promise.all(
    unique(compared.map(({ outgoing }) => outgoing.base)).map(async (base) => {
      return {
        name: base,
        base,
        head,
        earlier: null,
        files: await diffRows(core, repository, { base, head }),
      }
    }),
  )
  await core.database.transaction((sql) =>
    saveComparisons(sql, { run_id: run.id, kind: 'outgoing' }, comparisons),
  )
  return compared
}
