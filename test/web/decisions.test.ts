// The model is scripted.
import path from 'node:path'
import { expect, test } from 'vitest'
import { connectTo } from '../../scripts/rig/server.ts'
import { onTerminal } from '../cli/echelon.ts'
import { openPage } from '../support/browser.ts'
import { until } from '../support/company.ts'
import { makeRepository } from '../support/git.ts'
import { shareCompany } from '../support/shared-company.ts'
import { look } from './look.ts'

const useCompany = shareCompany()
const button = (within, name: string) => within.getByRole('button', { name, exact: true })
const answering = { intake: () => ({ route: 'answer', text: 'Noted.' }) }

async function type(page, text: string) {
  await page.locator('#order').fill(text)
  await page.keyboard.press('Enter')
}

/** Leaves for another view, reloads there, and comes back. */
async function wander(page) {
  const here = page.url()
  await page.evaluate(`location.hash = '#/board'`)
  await page.reload()
  await page.goto(here)
}

async function lookInKorean(company, name: string) {
  const page = await openPage(company, { width: 1200, language: 'ko', colorScheme: 'dark' })
  await page.locator('.effects').last().scrollIntoViewIfNeeded()
  await look(page, `${name}-ko`)
  await page.close()
}

test('an amended plan shows what changed, and rejecting it keeps the approved one', async () => {
  const company = await useCompany({
    plan: ({ call, task }) =>
      call.prompt.includes('Make it blue')
        ? { tasks: [task('a', { brief: 'In blue.' }), task('b')] }
        : { tasks: [task('a')] },
    work: async ({ holdAt, write }) => {
      await holdAt('work')
      write('a.txt')
    },
  })
  const run = await company.order()
  await company.decide(run)
  await until(() => company.calls('work').length === 1)
  const page = await openPage(company, { width: 320 })
  await page.goto(`${company.url}/#/run/${run}`)
  await type(page, 'Make it blue')

  const card = page.getByRole('article', { name: 'Plan approval' })
  await card.locator('.amended [data-side=added]').getByText('In blue.').waitFor()
  await card.getByText('The run goes on with the plan that you approved.').waitFor()
  await until(async () => !(await company.sql('select from calls where ended_at is null')).length)
  await card.locator('.amended').scrollIntoViewIfNeeded()
  await look(page, 'amended')
  await lookInKorean(company, 'amended')
  await button(card, 'Revise').click()
  await card.getByRole('textbox').fill('Half a thought')
  await wander(page)
  expect(await card.getByRole('textbox').inputValue()).toBe('Half a thought')
  expect(company.calls('work')).toHaveLength(1)

  // The card closes from elsewhere, and what was typed on it stays.
  expect((await company.cli(['reject', `${run}`])).stdout).toContain(
    'goes on with the plan that you approved',
  )
  await page.getByText('Changes rejected').waitFor()
  await page.locator('.leftover').getByText('Half a thought').waitFor()
  await button(page.locator('.leftover'), 'Delete').click()
  company.release('work')
  expect(await until(() => company.report(run))).toMatchObject({ status: 'done', files: ['a.txt'] })
  expect(company.calls('work').at(-1).prompt).not.toContain('Make it blue')
})

test('a reply holds a deploy, and a report names its run and takes a reply', async () => {
  const company = await useCompany({
    plan: ({ task }) => ({ tasks: [task('b')], actions: [{ command: 'echo shipped', reason: 'Ship it' }] }),
  })
  const run = await company.order()
  await company.decide(run)
  const page = await openPage(company, { width: 320 })
  const action = page.getByRole('article', { name: 'Outward action' })
  await until(async () => (await company.request(run)).payload.kind === 'sil4')
  const replied = await company.cli(['reply', `${run}`, 'Rename it first', '--no-follow'])
  expect(replied.stdout).toMatch(new RegExp(`Sent to run ${run}[^]*has not run`))
  await page.getByRole('log').getByText('The command has not run').waitFor()
  await look(page, 'held-action')
  await button(action, 'Decline').click()
  await action.getByRole('textbox').waitFor()
  await button(action, 'Decline').click()

  const report = page.getByRole('article', { name: 'Report' }).last()
  await report.getByRole('link', { name: `Run ${run}` }).waitFor()
  expect(await company.report(run)).toMatchObject({ actions: [{ outcome: 'declined' }] })
  await button(page, 'Send my words as a follow-up').click()
  await page.getByRole('log').waitFor()
  await button(report, `Reply to run ${run}`).click()
  await page.reload()
  await page.locator('.replying').getByText(`Run ${run}`).waitFor()
  expect(await page.locator('#order').inputValue()).toBe('Rename it first')
  await report.waitFor()
  await look(page, 'report-reply')
})

test('a deploy card says that its change was revised, and is withdrawn when that is discarded', async () => {
  const company = await useCompany({
    plan: ({ task }) => ({ tasks: [task('c')], actions: [{ command: 'echo shipped', reason: 'Ship it' }] }),
  })
  const repository = await makeRepository(path.join(company.folder, 'own'), { 'a.txt': 'a' })
  await company.cli(['project', 'add', repository])
  const run = await company.order('Make a file', { project: 'own' })
  await company.decide(run)
  await until(async () => (await company.request(run)).payload.kind === 'sil4')
  const page = await openPage(company, { width: 320 })
  const action = page.getByRole('article', { name: 'Outward action' })
  await company.cli(['rework', `${run}`, '--comment', 'c.txt:1 Once more'])
  await action.getByText(`Run ${run + 1} has since revised its change. The command would go`).waitFor()
  expect((await company.cli(['show', `${run}`])).stdout).toContain(
    'The command would go without that revision.',
  )
  await company.cli(['discard', `${run}`])
  await action.waitFor({ state: 'detached' })
  await page
    .getByText(/The command was not run, because/)
    .first()
    .waitFor()
  expect(await page.getByText('Action failed').count()).toBe(0)
  await look(page, 'deploy-withdrawn')
  expect(await company.cli(['approve', `${run}`])).toMatchObject({ exitCode: 1 })
})

test('a budget card shows its default, refuses a figure below what is spent, and says what was chosen', async () => {
  const company = await useCompany({
    intake: ({ emit }) => emit({ type: 'usage', input_tokens: 15_000, output_tokens: 0 }),
  })
  const run = await company.order('Make a file', { budget_tokens: 10_000 })
  const { id } = await company.request(run)
  const { tokens } = await company.settled(run)
  const low = { msg_type: 'decision', parent_id: id, content: 'approve', payload: { budget_tokens: 1000 } }
  await expect(company.send(low)).rejects.toThrow('cannot be 1,000')
  expect(await company.cli(['approve', `${run}`, '--budget', '12k'])).toMatchObject({ exitCode: 2 })

  const page = await openPage(company, { width: 320 })
  const card = page.getByRole('article', { name: 'Andon' })
  await card.getByText(`Left empty: ${(tokens + 10_000).toLocaleString('en-US')}`).waitFor()
  await card.getByRole('textbox').fill('1000')
  await button(card, 'Raise the budget').click()
  await card.getByRole('alert').getByText('cannot be 1,000').waitFor()
  await look(page, 'budget')
  await lookInKorean(company, 'budget')
  await wander(page)
  expect(await card.getByRole('textbox').inputValue()).toBe('1000')
  await card.getByRole('textbox').fill('0.5m')
  await button(card, 'Raise the budget').click()
  await page.getByText('Budget raised to 500,000').waitFor()
  await page.getByRole('article', { name: 'Plan approval' }).waitFor()
  await look(page, 'budget-raised')
  expect((await company.run(run)).budget_tokens).toBe(500_000)
  await company.decide(run, 'reject')
})

test('a stuck task says what each button does, and afterwards what was chosen', async () => {
  const company = await useCompany({
    work: () => ({ accept: false, summary: 'The brief contradicts itself.' }),
    andon: () => ({ action: 'escalate', reason: 'Beyond me.' }),
  })
  const run = await company.order()
  await company.decide(run)
  const page = await openPage(company, { width: 320 })
  const card = page.getByRole('article', { name: 'Andon' })
  await card.getByRole('heading', { name: 'is stuck: the agent has twice declined' }).waitFor()
  expect(await card.locator('.effects dt').allTextContents()).toEqual(['Retry', 'Replan', 'End the run'])
  await look(page, 'stuck')
  company.script({})
  await button(card, 'Retry').click()
  await page.locator('.decided').getByText('Retried').waitFor()
  await until(() => company.report(run))
  expect((await company.cli(['show', `${run}`])).stdout).toContain('chairman: approve (Retried)')
})

test('a standing decision that is refused stays in its box, and one that is kept leaves it', async () => {
  const company = await useCompany()
  const repository = await makeRepository(path.join(company.folder, 'full'), { 'a.txt': 'a' })
  await company.cli(['project', 'add', repository])
  await company.sql(`insert into decisions (project_id, text)
    select id, 'Rule ' || n from projects, generate_series(1, 50) n where name = 'full'`)
  const page = await openPage(company, { width: 320 })
  await page.evaluate(`location.hash = '#/projects'`)
  const decisions = page.getByRole('region', { name: /^full: / })
  const box = decisions.getByRole('textbox')
  await box.fill('Use  tabs')
  await box.press('Enter')
  await decisions.getByRole('alert').getByText('has 50 standing decisions').waitFor()
  await wander(page)
  expect(await box.inputValue()).toBe('Use  tabs')
  await company.sql(`delete from decisions where text like 'Rule %'`)
  await box.press('Enter')
  await decisions.getByRole('listitem').getByText('Use tabs').waitFor()
  await until(async () => (await box.inputValue()) === '')
})

test('words given as an order are offered to an open question, on the page and on a terminal', async () => {
  const company = await useCompany({
    intake: ({ call }) =>
      call.prompt.includes('The old one')
        ? { route: 'answer', text: 'Noted.' }
        : { route: 'clarify', text: 'Which shop?' },
  })
  const repliesOf = async (run) => (await company.messages(run, 'user_message')).map(({ content }) => content)
  const run = await company.order('Paint the shop')
  const page = await openPage(company, { width: 320 })
  await page.getByRole('textbox', { name: 'Your answer' }).fill('The o')
  await wander(page)
  expect(await page.getByRole('textbox', { name: 'Your answer' }).inputValue()).toBe('The o')

  await type(page, 'The old one')
  await page.getByRole('dialog').getByText('Which shop?').waitFor()
  await look(page, 'offer')
  await button(page, `Answer run ${run}`).click()
  await button(page.locator('.speech', { hasText: 'Noted.' }).last(), `Reply to run ${run}`).waitFor()
  expect(await repliesOf(run)).toEqual(['Paint the shop', 'The old one'])

  company.script({ intake: () => ({ route: 'clarify', text: 'Which shop?' }) })
  const second = await company.order('Paint the door')
  await company.settled(second)
  company.script(answering)
  await type(page, 'Who works here?')
  await button(page, 'Send as a new order').click()
  await until(async () => (await company.run(second + 1))?.status === 'done')
  const terminal = onTerminal(company, ['order', 'The red one', '--no-follow'])
  await terminal.sees(`Answer run ${second}`)
  terminal.type('\r')
  await terminal.sees(`Sent to run ${second}`)
  await until(async () => (await company.run(second)).status === 'done')
  expect(await repliesOf(second)).toEqual(['Paint the door', 'The red one'])
})

test("a provider's limit shows its message, and is tried now", async () => {
  const company = await useCompany({
    intake: ({ emit }) => {
      const retry_at = new Date(Date.now() + 3_600_000).toISOString()
      emit({ type: 'error', reason: 'rate_limit', message: 'Your quota is used up', retry_at })
      process.exit(1)
    },
  })
  const run = await company.order('Who works here?')
  const page = await openPage(company, { width: 320 })
  await page.locator('.notices').getByText('Your quota is used up').waitFor()
  await page.locator('.alert').getByText('Your quota is used up').waitFor()
  await look(page, 'limit')
  expect((await company.cli(['status'])).stdout).toMatch(/Your quota is used up[^]*echelon retry/)
  company.script(answering)
  await button(page.locator('.alert'), 'Try now').click()
  await until(async () => (await company.run(run)).status === 'done')
  await page.locator('.hold').waitFor({ state: 'detached' })
})

test('an order that no server has read is edited or withdrawn, and never runs', async () => {
  const company = await useCompany(answering)
  const earlier = await company.order('Who works here?')
  const page = await openPage(company, { width: 320 })
  const unsent = (text) => page.locator('.order', { hasText: text })
  await page.getByText('Online').waitFor()
  await page.route(/rest\/v1\/messages\?select=\*$/, (route) => route.abort())
  await type(page, 'Tpyo')
  await type(page, 'Never mind')
  await look(page, 'unsent')
  await button(unsent('Never mind'), 'Withdraw').click()
  await button(unsent('Tpyo'), 'Edit').click()
  expect([await page.locator('#order').inputValue(), await page.locator('.unsent').count()]).toEqual([
    'Tpyo',
    0,
  ])
  await page.unrouteAll()

  // The inbox waits behind a run that is locked, as it would with no host up.
  const lock = await connectTo(company.keys().dbUrl)
  await lock.query(`begin; select from engine.run_states where run_id = ${earlier} for update`)
  try {
    await company.control('pause', earlier)
    const { id } = await company.send({ content: 'From a script' })
    await type(page, 'Stored')
    await page.route(/rest\/v1\/pulse/, async (route) =>
      route.fulfill({ json: { ...(await (await route.fetch()).json()), online: false } }),
    )
    await page.reload()
    await button(unsent('Stored'), 'Edit').click()
    await unsent('Stored').getByText('Withdrawn').waitFor()
    expect(await page.locator('#order').inputValue()).toBe('Stored')
    await look(page, 'withdrawn')
    expect(JSON.parse((await company.cli(['unsent', '--json'])).stdout)).toEqual([
      { id: `${id}`, content: 'From a script' },
    ])
    expect((await company.cli(['unsent', 'withdraw', `${id}`])).stdout).toBe('From a script')
  } finally {
    await lock.end()
    await page.unrouteAll({ behavior: 'ignoreErrors' })
  }
  const next = await company.settled(await company.order('Who else?'))
  expect(next.id).toBe(earlier + 1)
  await expect(
    company.send({ msg_type: 'control', content: 'withdraw', parent_id: next.message_id }),
  ).rejects.toThrow('cancel its run')
})
