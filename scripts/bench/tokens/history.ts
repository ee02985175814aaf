// The size of `intake` as a company's past grows.
import { type Company, temporaryCompany } from '../../rig/company.ts'
import type { LoggedCall } from '../../rig/script.ts'

const PROJECTS = 5

/** Ended runs with their messages, spread over the projects. One in three failed. The triggers would give each order again. */
const pastRuns = (total: number): string => `
  begin;
  set local session_replication_role = replica;
  insert into projects overriding system value
    select copy.* from generate_series(2, ${PROJECTS}) n, projects, jsonb_populate_record(projects, jsonb_build_object(
      'id', n, 'made_for_run', null, 'name', 'project-' || n, 'path', '/nowhere/' || n)) copy where projects.id = 1 on conflict (id) do nothing;
  create temporary table copies on commit drop as
    select nextval(pg_get_serial_sequence('runs', 'id')) as run from generate_series(1, ${total} - (select count(*) from runs));
  insert into messages (key, run_id, agent_id, msg_type, content, payload)
    select run || ':' || key, run, agent_id, msg_type, content, payload from copies, messages where run_id = 1 order by run, id;
  insert into runs overriding system value
    select copy.* from copies, runs, jsonb_populate_record(runs, jsonb_build_object(
      'id', run, 'message_id', (select min(id) from messages where run_id = run), 'project_id', 1 + run % ${PROJECTS})
      || case when run % 3 = 0 then jsonb_build_object(
        'status', 'failed', 'reason', 'A check failed: TypeError in project-' || 1 + run % ${PROJECTS}) else '{}' end) copy
    where runs.id = 1;
  insert into engine.run_states (run_id, state) select run, state from copies, engine.run_states where run_id = 1;
  commit`

/** The company must have ended one run, on its only project. That run is copied until it has had `total`. */
async function intakeAfter(company: Company, total: number): Promise<LoggedCall> {
  await company.sql(pastRuns(total))
  company.script({ intake: () => ({ route: 'answer' }) })
  await company.settled(await company.order('How is it going?'))
  return company.calls('intake').at(-1) as LoggedCall
}

/** One call for each count of past runs. */
export async function measureIntake(counts: number[], signal: AbortSignal): Promise<LoggedCall[]> {
  await using company = await temporaryCompany('bench', {
    intake: () => ({ project: 'project-1', title: 'Add a search box to the list of orders' }),
  })
  await company.start()
  await company.complete('Add a search box above the list of orders, which filters it as I type')
  const calls: LoggedCall[] = []
  for (const count of counts) {
    signal.throwIfAborted()
    calls.push(await intakeAfter(company, count))
  }
  return calls
}
