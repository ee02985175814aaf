// The chairman's requests to accept, discard or undo. A project's are carried out one by one, and each gets one answer.
import type { MessageRow } from '../../domain/company/rows.ts'
import { messageOf } from '../../domain/problem.ts'
import type { ChangeAction, ChangeAnswer, ChangeRequest, Named } from '../../domain/projects/change.ts'
import type { ChangeJob } from '../../domain/runs/job.ts'
import type { Said } from '../../domain/runs/run.ts'
import { answerInBoth } from '../../domain/text/change-answers.ts'
import { changeOfRun, deleteRequest, insertRequest, oldestRequest } from '../../store/changes.ts'
import { Outage, type Transaction } from '../../store/database.ts'
import type { JobQueue } from '../../store/jobs.ts'
import { findMessage } from '../../store/messages.ts'
import { lockProject } from '../../store/projects.ts'
import { warning } from '../../system/coalesce.ts'
import type { Core } from '../context.ts'
import { openLane } from '../jobs/lanes.ts'
import type { Owner } from '../jobs/owner.ts'
import { Cutoff } from '../jobs/supervise.ts'
import { tell } from '../tell.ts'
import { Refusal } from './refusal.ts'
import { type RemovalParts, tellRunsOfRemovals } from './removed-work.ts'
import { settle } from './settle.ts'
import type { TrialParts } from './trial.ts'

interface RequestResult {
  message: number
  texts: Said
  answer: ChangeAnswer
}

/** Queues the request of a `control` message, or refuses it at once. */
export async function takeRequest(
  { core, queue }: { core: Core; queue: JobQueue },
  sql: Transaction,
  message: MessageRow,
  action: ChangeAction,
  named: Named[],
): Promise<void> {
  const refuse = (refusal: Refusal): Promise<void> =>
    answer(core, sql, refused({ message: message.id, action, changes: named }, refusal))
  const changes: Named[] = []
  const projects = new Set<number>()
  for (const { run_id, revision } of named) {
    const change = await changeOfRun(sql, run_id)
    if (!change) return refuse(new Refusal((say) => say.noChange(run_id)))
    changes.push({ run_id: change.run_id, revision })
    projects.add(change.project_id)
  }
  const project = projects.size === 1 && (await lockProject(sql, [...projects][0] ?? 0))
  if (!project) return refuse(new Refusal((say) => say.twoProjects))
  const host = (core.config.hosted && project.host) || core.host.name
  if (project.home) return refuse(new Refusal((say) => say.away(project.name, host)))
  await insertRequest(sql, message.id, project.id, { action, changes })
  await queue.add(sql, host, [{ owner: 'change', project: project.id }])
}

export function changeOwner(
  parts: TrialParts & RemovalParts & { queue: JobQueue },
): Owner<ChangeJob, RequestResult> {
  const { core, queue } = parts
  const lane = openLane(Math.max(core.config.slots, 2))
  return {
    // It asks about SCRAM and the sandbox itself, and only if a check has to run.
    needs: async ({ project }) => ({ lane, group: project, agent: null, isHarmless: true }),
    async perform({ project }, attempt) {
      const request = await oldestRequest(core.database, project)
      if (!request) return null
      try {
        const settled = await settle(parts, attempt, project, request)
        await tellRunsOfRemovals(parts, project).catch(warning(attempt.log, 'A card is withdrawn later'))
        // A pull request's card is about a pending change.
        core.signals.emit('pr')
        const { message } = request
        const result = { message, texts: answerInBoth(settled.answer), answer: answerOf(request, true) }
        return { ok: true, result }
      } catch (error) {
        const isStopped = error instanceof Cutoff && error.cause === 'stopped' && parts.scram.isOn()
        if (error instanceof Outage || attempt.signal.aborted || isStopped) throw error
        return { ok: true, result: refused(request, error) }
      }
    },
    async takeResult(sql, { project }, outcome) {
      // The lock keeps a new request from finding this job still queued, and then being missed by it.
      await lockProject(sql, project)
      const oldest = await oldestRequest(sql, project)
      if (outcome.ok) await answer(core, sql, outcome.result)
      else if (oldest && outcome.failure.reason !== 'interrupted')
        await answer(core, sql, refused(oldest, outcome.failure.message))
      if (await oldestRequest(sql, project))
        await queue.add(sql, core.host.name, [{ owner: 'change', project }])
    },
    async takeLoss() {},
  }
}

function answerOf({ action, changes }: ChangeRequest, done: boolean, needs: number[] = []): ChangeAnswer {
  return { action, done, changes: [...new Set(changes.map(({ run_id }) => run_id))], needs }
}

function refused(request: ChangeRequest & { message: number }, cause: unknown): RequestResult {
  const { texts, needs } = cause instanceof Refusal ? cause : new Refusal(() => messageOf(cause))
  return { message: request.message, texts, answer: answerOf(request, false, needs) }
}

async function answer(
  core: Core,
  sql: Transaction,
  { message, texts, answer: payload }: RequestResult,
): Promise<void> {
  const parent = await findMessage(sql, message)
  await deleteRequest(sql, message)
  if (parent) await tell(core, sql, { texts, run: parent.run_id, parent, payload, isFault: !payload.done })
}
