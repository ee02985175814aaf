import type { Figure } from '../suite.ts'
import { compare, type Cost, costOf, total } from './cost.ts'
import { startSubject, type Subject } from './subject.ts'

const ROUNDS = 6

/** The tasks of each order in a round. */
const ROUND = [1, 0, 0, 0, 1, 0, 0, 0]

/** Copies the first run, which has one task, with all its rows. The triggers would give each order again. */
const fill = (messages: number): string => `
  begin;
  set local session_replication_role = replica;
  create temporary table copies on commit drop as
    select nextval(pg_get_serial_sequence('runs', 'id')) as run
    from generate_series(1, (${messages} - (select count(*) from messages)) / (select count(*) from messages where run_id = 1));
  insert into messages (key, run_id, agent_id, msg_type, content, payload)
    select run || ':' || key, run, agent_id, msg_type, content, payload from copies, messages where run_id = 1 order by run, id;
  insert into runs overriding system value
    select copy.* from copies, runs, jsonb_populate_record(runs, jsonb_build_object(
      'id', run, 'message_id', (select min(id) from messages where run_id = run))) copy where runs.id = 1;
  insert into tasks
    select copy.* from copies, tasks, jsonb_populate_record(tasks, jsonb_build_object('run_id', run)) copy where tasks.run_id = 1;
  insert into calls
    select copy.* from copies, calls, jsonb_populate_record(calls, jsonb_build_object(
      'id', gen_random_uuid(), 'run_id', run, 'chain', null)) copy where calls.run_id = 1;
  insert into engine.run_states (run_id, state) select run, state from copies, engine.run_states where run_id = 1;
  insert into engine.journal (run_id, key, event) select run, key, event from copies, engine.journal where run_id = 1 order by run, id;
  commit`

/** Two companies take the same orders in turn, so that whatever else the machine does falls on both. */
export async function measureMessages(many: number, signal: AbortSignal): Promise<Figure[]> {
  const few = Math.round(many / 10)
  await using small = await startSubject(signal)
  await using large = await startSubject(signal)
  await age(small, few)
  await age(large, many)
  const [ofSmall, ofLarge]: [Cost[], Cost[]] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    ofSmall.push(await playRound(small))
    ofLarge.push(await playRound(large))
  }
  const sizes = `${many.toLocaleString('en')} messages beside ${few.toLocaleString('en')}`
  return compare(sizes, total(ofSmall), total(ofLarge))
}

async function age(subject: Subject, messages: number): Promise<void> {
  await subject.complete(1)
  await subject.connection.query(fill(messages))
  // As Postgres would have done by itself while the company grew.
  await subject.connection.query('vacuum analyze')
  await subject.connection.query('checkpoint')
  await playRound(subject)
}

function playRound(subject: Subject): Promise<Cost> {
  return costOf(subject, async () => {
    for (const tasks of ROUND) await subject.complete(tasks)
  })
}
