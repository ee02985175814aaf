import { existsSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { BOT_TOKEN } from '../../scripts/rig/telegram.ts'
import { startCompany, until } from '../support/company.ts'
import { makeRepository } from '../support/git.ts'
import { CHAIRMAN, openPhone } from './phone.ts'

const orders = (company) => company.sql(`select * from messages where msg_type = 'user_message' order by id`)

test('an order with files goes from the phone to an accepted change', async () => {
  const phone = await openPhone()
  const { fake } = phone
  const script = {
    intake: ({ attempt }) =>
      attempt === 1 ? { route: 'clarify', text: 'Which <b>colour</b>?' } : { project: 'shop' },
    plan: ({ task, folder }) => ({
      tasks: [task('a', { checks: ['test -f a.txt', `true ${'x'.repeat(3900)} \u202e end`] })],
      settings: { setup: 'true install' },
      actions: [{ command: `touch ${folder}/deployed`, reason: 'Ship it' }],
    }),
  }
  const company = await startCompany(script, phone.settings)
  await company.cli([
    'project',
    'add',
    await makeRepository(path.join(company.folder, 'shop'), { 'old.txt': 'old' }),
  ])
  await phone.pair(company)

  const document = (file_name, content) => ({ file_id: fake.addFile(content), file_name })
  phone.write({ caption: 'Make a file', media_group_id: 'g', document: document('../first.log', 'one') })
  phone.write({ media_group_id: 'g', photo: [{ file_id: 'small' }, { file_id: fake.addFile('two') }] })
  phone.reply(await phone.sees(/Which <b>colour<\/b>/), 'Blue')

  const old = await phone.sees(/setup: \$ true install/)
  expect(company.calls('plan')[0].attachments.map(({ name }) => name)).toEqual([
    'first.log',
    expect.stringMatching(/jpg$/),
  ])
  expect(fake.posts.map(({ text }) => text).join('')).toMatch(
    /\$ test -f a.txt[^]*x{3900} <U\+202E> end[^]*\$ touch /,
  )
  const stale = old.buttons[0].callback_data
  await phone.press(old, /^revise/)
  phone.reply(await phone.sees(/What should change/), 'Smaller')
  const plan = await until(() =>
    fake.posts.find((post) => post.id > old.id && post.buttons[0]?.callback_data.startsWith('approve')),
  )
  fake.press(CHAIRMAN, old, stale)
  await until(() => fake.toasts.some((text) => text.includes('no longer open')))
  expect(company.calls('work')).toEqual([])

  // Decided on the page.
  await company.decide(1)
  await until(() => plan.buttons.length === 0 && plan.text.includes('→'))

  const action = await phone.sees(/SIL 4: /)
  await phone.press(action, /^approve/)
  expect(action.buttons.map(({ text }) => text)).toEqual(['Back', expect.stringMatching(/^Yes/)])
  expect(existsSync(path.join(company.folder, 'deployed'))).toBe(false)
  await phone.press(action, /!$/)

  const report = await until(() =>
    fake.posts.find(({ buttons }) => buttons[0]?.callback_data === 'accept:1:1:'),
  )
  expect(existsSync(path.join(company.folder, 'deployed'))).toBe(true)
  const { name, bytes } = fake.posts.findLast((post) => post.document).document
  expect([name, String(bytes)]).toEqual(['run-1.diff', expect.stringContaining('+++ b/a.txt')])
  await phone.press(report, /^accept/)
  await until(() => report.text.endsWith('→ Accepted'))
  const progress = fake.posts.filter(({ text }) => text.startsWith('Run 1: '))
  expect(progress).toMatchObject([{ buttons: [], edits: expect.toSatisfy((count) => count > 1) }])
  expect((await orders(company)).map(({ run_id }) => run_id)).toEqual([1, 1])

  // An andon says what is stuck and what each button does, once, and what keeps its work from starting.
  company.script({ intake: ({ emit }) => emit({ type: 'usage', input_tokens: 15_000, output_tokens: 0 }) })
  const run = await company.order('Make another', { budget_tokens: 10_000 })
  const andon = await phone.sees(/Raise the budget: /)
  expect(andon.text).toMatch(/10,000[^]*End the run: The run ends as failed/)
  expect(andon.text.split('The work goes on')).toHaveLength(2)
  await company.cli(['pause', `${run}`])
  await until(() => andon.text.endsWith('only once you resume it.'))
  phone.reply(andon, 'Why so much?')
  await phone.sees(/leave the budget as it is/)
  await phone.press(andon, /^approve/)
  await until(() => andon.buttons.length === 0 && andon.text.endsWith('→ 10,000 more tokens allowed'))
})

test('only the paired account is heard, each update once, through 429s, drops and a kill', async () => {
  const phone = await openPhone()
  const { fake } = phone
  const script = {
    intake: ({ call }) => ({
      route: 'answer',
      text: `답: ${/ORDER-\w+/.exec(call.prompt)[0]} 4242:token-of-the-fake-bot`,
    }),
  }
  const company = await startCompany(script, phone.settings)

  const expired = await phone.newCode(company)
  await company.sql(`update telegram set code_expires = now() - interval '1 second'`)
  fake.write(5, { text: `/start ${expired}` })
  await phone.drained()
  const code = await phone.newCode(company)
  fake.write(5, { text: `/start ${code}`, chat: { id: -1, type: 'group' } as never })
  phone.write(`/start ${code}`)
  fake.write(5, { text: `/start ${code}` })
  fake.write(5, { text: 'A stranger orders' })
  phone.write({ text: 'In a group', chat: { id: -1, type: 'group' } })
  phone.write({ text: 'Somebody wrote this', forward_origin: { type: 'hidden_user' } })
  phone.write({ caption: 'Too large', document: { file_id: 'x', file_name: 'big.zip', file_size: 30e6 } })
  await phone.sees(/big.zip: /)
  await phone.sees(/is paired/)
  expect([await orders(company), fake.posts.filter(({ chat }) => chat !== CHAIRMAN)]).toEqual([[], []])

  fake.calls.length = 0
  fake.faults.push(
    { method: 'sendMessage', fault: 429 },
    { method: 'sendMessage', fault: 'drop' },
    { method: 'getUpdates', fault: 'drop' },
  )
  const update = phone.write('/login ORDER-one 상태를 알려 주세요')
  expect((await phone.sees(/ORDER-one/)).text).toBe(
    '실행 1\n\n답: ORDER-one [redacted]\n\n답변만 드렸으며, 바뀐 파일은 없습니다.',
  )
  const [refused, next] = fake.calls.filter(({ method }) => method === 'sendMessage')
  expect(next.at - refused.at).toBeGreaterThanOrEqual(1990)

  await until(async () => (await company.sql('select from engine.telegram_outbox')).length === 0)
  await company.stop('SIGKILL')
  phone.write('/scram')
  await company.start()
  const halted = async () => (await company.sql('select halted from company'))[0].halted
  await until(halted)
  fake.repeat(update)
  phone.write('/lift')
  const question = await phone.sees(/SCRAM을 해제하고/)
  const lift = await phone.press(question, /^lift/)
  await until(async () => !(await halted()) && question.buttons.length === 0)
  expect(await orders(company)).toHaveLength(1)
  expect(fake.posts.filter(({ text }) => text.includes('ORDER-one'))).toHaveLength(1)

  // Neither a file that never comes nor a long `retry_after` keeps SCRAM waiting, and the old button does not lift it.
  fake.faults.push(...Array(9).fill({ method: 'getFile', fault: 'drop' }), {
    method: 'sendMessage',
    fault: 429,
    seconds: 600,
  })
  phone.write({ caption: 'Look', video: { file_id: 'gone' } })
  phone.write('/scram')
  await until(halted)
  fake.press(CHAIRMAN, question, lift)
  await phone.drained()
  expect(await company.sql(`select from messages where content = 'lift'`)).toHaveLength(1)

  await company.cli(['telegram', 'unpair'])
  phone.write('ORDER-two')
  await phone.drained()
  expect(await orders(company)).toHaveLength(1)
  expect(company.output()).not.toContain(BOT_TOKEN)
})
