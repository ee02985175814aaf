import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { changesIn, OBEDIENT } from '../../support/changes.ts'
import { startCompany, until } from '../../support/company.ts'

test('an outward action carries its own change alone, and nothing that was removed while it waited', async () => {
  const company = await startCompany({
    ...OBEDIENT,
    work: ({ call, sh, folder }) => {
      sh(call.task.brief)
      return { actions: [{ command: `ls > ${folder}/sent`, reason: 'Ship it' }] }
    },
  })
  const { repository, run, deliver, ask } = await changesIn(company)
  const sent = `${company.folder}/sent`
  const approve = (id) => company.decide(id).then(() => company.settled(id))
  writeFileSync(`${repository}/secret`, 's')
  await run('add', 'secret')
  await run('commit', '-m', 'Oops')
  const overSecret = await deliver('echo 1 > one', 'test -f one')
  await run('reset', '--hard', 'HEAD~')
  const [unwanted, wanted] = [
    await deliver('echo 2 > two', 'test -f two'),
    await deliver('echo 3 > three', 'test -f three'),
  ]
  const { id: card } = await company.request(unwanted)
  await ask('discard', unwanted)
  expect((await company.sql('select withdrawn from runs where id = $1', [unwanted]))[0].withdrawn).toEqual({
    [card]: 'ended',
  })

  for (const id of [overSecret, unwanted]) {
    const { status, actions } = await until(() => company.report(id))
    expect([status, actions[0].outcome]).toEqual(['done', 'skipped'])
    expect((await company.cli(['show', `${id}`])).stdout).toMatch(/The command was not run.*you have since/)
  }
  expect(existsSync(sent)).toBe(false)
  expect(await approve(wanted)).toMatchObject({ status: 'done' })
  expect(readFileSync(sent, 'utf8')).toBe('old.txt\nthree\n')

  // Nor does a revision of it go on, since that could deliver nothing.
  company.script({ work: ({ holdAt }) => holdAt('never') })
  const revision = await company.order('Once more', { revises: wanted })
  await until(() => company.calls('work').length > 3)
  await ask('discard', wanted)
  expect(await until(() => company.report(revision))).toMatchObject({ status: 'cancelled' })
})
