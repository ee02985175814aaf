// What is done on the page, and where a picture is taken.
import path from 'node:path'
import type { Browser, Locator, Page } from 'playwright-core'
import type { Language } from '../../server/src/domain/runs/run.ts'
import { ROOT } from '../../server/src/system/installation.ts'
import { visitPage } from '../rig/browser.ts'
import type { Server } from '../rig/server.ts'
import { RUN_MS } from './reader.ts'
import { SPACES } from './story.ts'

const DESKTOP = { width: 1240, height: 880 }
const PHONE = { width: 390, height: 880 }

/** For the READMEs: the first change while it is pending, with its diff and its proof. */
export async function showChange(browser: Browser, server: Server, language: Language): Promise<void> {
  const suffix = language === 'en' ? '' : `.${language}`
  const desktop = await open(browser, server, DESKTOP, language)
  await desktop.evaluate('location.hash = "#/changes/1"')
  await desktop.locator('.code-changed').first().waitFor()
  await save(desktop, `desktop${suffix}`)
  await desktop.context().close()

  const phone = await open(browser, server, PHONE, language)
  await bringToTop(phone.locator('.report'))
  await save(phone, `phone${suffix}`)
  await phone.context().close()
}

/** For the tutorial: the second change, ordered, approved, read and accepted with the buttons that it names. */
export async function orderFromPhone(browser: Browser, server: Server): Promise<void> {
  const phone = await open(browser, server, PHONE, 'en')
  const button = (name: string): Locator => phone.getByRole('button', { name, exact: true }).last()
  await phone.getByRole('combobox').selectOption({ label: 'bytes.js' })
  await phone.getByRole('textbox').fill(SPACES.order.en)
  await button('Send').click()
  await button('Approve').waitFor({ timeout: RUN_MS })
  await button('Approve').scrollIntoViewIfNeeded()
  await phone.getByRole('textbox').last().blur()
  await save(phone, 'tutorial-plan')
  await button('Approve').click()

  const report = phone.locator('.report', { hasText: 'ignores spaces' })
  await report.waitFor({ timeout: RUN_MS })
  await bringToTop(report)
  await save(phone, 'tutorial-report')
  await report.getByRole('link', { name: 'Diff', exact: true }).click()
  await phone.locator('.code-changed').first().waitFor()
  await save(phone, 'tutorial-diff')
  await button('Accept').click()
  await phone.getByText('Accepted', { exact: true }).first().waitFor()
  await phone.context().close()
}

async function open(browser: Browser, server: Server, size: typeof PHONE, language: Language): Promise<Page> {
  const page = await visitPage(browser, server, { width: size.width, language, touch: size === PHONE })
  await page.setViewportSize(size)
  // It says who is billed, and names the scripted model's address.
  await page.locator('.notices').getByRole('button').click()
  return page
}

async function bringToTop(card: Locator): Promise<void> {
  await card.waitFor()
  await card.page().waitForLoadState('networkidle')
  await card.evaluate((element: { scrollIntoView(): void }) => element.scrollIntoView())
}

async function save(page: Page, name: string): Promise<void> {
  // Buttons that decide are pale until they have been still for a moment.
  await page.waitForTimeout(1500)
  await page.screenshot({ path: path.join(ROOT, `docs/images/${name}.png`), animations: 'disabled' })
}
