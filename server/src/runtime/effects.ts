// One effect of a transition, inside its transaction. Jobs are queued together, in transition.ts.
import type { Effect } from '../pipeline/effects.ts'
import { halt } from '../store/company.ts'
import type { Transaction } from '../store/database.ts'
import { insertOrder, insertPost } from '../store/messages.ts'
import { saveApproval } from '../store/projects.ts'
import type { Runtime } from './context.ts'
import { remember } from './memory.ts'
import { projectLike } from './project.ts'
import { hireOfficer } from './staffing.ts'

export async function carryOutEffect(
  runtime: Runtime,
  sql: Transaction,
  run: number,
  effect: Effect,
): Promise<void> {
  switch (effect.type) {
    case 'post':
      return insertPost(sql, run, effect.post)
    case 'save_approval':
      return saveApproval(sql, effect)
    case 'stop_job':
      return sql.afterCommit(() => runtime.signals.emit('withdrawn', { run, job: effect.job }))
    case 'scram':
      await halt(sql, effect.scram)
      return sql.afterCommit(() => void runtime.brake.during(async () => {}))
    case 'hire_officer':
      return hireOfficer(runtime, sql, effect.draft)
    case 'give_order': {
      const project = effect.project === null ? undefined : await projectLike(sql, effect.project)
      const key = `proposal:${run}:${effect.request}`
      return insertOrder(sql, {
        key,
        content: effect.text,
        payload: { project: project?.name, proposed_by_run: run },
      })
    }
    case 'remember': {
      const project = await projectLike(sql, effect.project)
      return project && remember(runtime, sql, { project: project.id, text: effect.text })
    }
    case 'start_job':
    case 'tidy':
      return
  }
}
