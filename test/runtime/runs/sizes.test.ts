// The characters that an order sends, counted as `npm run bench -- tokens` counts them.
import path from 'node:path'
import { expect, test } from 'vitest'
import { sizeOf, unchangedShare } from '../../../scripts/bench/tokens/sizes.ts'
import { changesIn } from '../../support/changes.ts'
import { shareCompany } from '../../support/shared-company.ts'

const useCompany = shareCompany()

const FILES = {
  ...Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`lib/module-${index}.js`, ''])),
  'package.json': `{ "description": "${'long '.repeat(500)}" }`,
  'a.txt': 'The cited line\n',
}

// The bench's real orders, briefs and diffs add about 2,000 characters to these for a change, and 4,500 for a fix.
const MOST = { change: 12_000, fix: 23_500 }

test('a small change and a small fix stay small, and calls of a kind begin alike', async () => {
  const company = await useCompany({
    intake: ({ call }) => ({ route: call.prompt.includes('It is broken') ? 'bugfix' : 'direct' }),
    plan: ({ task, attempt }) => ({
      tasks: [task(`t${attempt}`)],
      proof: { regression: null, why_no_regression: 'None', typecheck: null, why_no_typecheck: 'None' },
    }),
  })
  const { project } = await changesIn(company, FILES as never)
  const callsOf = async (order) => {
    const before = company.calls().length
    expect((await company.complete(order, { project })).status).toBe('done')
    return company.calls().slice(before)
  }
  const first = await callsOf('Add a file beside lib/module-7.js')
  const second = await callsOf('Add another')
  const fix = await callsOf('It is broken')

  expect([first.length, second.length, fix.length]).toEqual([4, 4, 8])
  expect(sizeOf(first)).toBeLessThan(MOST.change)
  expect(sizeOf(second)).toBeLessThan(MOST.change)
  expect(sizeOf(fix)).toBeLessThan(MOST.fix)
  expect(unchangedShare(second, first)).toBeGreaterThan(0.65)
  for (const { prompt, cwd, office } of company.calls('remedies')) {
    expect(prompt).toMatch(/Because 5[^]*a\.txt:1: The cited line/)
    expect([path.basename(path.dirname(cwd)), office]).toEqual(['scratch', null])
  }
})

test("the charter goes to those who direct an operation, and a preset's skills to work that is not routine", async () => {
  const company = await useCompany({ intake: () => ({ route: 'operation' }) })
  const { project } = await changesIn(company)
  await company.request(await company.order('Build it', { project }))
  const having = (text) =>
    company.calls().flatMap((call) => (call.instructions.includes(text) ? call.kind : []))
  expect(having('# Charter')).toEqual(['opord', 'directive'])
  expect(having('## Skill')).toEqual(['opord', 'directive', 'plan'])
})
