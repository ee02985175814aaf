import { expect, test } from 'vitest'
import type { Sql } from '../../../server/src/store/database.ts'
import { loadRun } from '../../../server/src/store/run-states.ts'
import { startCompany, until } from '../../support/company.ts'

const DETAIL = `select run_id from engine.journal union select run_id from diffs
  union select run_id from messages where msg_type = 'handoff' order by 1`
const KEPT = `select (select jsonb_agg(costs) from costs) as costs, (select jsonb_agg(tasks) from tasks) as tasks,
  (select jsonb_agg(runs) from runs where status = 'done') as runs,
  (select jsonb_agg(payload - 'trimmed' || jsonb_build_object(msg_type, content) order by id) from messages
    where msg_type not in ('handoff', 'sitrep')) as conversation`

test('old runs lose their detail, and keep their report, their costs and their use as a start for more', async () => {
  const company = await startCompany({}, { ECHELON_KEEP_DAYS: '7', ECHELON_COUNCIL_TOKENS: '0' })
  // The oldest run cannot be read, which must not hold up the others.
  const damaged = await company.order()
  await company.request(damaged)
  await company.control('cancel', damaged)
  await company.settled(damaged)
  const old = await company.complete()
  await company.sql(`update engine.run_states set revision = default, state = '{}' where run_id = $1`, [
    damaged,
  ])
  const waiting = await company.order()
  await company.request(waiting)
  const [handoff] = await company.messages(old.id, 'handoff')
  await company.sql(
    `insert into messages (msg_type, parent_id, content) values ('agent_message', $1, 'About it')`,
    [handoff.id],
  )
  const page = company.client(company.keys().publishableKey)
  await page.auth.signInWithPassword(company.keys().chairman)

  await company.sql(`update runs set updated_at = now() - interval '8 days'`)
  const before = await company.sql(KEPT)
  await company.stop()
  await company.start()
  await until(async () => (await company.sql(DETAIL)).length === 1)
  expect(await company.sql(DETAIL)).toEqual([{ run_id: waiting }])
  expect(await company.sql(KEPT)).toEqual(before)
  expect((await company.cli(['show', String(old.id)])).stdout).toContain('have been removed')
  const { context } = await loadRun({ query: (text, values) => company.sql(text, values) } as Sql, old.id)
  expect(context).toMatchObject({ sections: [], ending: { status: 'done' }, tasks: [{ summary: 'Wrote a' }] })

  await company.decide(waiting)
  expect(await company.settled(waiting)).toMatchObject({ status: 'done' })
  const more = await company.send({ parent_id: old.message_id, content: 'And another' })
  const [next] = await until(async () => {
    const runs = await company.sql('select * from runs where message_id = $1 and project_id is not null', [
      more.id,
    ])
    return runs.length > 0 && runs
  })
  expect(next.project_id).toBe(old.project_id)

  // A page is told of a deleted row, by its key alone.
  const deleted = await new Promise((resolve) =>
    page
      .channel('gone')
      .on('postgres_changes', { event: 'DELETE', schema: 'public', table: 'tasks' }, ({ old: key }) =>
        resolve(key),
      )
      .on('system', {}, () => void company.sql('delete from tasks where run_id = $1', [old.id]))
      .subscribe(),
  )
  await page.removeAllChannels()
  expect(deleted).toEqual({ run_id: old.id, id: 'a' })
})
