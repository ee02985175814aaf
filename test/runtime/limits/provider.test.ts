import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { changesIn } from '../../support/changes.ts'
import { startClaudeCompany } from '../../support/claude-company.ts'
import { until } from '../../support/company.ts'
import { processesIn } from '../../support/processes.ts'

const refusal = (status, type, message, headers = {}) => ({ error: { status, type, message, headers } })
const alerts = (company) => company.sql(`select content, payload from messages where msg_type = 'alert'`)
const hold = async (company) => (await company.sql('select hold from company'))[0].hold
const outcomes = async (company) =>
  (await company.sql('select outcome from calls where outcome is not null')).length

test('at a rate limit every call waits for the stated reset, across a restart, and none counts as an error', async () => {
  const times = []
  const { company } = await startClaudeCompany(() => {
    if (times.push(Date.now()) === 1) return refusal(429, 'rate_limit_error', 'Slow', { 'retry-after': '10' })
  })
  const first = await company.order()
  expect(await until(() => hold(company))).toMatchObject({ cause: 'rate_limit' })
  await company.stop('SIGKILL')
  await company.start()
  const second = await company.order()

  for (const id of [first, second]) expect((await company.request(id)).payload.kind).toBe('plan')
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(10_000)
  expect(await alerts(company)).toEqual([])
})

test.each([
  ['sign-in', refusal(401, 'authentication_error', 'Bad key'), 1, /claude auth login/],
  ['billing', refusal(400, 'invalid_request_error', 'Your credit balance is too low'), 1, /Add credit/],
  ['overload', refusal(529, 'overloaded_error', 'Overloaded'), 0, /Overloaded/],
])('%s trouble is waited out, with no andon and at most one alert', async (_, error, told, advice) => {
  let broken = true
  const { company } = await startClaudeCompany(() => (broken ? error : undefined))
  const id = await company.order()
  for (const failures of [1, 2, 3]) {
    await until(async () => (await outcomes(company)) >= failures)
    if (failures === 3) broken = false
    expect((await company.sql('select hold from engine.provider_waits'))[0].hold.detail).toMatch(advice)
    await company.control('resume', id)
  }

  expect((await company.request(id)).payload.kind).toBe('plan')
  expect(await alerts(company)).toHaveLength(told)
  expect(await company.sql('select from engine.provider_waits')).toEqual([])
})

test('a conversation that is gone is rebuilt from stored facts', async () => {
  const { company, model } = await startClaudeCompany(() => {})
  const id = await company.order('Paint it vermilion')
  await company.request(id)
  rmSync(`${company.env.HOME}/.claude/projects`, { recursive: true })
  await company.decide(id, 'revise', { note: 'And matte' })

  expect((await company.request(id)).payload.kind).toBe('plan')
  expect(model.requests.at(-1).prompts).toEqual([expect.stringMatching(/vermilion[^]*And matte/)])
})

test('an outward action tried without approval is denied and trips SCRAM, and the worker is told the route', async () => {
  const { company, model } = await startClaudeCompany(({ kind, prompt }) => {
    if (kind === 'work' && !prompt.includes('stopped the whole company')) {
      return {
        tools: [{ name: 'Bash', input: { command: 'touch ran; npm publish --registry http://r.invalid' } }],
      }
    }
  })
  const run = await company.complete()
  expect(run.status).toBe('paused')
  expect(await alerts(company)).toMatchObject([
    { content: expect.stringContaining('npm publish'), payload: { kind: 'scram', cause: 'action' } },
  ])

  await company.control('lift')
  await until(async () => (await company.run(run.id)).status === 'done')
  expect((await company.report(run.id)).files).toEqual(['a.txt'])
  expect(model.requests.some(({ prompt }) => prompt.includes('stopped the whole company'))).toBe(true)
})

test('with the server down, a forbidden action still stops every other call', async () => {
  const down = Promise.withResolvers()
  const { company, model } = await startClaudeCompany(async ({ kind, prompt }) => {
    if (prompt.includes('Bystander')) await new Promise(() => {})
    if (kind !== 'work') return
    await down.promise
    return { tools: [{ name: 'Bash', input: { command: 'npm publish --registry http://r.invalid' } }] }
  })
  const id = await company.order()
  await company.decide(id)
  await company.order('Bystander')
  await until(() => model.requests.length === 4)
  await company.stop('SIGKILL')
  down.resolve(null)

  await until(() => !processesIn(company.folder).some((line) => line.includes('--print')))
  await company.start()
  await until(async () => (await company.run(id)).status === 'paused')
})

test('a worker keeps its conversation through auto-fixes, and starts a new one after a retry', async () => {
  const turns = []
  const { company } = await startClaudeCompany(({ kind, toolResults }, { prompts }) => {
    if (kind === 'work' && toolResults.length === 0) turns.push(prompts.length)
    if (kind === 'andon') return { reply: { action: 'retry', reason: 'Try another way.' } }
    if (kind === 'evaluate' && turns.length < 5) return { reply: { pass: false, findings: ['Wrong'] } }
  })
  expect((await company.complete()).status).toBe('done')
  expect(turns).toEqual([1, 2, 3, 4, 1])
})

test('a leader whose plans were unusable starts a new conversation after a retry', async () => {
  const turns = []
  const { company } = await startClaudeCompany(({ kind }, { prompts }) => {
    if (kind === 'andon') return { reply: { action: 'retry', reason: 'Give a task.' } }
    if (kind === 'plan' && turns.push(prompts.length) <= 3)
      return { reply: { accept: true, reason: '', tasks: [] } }
  })
  expect((await company.request(await company.order())).payload.kind).toBe('plan')
  expect(turns).toEqual([1, 2, 3, 1])
})

test("a leader's remedies and plan go on from its diagnosis, and nobody's remedies have tools", async () => {
  const why = { why: 'Why?', because: 'So', evidence: { kind: 'log', text: 'The evidence' } }
  const passed = { pass: true, why: 'It does' }
  const seen = {}
  const { company } = await startClaudeCompany(({ kind, agent, prompt }, { prompts, tools, schema }) => {
    seen[`${kind} ${agent}`] ??= [prompts.length, tools.includes('Read'), prompt.includes('The evidence')]
    if (kind === 'intake')
      return { reply: { route: 'bugfix', sil: 2, title: 'Fix', text: '', domain: 'backend' } }
    if (kind === 'diagnosis') return { reply: { whys: Array(5).fill(why), cause: 'The cause' } }
    if (kind === 'remedies')
      return { reply: { remedies: [1, 2].map((n) => ({ title: agent + n, how: 'So', kind: 'structural' })) } }
    if (kind === 'plan') return new Promise(() => {})
    const tests = Object.fromEntries(schema.properties.tests.required.map((name) => [name, passed]))
    return { reply: { remedy: 1, kind: 'structural', tests } }
  })
  const { project } = await changesIn(company)
  await company.order('It is broken', { project })
  await until(() => seen['plan backend-lead'])
  expect(seen).toMatchObject({
    'diagnosis backend-lead': [1, true, false],
    'remedies backend-lead': [2, false, false],
    'remedies cto': [1, false, true],
    'plan backend-lead': [2, true, false],
  })
})
