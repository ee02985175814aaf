// The page and the command line say the same of a run, and it is true.
import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { startCompany, until } from '../support/company.ts'
import { git } from '../support/git.ts'
import { openShop } from '../support/shop.ts'
import { look } from './look.ts'

async function visit(company, visitor = { width: 320 }) {
  const page = await openPage(company, visitor)
  return {
    page,
    go: (name) => page.evaluate(`location.hash = '#/${name}'`),
    see: (text, within = page.locator('main')) => within.getByText(text).first().waitFor(),
    row: (run) => page.locator('.v-rows > li', { has: page.locator(`a[href="#/run/${run}"]`) }),
    column: (name) => page.getByRole('region', { name, exact: true }),
    say: async (...args) => String((await company.cli(args.map(String))).stdout),
  }
}

test('tasks that wait, a pause, a limit and a cancel, with figures that follow', async () => {
  const company = await startCompany(
    {
      plan: ({ task }) => ({ tasks: [task('a'), task('b'), task('c'), task('d', { needs: ['a'] })] }),
      work: async ({ emit, holdAt, fail }) => {
        await holdAt('spend')
        emit({ type: 'usage', input_tokens: 4000, output_tokens: 0, cost_usd: 1 })
        await holdAt('limit')
        fail({ reason: 'rate_limit', retry_at: new Date(Date.now() + 3_600_000).toISOString() })
      },
    },
    { ECHELON_SLOTS: '2' },
  )
  const { page, go, see, row, column, say } = await visit(company)
  const other = await visit(company, { width: 1440, language: 'ko' })
  const id = await company.order()
  await company.decide(id)
  await until(() => company.calls('work').length === 2)
  const second = await company.order()
  await company.decide(second)

  await go('board')
  await see('Waits for a free slot.', row(second))
  await see('After: Write a', column('Waiting'))
  expect(await column('Working').getByRole('link').count()).toBe(2)
  expect(await say('status')).toMatch(/2 +waiting[^]*Run 2: Waits for a free slot/)
  await look(page, 'shown-board')
  await row(second).getByRole('button', { name: 'Cancel run' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel run' }).click()
  await until(async () => (await company.run(second)).status === 'cancelled')

  await row(id).getByRole('button', { name: 'Pause' }).click()
  await see('You paused it. Still finishing: 2 model calls.', row(id))
  expect(await say('show', id)).toMatch(
    /paused[^]*Still finishing: 2 model calls[^]*Under way[^]*\[b\]: Working/,
  )
  await go(`run/${id}`)
  await see('Working', page.locator('.run-line'))
  await look(page, 'shown-paused')
  await other.see('마무리 중: 모델 호출 2건', other.page.locator('.run-line'))
  await look(other.page, 'shown-chat')

  await other.go('history')
  await go('costs')
  await see('660')
  await other.see('440 토큰', other.row(id))
  const reads = []
  for (const tab of [page, other.page]) tab.on('request', (request) => reads.push(request.url()))
  company.release('spend')
  await see('8,660')
  await see('$2.01')
  await other.see('8,440 토큰', other.row(id))
  expect(reads.filter((url) => /rest\/v1\/(costs|runs|calls)/.test(url))).toEqual([])
  await look(page, 'shown-costs')
  await look(other.page, 'shown-history')

  await go('board')
  await row(id).getByRole('button', { name: 'Resume' }).click()
  await see('Active', row(id))
  company.release('limit')
  await see('is at its limit', row(id))
  await see('is at its limit', column('Waiting'))
  expect(await column('Working').getByRole('link').count()).toBe(0)
  await other.go('board')
  await other.see('사용 한도', other.column('대기'))
  await look(other.page, 'shown-limit')

  await company.control('cancel', id)
  await company.settled(id)
  await page.getByRole('combobox').selectOption(String(id))
  await see('4,110 /', column('Stopped'))
  expect(await column('Stopped').getByRole('link').count()).toBe(4)
  expect(await say('show', id)).toMatch(/a +stopped +\S+ +4,110 of[^]*d +not started/)
  await look(page, 'shown-cancelled')
})

test('an answer, a withdrawn plan, a cancelled deploy, and changes that are merged or discarded', async () => {
  const company = await startCompany({
    intake: () => ({ route: 'answer', text: 'Forty-two.', title: 'Why' }),
  })
  const { page, go, see, row, say } = await visit(company)
  const answered = await company.order('Why?')
  expect((await company.settled(answered)).status).toBe('done')
  expect(await say('follow', answered)).toMatch(/Run 1 · answered · [\d,]+ of/)
  await see('This is only an answer. No file was changed.')
  await look(page, 'shown-answer')

  const shop = await openShop(company, { 'README.md': 'shop\n' })
  const [kept, dropped] = [
    await shop.deliver('Keep', 'echo k > k.txt'),
    await shop.deliver('Drop', 'echo d > d.txt'),
  ]
  await go('projects')
  await see('2 successful builds')
  await see('waits for your review', row(kept))
  await git(shop.folder, 'merge', `echelon/run-${kept}`)
  await company.cli(['discard', String(dropped)])
  await see('is on your branch', row(kept))
  await see('Discarded', row(dropped))
  await see('None is pending')
  await see(/^1 successful build$/)
  expect(await say('status')).toMatch(/1 +answered[^]*2 +done[^]*3 +discarded/)

  company.script({
    plan: ({ task, attempt }) => ({ tasks: [task(`t${attempt}`)] }),
    work: ({ write, call }) => (
      write(`${call.task.id}.txt`),
      { actions: [{ command: 'sh deploy.sh', reason: 'Ship' }] }
    ),
  })
  const id = await company.order('Ship it')
  const plan = await company.request(id)
  await company.send({ msg_type: 'user_message', content: 'In blue', run_id: id })
  await until(async () => (await company.request(id)).id !== plan.id)
  await company.send({ msg_type: 'decision', parent_id: plan.id, content: 'approve' })
  await until(async () => (await company.messages(id, 'alert')).length)
  await go(`run/${id}`)
  await see('In blue')
  await see(/Withdrawn|Replaced/, page.locator(`#message-${plan.id}`))
  expect(await page.getByText('Approved', { exact: true }).count()).toBe(0)

  await company.decide(id)
  await page.getByRole('article', { name: 'Outward action' }).waitFor()
  await page.locator('.run-line').getByRole('button', { name: 'Cancel run' }).click()
  await see('Its work is delivered, and stays.', page.getByRole('dialog'))
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel run' }).click()
  await page.getByRole('heading', { name: 'Action cancelled' }).waitFor()
  expect(await page.locator('article.report[data-tone=ok], .run-line[data-tone=ok]').count()).toBe(0)
  expect(await say('show', id)).toMatch(/action cancelled[^]*ACTION CANCELLED:/)
  await look(page, 'shown-deploy')
  await go('history')
  await see('Answered', row(answered))
  await look(page, 'shown-history')
})
