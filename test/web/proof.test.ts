// The model is scripted.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { startCompany } from '../support/company.ts'
import { git, makeRepository } from '../support/git.ts'
import { look } from './look.ts'

const SUITE = "require('node:test')('adds', () => require('node:assert').equal(require('./sum')(1, 2), 3))\n"

test("a worker's changed test is shown to the chairman, and the real fix is proved in two more runs", async () => {
  const company = await startCompany(
    {
      plan: ({ task, folder }) => {
        const check = `echo >> ${folder}/runs; node --test`
        const requirements = [{ text: 'Sums are <b>right</b>', check }, { text: 'It reads well' }]
        return { tasks: [task('a', { checks: [check], changes_tests: ['old.test.js'] })], requirements }
      },
      work: ({ attempt, fs, sh, write }) => {
        const suite = sh('git show HEAD:sum.test.js')
        write('sum.test.js', attempt === 1 ? suite.replace('3', '-1') : suite + suite)
        if (attempt > 1) fs.writeFileSync('sum.js', 'module.exports = (a, b) => a + b\n')
      },
    },
    { ECHELON_SANDBOX: 'off' },
  )
  const files = { 'sum.js': 'module.exports = (a, b) => a - b\n', 'sum.test.js': SUITE }
  const repository = await makeRepository(path.join(company.folder, 'app'), files)
  await company.cli(['project', 'add', repository])
  const id = await company.order('Fix sum.js', { project: 'app' })
  const page = await openPage(company, { width: 320 })
  await page.getByText('a: changes or removes these tests: old.test.js').waitFor()
  await page.getByText('not covered by a check').waitFor()
  await look(page, 'proof-plan')
  await company.decide(id)

  const card = page.getByRole('article', { name: 'Changed tests' })
  await card.getByText(/^\+.*\(1, 2\), -1\)/).waitFor()
  await look(page, 'proof-changed-test')
  expect((await company.cli(['show', String(id)])).stdout).toMatch(/^\s*\+.*\(1, 2\), -1\)/m)
  await card.getByRole('button', { name: 'Undo it' }).click()
  await card.getByRole('textbox').waitFor()
  await card.getByRole('button', { name: 'Undo it' }).click()

  const report = page.getByRole('article', { name: 'Report' })
  await report.getByText('2 tests ran, and 1 before.').waitFor()
  await report.getByText('Sums are <b>right</b>').waitFor()
  await look(page, 'proof-report')
  const { status, commit } = await company.report(id)
  expect([status, await git(repository, 'show', `${commit}:sum.js`)]).toEqual([
    'done',
    expect.stringContaining('+'),
  ])
  expect(company.calls('work')[1].prompt).toContain('The chairman has refused')
  expect(company.calls('evaluate')[0].prompt).toMatch(/on the old code[^]*-1 == 3/)
  expect((await company.cli(['show', String(id)])).stdout).toContain(
    'Not proved: No passing check covers: It reads',
  )
  // The baseline, and for each attempt its commit and two more trees, less one that is the first commit itself.
  expect(readFileSync(path.join(company.folder, 'runs'), 'utf8')).toHaveLength(6)
})
