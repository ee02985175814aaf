// The store against real Postgres. The server that brings it up has no job of this run, and leaves it alone.
import { expect, onTestFinished, test } from 'vitest'
import { advance } from '../../server/src/pipeline/advance.ts'
import { openDatabase } from '../../server/src/store/database.ts'
import { deleteWait, listWaits, saveWait } from '../../server/src/store/provider-waits.ts'
import { loadRun, saveState } from '../../server/src/store/run-states.ts'
import { Simulator } from '../pipeline/simulator.ts'
import { startCompany } from '../support/company.ts'

const RUN = `
  with summons as (insert into messages (msg_type) values ('agent_message') returning id)
  insert into runs (id, message_id, status) overriding system value select 7, id, 'done' from summons`

const task = (id) => ({ id, title: id, brief: id, size: 'S', needs: [], checks: ['true'], criteria: [] })

test('a run is written change by change, and reads right after a rollback and after another host', async () => {
  const company = await startCompany()
  const database = openDatabase(company.keys().dbUrl)
  onTestFinished(() => database.close())
  await database.query(RUN)

  const history = []
  const plan = () => ({ tasks: Array.from({ length: 12 }, (_, n) => task(`t${n}`)) })
  const watch = ({ stored, clock }, event) => history.push({ stored, event: { ...event, at: clock } })
  const sim = new Simulator({ plan }, { watch })
  await saveState(database, sim.stored, null)
  sim.approve()

  const take = async (sql, event) => {
    const before = await loadRun(sql, 7, { lock: true })
    await saveState(sql, advance(before, event).stored, before)
  }
  const partsWritten = []
  for (const [index, { stored, event }] of history.entries()) {
    if (index % 10 === 0) {
      // Nobody waits for the statement that fails, and it is still the one that is reported.
      const cancelled = database.transaction(async (sql) => {
        await take(sql, { type: 'cancel', at: 0 })
        await sql.write('select 1 / $1::int', [0])
        if (index % 20 === 0) await sql.query('select')
      })
      await expect(cancelled).rejects.toThrow('division by zero')
    }
    const parts = await database.transaction(async (sql) => {
      await take(sql, event)
      return sql.query('select from engine.run_parts where xmin = pg_current_xact_id()::xid')
    })
    partsWritten.push(parts.length)
    // What another host's write looks like from here.
    if (index % 7 === 0) await database.query('update engine.run_states set revision = gen_random_uuid()')
    expect(await loadRun(database, 7)).toEqual(stored)
  }

  expect(sim.row.status).toBe('done')
  expect(partsWritten.filter((count) => count > 0 && count <= 3).length).toBeGreaterThan(history.length / 2)
  expect(await database.query('select from engine.run_parts')).toEqual([])

  // A host has its own waits for a provider, and those that a restore left on no host.
  await database.query(
    `insert into hosts select (jsonb_populate_record(hosts, jsonb_build_object('name', 'other', 'folder_id', gen_random_uuid()))).* from hosts`,
  )
  for (const host of ['other', 'gone', 'own'])
    await saveWait(database, host, { provider: 'claude', hold: { host } as never, strikes: 1 })
  expect((await listWaits(database, 'own')).map(({ hold }) => hold)).toEqual([
    { host: 'gone' },
    { host: 'own' },
  ])
  await deleteWait(database, 'own', 'claude')
  expect(await database.query('select host from engine.provider_waits')).toEqual([{ host: 'other' }])

  // A migration by another host changes a table under a prepared statement.
  const read = () => database.query('select * from engine.provider_waits where provider = $1', ['none'])
  await read()
  await company.sql('alter table engine.provider_waits add column added integer')
  await expect(read()).rejects.toMatchObject({ name: 'Outage' })
  expect(await read()).toEqual([])
})
