// The real office and the pinned Claude Code, with a scripted model.
import { expect, test } from 'vitest'
import { startClaudeCompany } from '../support/claude-company.ts'
import { until } from '../support/company.ts'

const use = (name, input = {}) => ({ tools: [{ name: `mcp__echelon__${name}`, input }] })

test('a call outlives a server that is killed while its tool waits, and uses the next one', async () => {
  const steps = [use('sessions_yield', { timeoutSeconds: 600 }), use('sessions_list')]
  const { company, model } = await startClaudeCompany(({ kind }) =>
    kind === 'work' ? steps.shift() : undefined,
  )
  const run = await company.order()
  await company.decide(run)
  // A run's call gets its session when a tool of its own begins.
  await until(async () => (await company.sql(`select from sessions where kind = 'call'`)).length > 0)
  await company.stop('SIGKILL')
  await company.start()

  const calls = () => company.sql(`select outcome from calls where run_id = $1 and kind = 'work'`, [run])
  await until(async () => (await calls())[0].outcome)
  expect(await calls()).toEqual([{ outcome: 'replied' }])
  expect(model.requests.find(({ toolResults }) => toolResults.length === 2).toolResults).toMatchObject([
    { isError: true, text: expect.stringContaining('went away') },
    { isError: false, text: expect.stringContaining('writeTo') },
  ])
})
