import { gzipSync } from 'node:zlib'
import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { connectTo } from '../../scripts/rig/server.ts'
import { expectAccessible, newSignInLink, openPage } from '../support/browser.ts'
import { type Company, startCompany, until } from '../support/company.ts'

const SAY = `insert into messages (msg_type, content) values ('agent_message', $1)`
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const orders = async (company: Company) =>
  (await company.sql(`select content from messages where msg_type = 'user_message' order by id`)).map(
    ({ content }) => content,
  )

async function order(page: Page, text: string) {
  await page.locator('#order').fill(text)
  await page.keyboard.press('Enter')
}

const HOSTILE = `**safe** <script>window.hacked = 1</script> <img src=/probe onerror="window.hacked = 1">

<iframe src="/probe"></iframe>

![pixel](/probe) [one](javascript:window.hacked=1) [two](JaVaScRiPt&#58;alert(1)) [three](data:text/html,x) [four](#login=x) [docs](https://example.com/)

1~3개, 5~7개 &amp; more`

test('a visitor sees nothing; the chairman gets a light page, safe text and an IME-safe Enter', async () => {
  const company = await startCompany({ intake: () => ({ route: 'answer', text: 'Noted.' }) })
  await company.sql(SAY, [HOSTILE])
  const page = await openPage(company, { signedIn: false })
  const requested: string[] = []
  page.on('request', (request) => requested.push(request.url()))
  await page.reload()
  await page.getByText('echelon login', { exact: true }).waitFor()
  await expectAccessible(page)
  await page.goto(`${company.url}/#login=wrong`)
  await page.getByText('wrong, used or expired').waitFor()
  expect(requested.filter((url) => url.includes('/rest/'))).toEqual([])
  await page.getByLabel('paste the link').fill(await newSignInLink(company))
  await button(page, 'Sign in').click()

  const speech = page.locator('.speech')
  await speech.locator('strong', { hasText: 'safe' }).waitFor()
  expect(await speech.locator('script, img, iframe, del').count()).toBe(0)
  expect(await speech.locator('a').evaluateAll((links) => links.map((link) => link.href))).toEqual([
    'https://example.com/',
  ])
  expect(await speech.innerText()).toMatch(/<script>window.hacked[^]*1~3개, 5~7개 & more/)
  expect(await page.evaluate('window.hacked')).toBeUndefined()
  expect(requested.filter((url) => url.includes('probe'))).toEqual([])

  const scripts = requested.filter((url) => url.endsWith('.js'))
  const sizes = await Promise.all(
    scripts.map(async (url) => gzipSync(await (await fetch(url)).text()).length),
  )
  expect(scripts).not.toEqual([])
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(200_000)

  const box = page.locator('#order')
  const ime = await page.context().newCDPSession(page)
  await box.focus()
  await ime.send('Input.imeSetComposition', { text: '안녕', selectionStart: 2, selectionEnd: 2 })
  await ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 })
  await ime.send('Input.insertText', { text: '안녕' })
  // Safari's way: the composition has ended, and only the key's code tells.
  await ime.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
  await page.keyboard.press('Shift+Enter')
  await page.keyboard.insertText('하세요')
  expect(await box.inputValue()).toBe('안녕\n하세요')
  await page.keyboard.press('Enter')
  await page.locator('[aria-live=polite]').getByText('CEO: Noted.').waitFor()
  expect(await orders(company)).toEqual(['안녕\n하세요'])

  await order(page, '가'.repeat(70_000))
  await page.getByText('Not sent: The message is too large').waitFor()
  await button(page, 'Edit').click()
  expect(await box.inputValue()).toHaveLength(70_000)
  await box.clear()

  // What the server says follows the switch, and a card that the page does not know can still be decided.
  await company.sql(`update company set adapter = null, advice = 'Install a CLI'`)
  await page.getByText('Install a CLI').waitFor()
  await company.sql(`insert into messages (msg_type, content, payload) values
    ('report', 'A report with no facts', '{}'),
    ('alert', 'Old words', '{"kind": "scram", "cause": "memory", "megabytes": 9}'),
    ('approval_request', E'Hire a designer\nFor the logo', '{"kind": "new"}')`)
  await page.getByText('A report with no facts').waitFor()
  await button(page, 'Settings').click()
  await button(page, '한국어').click()
  await button(page, '어둡게').click()
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await page.reload()
  await page.getByText('남은 메모리가 9 MB').waitFor()
  await button(page, '승인').click()
  await page.getByText('승인함').waitFor()

  await button(page, '설정').click()
  await button(page, '로그아웃').click()
  await page.getByText('echelon login', { exact: true }).waitFor()
})

test('orders and messages survive lost answers, a sleeping phone and a stopped server, once each', async () => {
  const company = await startCompany({ intake: () => ({ route: 'answer', text: 'Noted.' }) })
  const page = await openPage(company)
  const log = page.getByRole('log')
  let asleep = false
  await page.routeWebSocket(/realtime/, (socket) => {
    socket.connectToServer().onMessage((frame) => asleep || socket.send(frame))
  })
  await page.reload()
  await page.getByText('Online').waitFor()

  // The lower id commits last, while the page hears nothing.
  const slow = await connectTo(company.keys().dbUrl)
  await slow.query('begin')
  await slow.query(SAY, ['Slow commit'])
  await company.sql(SAY, ['Quick commit'])
  await log.getByText('Quick commit').waitFor()
  asleep = true
  await slow.query('commit').finally(() => slow.end())

  // The insert is stored, but its answer never arrives.
  await page.route(
    /rest\/v1\/messages\?select=\*$/,
    async (route) => {
      await route.fetch()
      await route.abort()
    },
    { times: 1 },
  )
  await order(page, 'First')
  await until(async () => (await company.run(1))?.status === 'done')
  await page.locator('.unsent').waitFor({ state: 'detached' })
  await page.evaluate(`document.dispatchEvent(new Event('visibilitychange'))`)
  await log.getByText('Slow commit').waitFor()
  asleep = false

  await company.stop()
  await page.getByText('Orders wait on this device').waitFor()
  await order(page, 'Second')
  await order(page, 'Third')
  expect(await page.locator('.unsent').count()).toBe(2)
  await button(page, 'SCRAM').click()
  await button(page, 'Stop everything').click()
  await page.getByText('may not have taken effect').waitFor()
  await expectAccessible(page)

  await page.goto('about:blank')
  await company.start()
  await page.goto(company.url)
  await until(async () => (await log.getByText('Noted.').count()) === 3)
  expect(await orders(company)).toEqual(['First', 'Second', 'Third'])

  // An open page finds the server again by itself.
  await company.stop()
  await page.getByText('The server is offline.').waitFor()
  await company.start()
  await company.sql(SAY, ['Back again'])
  await log.getByText('Back again').waitFor()
  await page.getByText('The server is offline.').waitFor({ state: 'detached' })
  const shown = await log.locator('article p').allInnerTexts()
  expect(shown.filter((text) => text !== 'Noted.' && !text.startsWith('This is only an answer'))).toEqual([
    'Slow commit',
    'Quick commit',
    'First',
    'Second',
    'Third',
    'Back again',
  ])
})

test('a long conversation pages past the row cap with no gap, in a small document', async () => {
  const company = await startCompany()
  // Without triggers, so that Realtime does not replay them.
  await company.sql(`set local session_replication_role = replica;
    insert into messages (msg_type, content) select 'agent_message', 'Note ' || n from generate_series(1, 10000) n`)
  const page = await openPage(company)
  const log = page.getByRole('log')
  await log.getByText('Note 10000').waitFor()

  const { seen, most, jumps } = await log.evaluate(async (scroller) => {
    const frame = () => new Promise(requestAnimationFrame)
    const seen = new Set<number>()
    let [most, jumps] = [0, 0]
    while (!seen.has(8800)) {
      scroller.scrollTop -= 1500
      const notes = [...scroller.querySelectorAll('.prose')]
      const read = notes.find((note) => note.getBoundingClientRect().top > 300)!
      const before = read.getBoundingClientRect().top
      await frame()
      await frame()
      if (Math.abs(read.getBoundingClientRect().top - before) > 2) jumps += 1
      for (const note of notes) seen.add(Number(note.textContent!.slice(5)))
      most = Math.max(most, notes.length)
    }
    return { seen: [...seen], most, jumps }
  })
  expect(seen).toHaveLength(10_001 - Math.min(...seen))
  expect(most).toBeLessThanOrEqual(120)
  expect(jumps).toBe(0)

  await company.sql(SAY, ['Newest'])
  await page.locator('[aria-live=polite]').getByText('Newest').waitFor()
  expect(await log.getByText('Newest').count()).toBe(0)
  await button(page, 'Latest').click()
  await until(async () => ((await log.getByText('Newest').boundingBox())?.y ?? Infinity) < 844)
})

test('a question, an andon and a SIL-4 action are settled on their cards, and a run is steered from its line', async () => {
  const company = await startCompany({
    intake: ({ attempt }) => (attempt === 1 ? { route: 'clarify', text: 'Which name?' } : {}),
    plan: ({ task }) => ({
      tasks: [task('a', { checks: ['test -f a.txt # \u202edesrever\nls'] })],
      actions: [{ command: 'echo published', reason: 'Publish the file' }],
    }),
    work: async ({ attempt, holdAt, write }) => {
      if (attempt <= 2) return { accept: false, summary: 'The brief is unclear' }
      await holdAt('work')
      write('a.txt')
    },
  })
  const page = await openPage(company)
  const card = (name: string) => page.getByRole('article', { name })
  async function look(name: string) {
    await expectAccessible(page)
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` })
  }

  await order(page, 'Make a file')
  await card('Question').getByLabel('Your answer').fill('a.txt')
  await look('question')
  await button(page, 'Answer').click()
  expect(await card('Plan approval').locator('.commands').first().textContent()).toContain(
    '# U+202Edesrever↵\nls',
  )
  await button(page, 'Approve').click()
  await card('Andon').getByText('Beyond me').first().waitFor()
  await look('andon')
  await button(page, 'Retry').click()

  await page.locator('.run-line summary').click()
  await button(page, 'Pause').click()
  await until(async () => (await company.run(1))?.status === 'paused')
  await button(page, 'Resume').click()
  await button(page, 'Pause').waitFor()
  company.release('work')
  await page.locator('.waiting').getByText('Outward action').click()
  await card('Outward action').getByText('echo published').waitFor()
  await look('sil4')
  await button(page, 'Run it once').click()
  await button(page, 'Yes, run it').click()
  await card('Report').waitFor()
  expect(await company.report(1)).toMatchObject({ actions: [{ outcome: 'succeeded' }] })

  await button(page, 'Reply').click()
  await order(page, 'And another')
  await company.request(2)
  expect((await company.messages(2, 'user_message'))[0]?.parent_id).toBe((await company.run(1))?.message_id)
  await card('Run 2').locator('summary').click()
  await button(page, 'Cancel run').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel run' }).click()
  await page.getByText('Withdrawn').waitFor()
  await card('Report').getByRole('heading', { name: 'Cancelled' }).waitFor()
})
