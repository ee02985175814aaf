import { existsSync, globSync } from 'node:fs'
import { expect, test } from 'vitest'
import { until } from '../../support/company.ts'
import { git } from '../../support/git.ts'
import { shareCompany } from '../../support/shared-company.ts'

const useCompany = shareCompany()

test('nothing writable is handed out before approval, and a rejected plan is cancelled', async () => {
  const company = await useCompany({ plan: ({ write }) => write('sneaked.txt') })
  const id = await company.order()
  await company.decide(id, 'revise', { note: 'Smaller, please' })
  await company.request(id)
  expect(await git((await company.run(id)).workspace, 'log', '--all', '--name-only', '--format=')).toBe('')
  await company.decide(id, 'reject')

  const run = await company.settled(id)
  expect(run).toMatchObject({ status: 'cancelled', commit: null })
  expect(company.calls().map(({ writable }) => writable)).toEqual([false, false, false])
  expect(company.calls('plan')[1].prompt).toContain('Smaller, please')
  await until(() => company.calls('plan').every(({ cwd }) => !existsSync(cwd)))
})

test.each([
  ['a failing check', { work: ({ write }) => write('wrong.txt') }, 4],
  [
    'an empty diff',
    { plan: ({ task }) => ({ tasks: [task('a', { checks: ['true'] })] }), work: () => {} },
    4,
  ],
  // The worker is asked about the file once, at the cost of no auto-fix.
  ['a file that git ignores', { work: ({ write }) => (write('.gitignore', 'a.txt'), write('a.txt')) }, 5],
  ["the evaluator's refusal", { evaluate: () => ({ pass: false, findings: ['Not what was asked'] }) }, 4],
])('a worker that claims success over %s never yields done', async (_, script, attempts) => {
  const company = await useCompany(script)
  const run = await company.complete()

  expect(run).toMatchObject({ status: 'waiting', commit: null })
  expect(company.calls('work')).toHaveLength(attempts)
  expect(company.calls('andon').map(({ agent }) => agent)).toEqual(['backend-lead', 'ceo'])
  await company.decide(run.id, 'reject')
  expect((await company.settled(run.id)).status).toBe('failed')
  expect(await git(run.workspace, 'branch', '--list', 'echelon/integration')).toBe('')
})

test('a failed check goes back to the worker with its real output', async () => {
  const company = await useCompany({
    plan: ({ task }) => ({
      tasks: [task('a', { checks: ['grep right a.txt || { echo "saw $(cat a.txt)"; false; }'] })],
    }),
    work: ({ attempt, write }) => write('a.txt', attempt === 1 ? '틀림' : 'right'),
  })
  const run = await company.complete()

  expect(company.calls('work')[1].prompt).toContain('saw 틀림')
  expect(await company.report(run.id)).toMatchObject({ status: 'done', auto_fixes: 1 })
})

test('a check that this host cannot run is on the card, and leaves the run unverified', async () => {
  const command = 'xcodebuild -scheme App build'
  const company = await useCompany({
    plan: ({ task }) => ({
      tasks: [task('a', { checks: ['test -f a.txt', 'xcodebuild -scheme App build'] })],
    }),
  })
  const id = await company.order()
  expect((await company.decide(id)).payload.cannot_run).toEqual([{ command, tool: 'xcodebuild' }])

  expect((await company.settled(id)).status).toBe('unverified')
  expect((await company.report(id)).checks[1]).toMatchObject({ command, outcome: 'unverified' })
})

test('two tasks that change one file conflict, and a worker settles it', async () => {
  const company = await useCompany({
    plan: ({ task }) => ({
      tasks: ['a', 'b'].map((id) => task(id, { checks: [`grep ${id}${id} both.txt`] })),
    }),
    work: ({ call, attempt, write }) => write('both.txt', attempt === 1 ? call.task.id.repeat(2) : 'aa bb'),
  })
  const run = await company.complete()

  expect(run.status).toBe('done')
  expect(company.calls('work')[2].prompt).toContain('both.txt')
  expect(await git(run.workspace, 'show', `${run.commit}:both.txt`)).toBe('aa bb')
})

test('a cancelled run keeps unfinished work on a branch, and leaves no worktree', async () => {
  const company = await useCompany({
    work: async ({ write, holdAt }) => (write('half.txt'), holdAt('never')),
  })
  const id = await company.order()
  await company.decide(id)
  const { cwd } = await until(() => company.calls('work').find(({ cwd }) => existsSync(`${cwd}/half.txt`)))
  await company.control('cancel', id)

  const run = await company.settled(id)
  expect(run.status).toBe('cancelled')
  expect(await git(run.workspace, 'ls-tree', '--name-only', (await company.report(id)).branch)).toBe(
    'half.txt',
  )
  await until(() => !existsSync(cwd))
})

test('a plan with a command that bash cannot read goes back to its leader, and none of it runs', async () => {
  const company = await useCompany({
    plan: ({ attempt, folder, task }) => ({
      tasks: [
        task(
          'a',
          attempt > 1
            ? {}
            : { checks: [`touch '${folder}/ran'`, 'grep total() a.txt', '[[ -f a -a -f b ]]', 'ls !(a)'] },
        ),
      ],
      settings: { checks: [attempt > 1 ? '[[ -f a.txt ]] && cat <(echo fine)' : 'echo "open'] },
    }),
  })
  const run = await company.complete()

  const [, { prompt }] = company.calls('plan')
  expect(prompt).toMatch(/\$ grep total\(\) a\.txt\n.*syntax error[^]*\$ echo "open\n/)
  for (const command of ['[[ -f a -a -f b ]]', 'ls !(a)']) expect(prompt).toContain(`$ ${command}`)
  expect(prompt).not.toContain('$ touch')
  expect(globSync('**/ran', { cwd: company.folder })).toEqual([])
  expect(run.status).toBe('done')
})
