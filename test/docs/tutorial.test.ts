// `npm run pictures` follows the tutorial on the real bytes.js. This does so on a stand-in, which needs no network.
import path from 'node:path'
import { expect, test } from 'vitest'
import { LAN_ADDRESS, openReader } from '../../scripts/pictures/reader.ts'
import { linesNotPrinted, takeStep, tutorialSteps } from '../../scripts/pictures/tutorial.ts'
import { expectAccessible, openPage } from '../support/browser.ts'
import { git, makeRepository } from '../support/git.ts'
import { needs } from '../support/needs.ts'
import { scratchFolder } from '../support/scratch.ts'

const STAND_IN = {
  'package.json': JSON.stringify({
    scripts: { lint: 'node --check index.js', test: 'node --test' },
    devDependencies: { tool: 'file:tool' },
  }),
  'tool/package.json': '{ "name": "tool" }',
  '.gitignore': 'node_modules/\npackage-lock.json\n',
  '.github/workflows/ci.yml': `on: [push]\njobs:\n  test:\n    steps:\n      - run: npm run lint\n      - run: npm test\n`,
  'index.js': `exports.parse = (text) => {
  const results = /^()()([\\d.]+) *(kb|mb|gb|tb|pb)$/i.exec(text)
  if (!results) return parseInt(text)
  const unit = results[4].toLowerCase();
  return results[3] * 1024 ** (['kb', 'mb', 'gb'].indexOf(unit) + 1)
}\n`,
  'test/byte-parse.js': `const assert = require('node:assert')
const { it } = require('node:test')
const bytes = require('../index.js')

  it('Should allow whitespace', () => assert.equal(bytes.parse('1 KB'), 1024))\n`,
}

test('each command of the tutorial works, and prints what the page shows', async () => {
  await using reader = await openReader(scratchFolder(), 'en')
  needs(process.platform === 'linux' && !reader.server.env.ECHELON_SANDBOX, 'The sample ran in bubblewrap.')
  const repository = await makeRepository(path.join(reader.home, 'code/bytes.js'), STAND_IN)
  await git(repository, 'branch', '-m', 'master')
  for (const subject of [
    'build: add CI',
    'fix: read units',
    'docs: say more',
    'build: update',
    'test: add one',
  ])
    await git(repository, 'commit', '--allow-empty', '-m', subject)

  let printed = ''
  for (const step of tutorialSteps()) {
    printed = await takeStep(reader, step)
    // The diff shows the real library's lines.
    const shown = step.shown.filter(({ language }) => language !== 'diff')
    expect(
      shown.flatMap((block) => linesNotPrinted(block, printed)),
      printed,
    ).toEqual([])
  }
  expect(await git(repository, 'show', 'master:index.js')).toContain('([kmgtp])i?b')

  const phone = await openPage(reader.server, { width: 320, signedIn: false })
  const { port } = new URL(reader.server.url)
  await phone.goto(`http://${LAN_ADDRESS}:${port}/${/On a phone: \S+(#\S+)/.exec(printed)[1]}`)
  const notice = phone.locator('.notices').getByText('Billed for claude')
  await notice.waitFor()
  await expectAccessible(phone)
  await phone.locator('.notices').getByRole('button', { name: 'Close' }).click()
  await phone.reload()
  await phone.getByText('The checks fail without the change.').first().waitFor()
  expect(await notice.count()).toBe(0)
})

test('a line may differ only in its figures, and where it says so', () => {
  const text = 'passed (2.7 s)\n…\nAt e5de737 (…) now\nRun 1 is done\nAccepted'
  const printed = 'passed   (1 min 3 s)\r\nAt 0a1b2c3 (main) now\r\nRun 1 is pending\r\nNot Accepted'
  expect(linesNotPrinted({ text }, printed)).toEqual(['Run 1 is done', 'Accepted'])
})
