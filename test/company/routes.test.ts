import { expect, test } from 'vitest'
import { startCompany } from '../support/company.ts'
import { git } from '../support/git.ts'

test('a direct order is delivered with proof, in four calls', async () => {
  const company = await startCompany()
  const run = await company.complete('Make a file')

  expect(run).toMatchObject({ status: 'done', phase: 'report', progress: 100, tokens: 440 })
  expect(company.calls().map(({ kind, writable }) => [kind, writable])).toEqual([
    ['intake', false],
    ['plan', false],
    ['work', true],
    ['evaluate', false],
  ])
  expect(await company.report(run.id)).toMatchObject({
    status: 'done',
    commit: run.commit,
    files: ['a.txt'],
    checks: [{ command: 'test -f a.txt', outcome: 'passed', baseline: 'failed' }],
    auto_fixes: 0,
    tokens: 440,
    cost_usd: 0.004,
  })
  expect(await git(run.workspace, 'rev-parse', 'echelon/integration')).toBe(run.commit)
  expect(await git(run.workspace, 'ls-tree', '--name-only', run.commit)).toBe('a.txt')
})
