import type { Run } from '../domain/runs/run.ts'
import type { Transaction } from './database.ts'
import { loadRun, saveState } from './run-states.ts'
import { LIVE } from './runs.ts'

/** The chain of command at work. What the chairman said, was asked and was told is never among them. */
const DETAIL = `run_id = $1 and msg_type in ('opord', 'handoff', 'debate', 'sitrep')`

const CLAIM = `
  insert into engine.trimmed
  select id from public.runs
  where not ${LIVE} and updated_at < now() - make_interval(days => $1)
    and not exists (select from engine.trimmed where run_id = runs.id)
    and not exists (select from public.changes where state = 'pending' and runs.id in (run_id, latest_run_id))
    and not exists (select from engine.unconverted_runs where run_id = runs.id)
    and not exists (select from public.calls where run_id = runs.id and ended_at is null)
  order by id limit 1
  on conflict do nothing returning run_id`

/** Removes the detail of one run that ended more than `days` ago. False when there is none left. */
export async function trimOldRun(sql: Transaction, days: number): Promise<boolean> {
  const [claimed] = await sql.query<{ run_id: number }>(CLAIM, [days])
  if (!claimed) return false
  // A state that cannot be read stays as it is. After an error of the database, the next statement fails too.
  const stored = await loadRun(sql, claimed.run_id, { lock: true }).catch(() => null)
  if (stored) await saveState(sql, { ...stored, context: withoutDetail(stored.context) }, stored)
  for (const statement of [
    `update public.messages set parent_id = (select message_id from public.runs where id = $1)
     where parent_id in (select id from public.messages where ${DETAIL}) and (${DETAIL}) is not true`,
    `delete from public.messages where ${DETAIL}`,
    `update public.messages set payload = payload || '{"trimmed": true}'
     where id = (select message_id from public.runs where id = $1)`,
    'delete from public.diffs where run_id = $1',
    'delete from public.comparisons where run_id = $1',
    'delete from public.screenshots where run_id = $1',
    'delete from public.attachments where message_id in (select id from public.messages where run_id = $1)',
    // That an outward action was begun is never forgotten.
    `delete from engine.journal where run_id = $1 and key not like 'action %'`,
  ])
    await sql.query(statement, [claimed.run_id])
  return true
}

/** An ended run is still read for its project, its verdict and its tasks' summaries. */
function withoutDetail(run: Run): Run {
  const tasks = run.tasks.map((task) => ({
    ...task,
    spec: { ...task.spec, brief: task.spec.title, criteria: [] },
    results: [],
    files: [],
    launch: null,
  }))
  const debate = { opinions: [], rebuttals: [], ruling: null }
  return { ...run, tasks, debate, opord: null, delegations: [], sections: [], results: [], sitreps: [] }
}
