import { expect, test } from 'vitest'
import { startCompany } from '../support/company.ts'

test('show gives the chain, tasks, checks with output, files and calls, past 1,000 rows', async () => {
  const company = await startCompany({
    intake: () => ({ route: 'operation' }),
    plan: ({ task }) => ({ tasks: [task('a', { checks: ['test -f a.txt && echo $((6 * 7)) found'] })] }),
  })
  await company.complete()
  const { stdout } = await company.cli(['show', '1'])
  for (const part of [
    /ceo \(OPORD\)/,
    /ceo → cto \(request\)/,
    /a +merged/,
    /42 found/,
    /added +a.txt/,
    /evaluate +a /,
  ]) {
    expect(stdout).toMatch(part)
  }

  await company.sql(
    `insert into messages (run_id, msg_type, content) select 1, 'sitrep', n from generate_series(1, 2100) n`,
  )
  const shown = JSON.parse((await company.cli(['show', '1', '--json'])).stdout)
  expect(shown.messages.map(({ id }) => id)).toEqual((await company.messages(1)).map(({ id }) => id))
  expect(shown.calls).toHaveLength(company.calls().length)
  expect(shown.report.status).toBe('done')
})
