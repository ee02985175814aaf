import { expect, test } from 'vitest'
import { claudeOnCredits } from '../../adapters/sign-ins.ts'
import { openPage } from '../../support/browser.ts'
import { startClaudeCompany } from '../../support/claude-company.ts'
import { until } from '../../support/company.ts'

const SUBSCRIBED = { CLAUDE_CODE_OAUTH_TOKEN: 'made-up-subscription' }
const inSeconds = (seconds: number) => Math.round(Date.now() / 1000) + seconds
const cards = (company) => company.sql('select id, facts, state from permissions')
const intake = { route: 'direct', sil: 2, title: 'Scripted', text: 'On it.', domain: 'backend' }

test('past the plan, calls wait across a restart and a resume until the chairman allows credits', async () => {
  const reset = inSeconds(7200)
  const used = {
    'anthropic-ratelimit-unified-7d-utilization': '0.42',
    'anthropic-ratelimit-unified-7d-reset': String(reset),
  }
  const { company, model } = await startClaudeCompany(({ kind }) => {
    if (kind === 'intake') return { reply: intake, headers: { ...claudeOnCredits(reset), ...used } }
  }, SUBSCRIBED)
  await until(() =>
    /Billed for claude: your subscription.* Not used: ANTHROPIC_API_KEY/.test(company.output()),
  )
  const id = await company.order()
  const card = await until(async () => (await cards(company))[0])
  expect(card.facts).toEqual({
    topic: 'overage',
    provider: 'claude',
    until: new Date(reset * 1000).toISOString(),
  })

  const billing = async () => (await company.sql('select billing from company'))[0].billing[0]
  await until(async () => (await billing()).windows?.length)
  await company.stop('SIGKILL')
  await company.start()
  await company.control('resume', id)
  await until(async () => String((await company.cli(['status'])).stdout).includes('has used up its plan'))
  expect((await company.cli(['approve'])).exitCode).not.toBe(0)
  expect(model.requests).toHaveLength(1)
  expect((await billing()).windows).toContainEqual(expect.objectContaining({ percent: 42 }))

  await company.cli(['approve', '--request', String(card.id)])
  expect((await company.request(id)).payload.kind).toBe('plan')
  expect((await company.request(await company.order())).payload.kind).toBe('plan')
  expect(await cards(company)).toMatchObject([{ id: card.id, state: 'granted' }])
  expect((await company.cli(['status'])).stdout).toContain('Beyond the plan, your usage credits until')
  expect(model.requests.filter(({ headers }) => headers['x-api-key'])).toEqual([])
})

test('with credits refused, work goes on at the reset and the answer lapses', async () => {
  const times: number[] = []
  let reset = 0
  const { company } = await startClaudeCompany(() => {
    if (times.push(Date.now()) > 1) return
    reset = inSeconds(8)
    return { text: 'Let me think.', headers: claudeOnCredits(reset) }
  }, SUBSCRIBED)
  const id = await company.order()
  const card = await until(async () => (await cards(company))[0])
  await company.send({ msg_type: 'decision', parent_id: card.id, content: 'reject' })

  expect((await company.request(id)).payload.kind).toBe('plan')
  expect(times[1]).toBeGreaterThanOrEqual(reset * 1000)
  await until(async () => (await cards(company)).length === 0)
})

test('ECHELON_USE_KEY chooses the key, and start, doctor and the page say so', async () => {
  const { company, model } = await startClaudeCompany(() => {}, { ...SUBSCRIBED, ECHELON_USE_KEY: 'Claude' })
  const billed = 'Billed for claude: the API key in ANTHROPIC_API_KEY'
  await company.request(await company.order())
  expect(model.requests[0].headers['x-api-key']).toBe(company.env.ANTHROPIC_API_KEY)
  expect(company.output()).toContain(billed)
  expect((await company.cli(['doctor'])).stdout).toContain(billed)
  const page = await openPage(company)
  await page.locator('.notices', { hasText: billed }).waitFor()
})
