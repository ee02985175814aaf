// The model is scripted.
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { trimLogs } from '../../server/src/store/logs.ts'
import { openPage } from '../support/browser.ts'
import { startCompany, until } from '../support/company.ts'
import { makeRepository } from '../support/git.ts'
import { look } from './look.ts'

const SECRET = 'wQ4-deploy-Zr81kkP'
const COPIED = 'mN7copiedVq20xLa'
const FILES = {
  '.gitignore': '.env.local\n',
  'check.sh': `cat .env.local; printf '\\033[31m<b>red</b>\\033[0m\\n'; grep right a.txt || { echo 'expected right' >&2; exit 3; }`,
  'deploy.sh': `printf 'with %s' "\${DEPLOY_TOKEN:0:9}"; sleep 1; echo "\${DEPLOY_TOKEN:9}"; seq 3; until [ -f "$1/one" ]; do sleep .1; done
seq 4 6; touch "$1/printed"; until [ -f "$1/two" ]; do sleep .1; done; seq 7 100000`,
}

test('a call, a failed check and a deploy are watched live, through a crash, and read afterwards', async () => {
  const company = await startCompany(
    {
      plan: ({ task, folder }) => ({
        tasks: [task('a', { checks: ['bash check.sh'] })],
        actions: [{ command: `bash deploy.sh ${folder}`, reason: 'To ship it' }],
      }),
      work: async ({ attempt, emit, holdAt, write }) => {
        emit({ type: 'text', text: `Attempt ${attempt} begins` })
        emit({ type: 'activity', action: 'read', subject: 'check.sh' })
        emit({ type: 'activity', action: 'edit', subject: 'a.txt' })
        emit({ type: 'activity', action: 'run', subject: 'cat \x1b[8ma.txt' })
        console.error('A stray print')
        await holdAt(`work-${attempt}`)
        write('a.txt', attempt === 1 ? 'wrong' : 'right')
      },
    },
    { DEPLOY_TOKEN: SECRET, ECHELON_ACTION_ENV: 'DEPLOY_TOKEN' },
  )
  const repository = await makeRepository(path.join(company.folder, 'app'), FILES)
  writeFileSync(path.join(repository, '.env.local'), `API_KEY=${COPIED}\n`)
  await company.cli(['project', 'add', repository])
  await company.cli(['project', 'set', 'app', '--setup', 'echo installing', '--copy', '.env.local'])
  const id = await company.order('Write a.txt', { project: 'app' })
  const following = company.cli(['logs', String(id), '--follow'])
  const narrating = company.cli(['follow', String(id)])
  let followed = ''
  following.stdout.on('data', (text) => (followed += text))
  await company.decide(id)

  const page = await openPage(company, { width: 320 })
  await page.getByRole('link', { name: 'Watch live' }).click()
  await page.getByText('Edit a.txt').waitFor()
  await page.getByText('Run cat U+001B[8ma.txt').waitFor()
  await look(page, 'watch-call')
  company.release('work-1')

  await page.goto(`${company.url}/#/board`)
  await page.getByText('Failed: bash check.sh').waitFor()
  await page.goto(`${company.url}/#/`)
  await page.getByRole('link', { name: 'Failed: bash check.sh' }).waitFor()
  await look(page, 'watch-run-line')
  await page.getByRole('link', { name: 'Failed: bash check.sh' }).click()
  await page.getByText('expected right').waitFor()
  await page.getByText('<b>red</b>', { exact: true }).waitFor()
  await look(page, 'watch-failed-check')
  const failure = /Check \[a\]: bash check\.sh\n[^]*? expected right\n *Failed \(exit code 3\)/
  expect((await company.cli(['show', String(id)])).stdout).toMatch(failure)
  company.release('work-2')

  await company.decide(id)
  const deploy = page.locator('.log', { hasText: 'bash deploy.sh' })
  await deploy.getByText('3', { exact: true }).waitFor()
  await deploy.getByText('Running').waitFor()
  await company.stop('SIGKILL')
  writeFileSync(path.join(company.folder, 'one'), '')
  await company.start()
  await until(() => followed.includes('  6\n'))
  writeFileSync(path.join(company.folder, 'two'), '')
  await deploy.getByText('100000', { exact: true }).waitFor()
  await deploy.getByText(/lines left out/).waitFor()

  const korean = await openPage(company, { width: 1280, language: 'ko' })
  await korean.goto(`${company.url}/#/logs/${id}`)
  await korean.getByRole('checkbox', { name: '실패한 것만' }).check()
  await korean.getByText('bash check.sh').first().click()
  await korean.getByText('expected right').waitFor()
  await look(korean, 'watch-korean')

  expect((await following).exitCode).toBe(0)
  expect((await narrating).stdout).toMatch(failure)
  const { stdout } = await company.cli(['logs', String(id)])
  for (const text of [stdout, followed]) {
    expect(text).toMatch(
      /^Setup \[a\]: echo installing\n( {2}This has to run.*\n)? {2}installing\nDone after/m,
    )
    expect(text).toMatch(/^Check \[a\]: bash check\.sh\n[^]*? {2}expected right\nFailed \(exit code 3\)/m)
    expect(text).toContain(
      '  Attempt 1 begins\n  > Read check.sh\n  > Edit a.txt\n  > Run cat \\u001b[8ma.txt\n',
    )
    expect(text).toContain('  A stray print\n')
    expect(text).toMatch(
      /\[redacted\]\n {2}1\n {2}2\n {2}3\n {2}4\n {2}5\n {2}6\n {2}7\n[^]*lines left out\][^]* {2}100000\nDone/,
    )
    expect(text.match(/^ {2}2$/gm)).toHaveLength(1)
    expect(text).not.toContain('\x1b')
  }
  expect((await company.cli(['logs', String(id), '--failed'])).stdout).not.toContain('installing')
  const stored = JSON.stringify(await company.sql('select * from logs join log_chunks on log_id = id'))
  for (const part of [SECRET.slice(0, 9), SECRET.slice(9), COPIED]) expect(stored).not.toContain(part)
  expect(JSON.stringify([await company.messages(id), company.calls('work')])).not.toContain(COPIED)
  expect(stored.length).toBeLessThan(600_000)

  const sql = { write: (text, values) => company.sql(text, values) } as never
  const kinds = async () => (await company.sql('select kind from logs')).map(({ kind }) => kind)
  await company.sql(`update logs set started_at = now() - interval '40 days'`)
  await trimLogs(sql, 1e9, 30)
  expect(await kinds()).toContain('setup')
  const [{ bytes }] = await company.sql(`select bytes from logs where kind = 'action'`)
  await trimLogs(sql, bytes + 5000, null)
  expect([(await kinds()).includes('action'), (await kinds()).length < 8]).toEqual([true, true])
  await company.sql('insert into engine.trimmed values ($1)', [id])
  await trimLogs(sql, 1e9, 30)
  expect(await company.sql('select from logs union all select from log_chunks')).toEqual([])
})
