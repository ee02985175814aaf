import { rmSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import type { Permission } from '../../server/src/domain/company/permission.ts'
import type { Transaction } from '../../server/src/store/database.ts'
import { seekPermission } from '../../server/src/store/permissions.ts'
import { sandboxTest } from '../sandbox/rig.ts'
import { openPage } from '../support/browser.ts'
import { foundCompany, until } from '../support/company.ts'
import { look } from './look.ts'

const onLinux = process.platform === 'linux' ? sandboxTest : test.skip

const OTHERS: Permission[] = [
  { topic: 'overage', provider: 'claude', until: '2099-01-01T00:00:00Z' },
  { topic: 'share', project_id: 1, project: 'shop', remote: `https://example.com/${'long'.repeat(20)}.git` },
  { topic: 'terminal_mail', mail: 9, from: 'ceo', to: '@shop', text: '<b>rm</b> \u202etxt.seton\nThanks' },
]

onLinux('each permission waits once on its card, is asked twice, and can be forgotten', async () => {
  const company = await foundCompany()
  rmSync(path.join(company.folder, 'bin/bwrap'))
  await company.start()
  for (const run of [await company.order(), await company.order()]) {
    await company.decide(run)
    await company.request(run)
  }
  const query = company.sql.bind(company)
  const sql = { query, write: query } as unknown as Transaction
  for (const permission of OTHERS) await seekPermission(sql, permission, null)
  const states = async () =>
    (await company.sql('select state from permissions order by id')).map(({ state }) => state).join(' ')

  const page = await openPage(company, { width: 320 })
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const card = (text: string) => page.locator('.card:not(.decided)').filter({ hasText: text })
  const waiting = page.locator('.waiting').getByRole('link')
  await waiting.filter({ hasText: 'Send this mail' }).waitFor()
  expect(await waiting.count()).toBe(4)
  await waiting.first().click()
  expect(await card('no sandbox').locator('.copyable').allInnerTexts()).toEqual([
    'sudo apt install bubblewrap socat',
    expect.stringMatching(/^printf .*userns,.*\nsudo apparmor_parser/),
  ])
  expect(await card('Send this mail').innerText()).toContain('<b>rm</b> U+202Etxt.seton')
  await look(page, 'permission-sandbox')

  await card('no sandbox').getByRole('button', { name: 'Allow' }).click()
  await look(page, 'permission-again')
  expect(await states()).toBe('asked asked asked asked')
  await button('Yes, allow it').click()
  await card('Pay for claude').getByRole('button', { name: 'Refuse' }).click()
  await card('Pay for claude').locator('.danger').click()
  await until(async () => (await states()) === 'granted refused asked asked')
  await until(async () => (await company.run(2))?.status === 'done')

  // A notification leads here.
  const [{ id: share }] = await company.sql(`select id from permissions where name like 'share%'`)
  const korean = await openPage(company, { width: 320, language: 'ko', colorScheme: 'dark' })
  await korean.evaluate(`location.hash = '#/request/${Number(share)}'`)
  await korean.getByRole('heading', { name: '푸시할까요?' }).waitFor()
  await look(korean, 'permission-share')
  await korean.getByRole('button', { name: '허용' }).click()
  await korean.getByRole('button', { name: '예, 허용합니다' }).click()
  await until(async () => (await waiting.count()) === 1)

  await button('Settings').click()
  await button('Permissions').click()
  const answers = page.locator('.permissions li')
  await until(async () => (await answers.count()) === 3)
  await look(page, 'permissions')
  await page.getByRole('button', { name: 'Forget: Pay for claude' }).click()
  await until(async () => (await answers.count()) === 2)
  expect(await states()).toBe('granted granted asked')
  await page.getByText('You had a permission forgotten').waitFor()

  // A view whose script is gone, as after an upgrade, offers a reload.
  await korean.evaluate(`location.hash = '#/chat'`)
  await korean.context().route('**/assets/*.js', (route) => route.abort())
  await korean.evaluate(`location.hash = '#/costs'`)
  await korean.getByRole('button', { name: '새로 고침' }).waitFor()
})
