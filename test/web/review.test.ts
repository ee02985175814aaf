import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { changesIn } from '../support/changes.ts'
import { until } from '../support/company.ts'
import { shareCompany } from '../support/shared-company.ts'
import { openShop } from '../support/shop.ts'
import { look } from './look.ts'

const sharedCompany = shareCompany()
const go = (page, to) => page.evaluate(`location.hash = '#/${to}'`)
const press = (within, name) => within.getByRole('button', { name, exact: true }).click()
const see = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor()
const file = (page, name) => page.locator('.diff-file', { has: page.getByRole('heading', { name }) })
const added = async (page) => {
  await page.locator('.code-line').first().waitFor()
  return page.locator('[data-kind=added] code').allTextContents()
}

const CART =
  '/* The cart\n   of the shop */\nexport function total(items) {\n  return sum(items, "price") + 1\n}\n'

test('every kind of file is read on a desktop, side by side', async () => {
  const company = await sharedCompany()
  const shop = await openShop(company, {
    'cart.js': CART,
    'dos.txt': 'one\r\ntwo\r\n',
    'gone.txt': 'x\n',
    'old.txt': 'a\nb\nc\n',
    'run.sh': 'true\n',
  })
  const id = await shop.deliver(
    'Charge tax',
    String.raw`sed 's/+ 1/* taxRate/' cart.js > new; printf '// \342\200\256<b>admin\342\200\213\n' >> new; mv new cart.js
      mv old.txt '새 이름.txt'; rm gone.txt; printf 'one\r\n2\r\n' > dos.txt; printf '\0\1' > data.bin; chmod +x run.sh
      echo evil > "$(printf 'evil\342\200\256sj.txt')"; seq 2000 | tr -d '\n' > wide.txt; seq -f 'row %g of the long file' 10000 > z.txt`,
  )
  const desktop = await openPage(company, { width: 1440, language: 'ko', colorScheme: 'dark' })
  await go(desktop, `changes/${id}`)
  await file(desktop, 'cart.js').waitFor()
  // The project has nothing to start.
  expect(await desktop.locator('.try-it').count()).toBe(0)
  const row = file(desktop, 'cart.js').locator('.code-row', { hasText: 'taxRate' })
  await row.waitFor()
  expect(await row.locator('[data-kind=removed] .code-changed').allTextContents()).toEqual(['+', '1'])
  expect(await row.locator('[data-kind=added] .code-changed').allTextContents()).toEqual(['*', 'taxRate'])
  expect(await row.locator('.code-keyword').allTextContents()).toEqual(['return', 'return'])
  expect(await desktop.locator('.code-comment').allTextContents()).toContain('   of the shop */')
  expect(await added(file(desktop, 'cart.js'))).toContain('// U+202E<b>adminU+200B')
  expect(await desktop.locator('.diff-file h2').allTextContents()).toEqual([
    'cart.js 보이지 않는 문자+2−1',
    'data.bin 추가바이너리',
    'dos.txt CRLF+1−1',
    'evilU+202Esj.txt 추가+1',
    'gone.txt 삭제−1',
    'run.sh 일반 파일 → 실행 파일',
    'wide.txt 추가+1',
    'z.txt 추가+10000',
    'old.txt → 새 이름.txt 이름 변경',
  ])
  await press(desktop, '4,893자 더 보기')
  await see(desktop, '19992000')
  await desktop.getByRole('navigation').getByRole('button', { name: '새 이름.txt' }).click()
  await desktop.locator('.code-line', { hasText: 'row 10000 of' }).waitFor()
  expect(await desktop.locator('.code-line').count()).toBeLessThan(1000)
  await desktop.getByRole('button', { name: 'z.txt', expanded: true }).click()
  await desktop.getByRole('navigation').getByRole('button', { name: 'cart.js' }).click()
  await look(desktop, 'review')
})

test('lines are commented on a phone, which then shows what has changed since', async () => {
  const company = await sharedCompany()
  const shop = await openShop(company, { 'cart.js': CART, 'dos.txt': 'one\r\ntwo\r\n' })
  const id = await shop.deliver(
    'Charge tax',
    String.raw`sed 's/+ 1/* taxRate/' cart.js > new; mv new cart.js; printf 'one\r\n2\r\n' > dos.txt`,
  )
  const phone = await openPage(company, { width: 320, touch: true })
  await go(phone, `run/${id}`)
  await phone.getByRole('link', { name: 'cart.js' }).click()
  await phone.locator('.code-line', { hasText: 'taxRate' }).tap()
  await phone.keyboard.type('Round it')
  await press(file(phone, 'dos.txt'), 'Comment on removed line 2')
  await phone.keyboard.type('Keep the word')
  await go(phone, `changes/${id}`)
  await phone.reload()
  expect(await phone.getByRole('textbox', { name: 'Comment on line 4' }).inputValue()).toBe('Round it')
  await look(phone, 'review')

  company.script({
    work: async ({ sh, holdAt }) => {
      await holdAt('revise')
      sh(`sed 's/taxRate/round(taxRate)/' cart.js > new; mv new cart.js`)
    },
  })
  await press(phone, 'Send 2 comments')
  await look(phone, 'review-send')
  await press(phone, 'Ask for a revision')
  await see(phone, /Run \d+ is reworking it/)
  const orders = await company.sql(`select payload from messages where payload ->> 'revises' = $1`, [id])
  expect(orders.map(({ payload }) => payload.review.comments)).toMatchObject([
    [
      {
        path: 'cart.js',
        side: 'new',
        line: 4,
        quote: '  return sum(items, "price") * taxRate',
        text: 'Round it',
      },
      { path: 'dos.txt', side: 'old', line: 2, quote: 'two', text: 'Keep the word' },
    ],
  ])
  await phone.locator('.review-send').waitFor({ state: 'hidden' })
  company.release('revise')
  await see(phone, 'Only what has changed since revision 1')
  expect(await added(phone)).toEqual(['  return sum(items, "price") * round(taxRate)'])
  await see(phone, 'Round it')
  await look(phone, 'review-since')
  await phone.getByRole('combobox').selectOption('The whole change')
  await file(phone, 'dos.txt').waitFor()
  await press(phone, 'Accept')
  await until(async () => (await shop.change(id)).state === 'accepted')
})

test("the same view opens from an action's card, and from each branch of a run that gave up, under what failed", async () => {
  const company = await sharedCompany({
    plan: ({ task }) => ({ tasks: [task('a', { checks: ['test -f one'] })] }),
    work: ({ sh }) => (sh('echo 1 > one'), { actions: [{ command: 'true deploy', reason: 'Ship it' }] }),
  })
  const { project } = await changesIn(company)
  const asking = (await company.complete('Ship one', { project })).id
  const phone = await openPage(company, { width: 320, language: 'ko' })
  await go(phone, `run/${asking}`)
  await see(phone, '내보낼 내용 · 1')
  await look(phone, 'action-card')
  await phone.getByRole('link', { name: '변경 내용 보기' }).click()
  expect(await added(phone)).toEqual(['1'])
  await phone.getByRole('radio', { name: '증명' }).check()
  await see(phone, 'test -f one')
  await look(phone, 'review-action')
  await phone.getByRole('link', { name: '결정하러 가기' }).click()
  await phone.getByRole('button', { name: '한 번 실행' }).waitFor()

  company.script({
    plan: ({ task }) => ({
      tasks: [
        task('a', { checks: ['test -f a'] }),
        task('b', { title: 'Write b', needs: ['a'], checks: ['true', 'echo no luck; test -f never'] }),
      ],
    }),
    work: async ({ call: { task }, sh, fs, folder, holdAt }) => {
      if (task.id === 'b' && fs.existsSync('b')) {
        sh(`touch ${folder}/stuck`)
        await holdAt('never')
      }
      sh(`echo ${task.id} > ${task.id}`)
    },
  })
  const id = await company.order('Write two files', { project })
  await company.decide(id)
  await until(() => existsSync(`${company.folder}/stuck`))
  await company.control('cancel', id)
  await go(phone, `run/${id}`)
  await phone.locator('section', { hasText: '끝나지 않음: Write b' }).last().getByRole('link').click()
  await see(phone.locator('.review-diff .review-failures pre'), 'no luck')
  expect(await added(phone)).toEqual(['b'])
  await look(phone, 'review-kept')
  await phone.getByRole('combobox').selectOption(`echelon/run-${id}`)
  await file(phone, /^a /).waitFor()
  expect(await added(phone)).toEqual(['a'])
})
