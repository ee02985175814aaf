import { expect, test } from 'vitest'
import { fittedTo } from '../../../server/src/runtime/runs/briefing.ts'
import { projectWith } from '../../guidance/commit.ts'
import { first, task } from '../../pipeline/script.ts'
import { record } from '../../prompts/recorded.ts'

test('a small model, or an agent with no tools, is shown the small text files that were named, while they stand as committed', async () => {
  const { repository, base } = await projectWith(
    {
      'package.json': '{ "name": "shop" }',
      'src/cart.js': 'export const FREE_FROM = 75',
      'lib/list.js': 'export const SIZE = 10',
      'a/index.js': 'One of two',
      'b/index.js': 'Two of two',
      'large.js': 'x'.repeat(7000),
      'logo.bin': 'a\0b',
      '메모.md': 'A note',
      'unnamed.js': 'Not asked about',
    },
    { 'link.js': 'unnamed.js' },
  )
  const { sim, calls } = record(
    {
      plan: () => ({ tasks: [task('a', { brief: 'Follow ./lib/list.js.' })] }),
      evaluate: first({ pass: false, findings: ['Not yet'] }),
    },
    { text: 'large.js, logo.bin, link.js, index.js와 cart.js의 값, 메모.md를 봐', repository: { files: [] } },
  )
  sim.approve()
  const shownIn = (kind, name = 'ollama', readsFiles = true) =>
    Promise.all(
      calls
        .filter((call) => call.kind === kind)
        .map(async ({ briefing }) => {
          const parts = { workspace: { open: () => repository } }
          const reader = { conversation: { mode: 'none' }, adapter: { name }, readsFiles }
          const fitted = await fittedTo(parts, briefing, { commit: base }, reader)
          return fitted.repository.opened?.map(({ path }) => path)
        }),
    )

  const forPlan = [['src/cart.js', '메모.md', 'package.json']]
  expect(await shownIn('plan')).toEqual(forPlan)
  expect(await shownIn('work')).toEqual([['lib/list.js', 'src/cart.js', '메모.md'], []])
  expect(await shownIn('plan', 'claude', false)).toEqual(forPlan)
  expect(await shownIn('plan', 'claude')).toEqual([undefined])
})
