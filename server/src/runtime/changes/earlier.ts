// What a new run is told of a change that was delivered before.
import type { ChangeRow } from '../../domain/projects/change.ts'
import { NO_SETTINGS } from '../../domain/projects/project.ts'
import { Earlier } from '../../domain/runs/revision.ts'
import { unique } from '../../domain/unique.ts'
import { wordsOf } from '../../pipeline/core/chairman-words.ts'
import type { Sql } from '../../store/database.ts'
import { loadRun } from '../../store/run-states.ts'

/** How many of the latest orders are kept, beside the first. */
const LATER_ORDERS = 20

export async function recallChange(sql: Sql, change: ChangeRow): Promise<Earlier> {
  const run = (await loadRun(sql, change.latest_run_id)).context
  const { approval, tasks } = run
  // A run that only followed up on another change began a conversation of its own.
  const earlier = run.id === change.run_id ? null : run.earlier
  const summary = tasks.map((task) => task.summary).join('\n\n')
  const [first, ...later] = [...(earlier?.conversation ?? []), { said: wordsOf(run), summary }]
  const messages = tasks.flatMap(({ message }) => message || [])
  return Earlier.parse({
    ...change,
    messages: messages.length > 0 ? messages : (earlier?.messages ?? []),
    conversation: [first, ...later.slice(-LATER_ORDERS)],
    approved: {
      settings: approval?.settings ?? NO_SETTINGS,
      checks: approval?.checks ?? [],
      sil: approval?.sil ?? 1,
      budget: run.order.budget,
      tasks: tasks.map(({ spec, domain }) => ({ ...spec, domain })),
      requirements: approval?.requirements ?? [],
      files: unique([...(earlier?.approved.files ?? []), ...tasks.flatMap((task) => task.approved)]),
    },
    fixedChecks: run.fixedChecks,
    isAdjusted: false,
  })
}
