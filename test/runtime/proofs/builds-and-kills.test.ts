import { existsSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { countSuite } from '../../../scripts/rig/counted-suite.ts'
import { foundCompany, until } from '../../support/company.ts'

test("a known suite runs again where a task's check needs what it builds", async () => {
  const company = await foundCompany()
  const shop = await countSuite(company, 'mkdir -p dist && ls > dist/names')
  await shop.complete('a')

  // Without the build this check would fail on the old code too, and so seem to test the change.
  company.script({ plan: ({ task }) => ({ tasks: [task('b', { checks: ['grep -q a.txt dist/names'] })] }) })
  const run = await company.complete('Add b', { project: 'shop' })
  expect((await company.report(run.id)).proofs).toContainEqual(
    expect.objectContaining({ name: 'seen_failing', result: 'fails' }),
  )
})

test('a group of merges whose check outlives the server is checked once, and split to blame one task', async () => {
  const company = await foundCompany()
  const [hold, held] = ['hold', 'held'].map((name) => path.join(company.folder, name))
  const waits = `while [ -e ${hold} ] && [ $(ls | wc -l) = 4 ]; do touch ${held}; sleep 0.1; done`
  const shop = await countSuite(company, `${waits} && ! [ $(cat *.txt | grep -c clash) = 2 ]`)
  company.script({
    plan: ({ task }) => ({
      tasks: [task('a'), ...['b', 'c', 'd'].map((id) => task(id, { needs: ['a'] }))],
    }),
    work: async ({ call, attempt, write, holdAt }) => {
      if (call.task.id > 'b') await holdAt(call.task.id)
      write(`${call.task.id}.txt`, attempt === 1 && 'bd'.includes(call.task.id) ? 'clash\n' : 'fine\n')
    },
  })
  writeFileSync(hold, '')
  const run = await company.order('Add four', { project: 'shop' })
  await company.decide(run)
  const isAt = async (id, stage) =>
    (await company.sql('select from tasks where id = $1 and stage = $2', [id, stage])).length > 0
  await until(() => isAt('b', 'merged'))
  company.release('c')
  await until(() => isAt('c', 'merge'))
  company.release('d')
  await until(() => existsSync(held))
  await company.stop('SIGKILL')
  rmSync(hold)
  await company.start()

  expect((await company.settled(run)).status).toBe('done')
  expect(
    company
      .calls('work')
      .map(({ task }) => task.id)
      .toSorted(),
  ).toEqual(['a', 'b', 'c', 'd', 'd'])
  // Only a failure has its second try.
  const runs = [...Map.groupBy(shop.newRuns(), (tree) => tree).values()].map(({ length }) => length)
  expect(runs.filter((times) => times > 1)).toEqual([2])
})
