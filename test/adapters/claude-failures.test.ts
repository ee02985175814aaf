import { expect, test } from 'vitest'
import { startScriptedModel } from '../../scripts/scripted-model/server.ts'
import { rig } from './claude-rig.ts'

const always = (step) => Array.from({ length: 20 }, () => step)
const refusal = (status, type, message, headers = {}) => always({ error: { status, type, message, headers } })

test.each([
  ['a refused key', refusal(401, 'authentication_error', 'Bad key'), 'auth', /claude auth login/],
  [
    'no credit',
    refusal(400, 'invalid_request_error', 'Your credit balance is too low'),
    'auth',
    /Add credit/,
  ],
  ['an overloaded provider', refusal(529, 'overloaded_error', 'Overloaded'), 'overloaded', /Overloaded/],
  ['a bad request', refusal(406, 'invalid_request_error', 'No such thing'), 'other', /No such thing/],
  ['prose in place of a reply', always({ text: 'Done!' }), 'invalid', /without giving the structured/],
  ['a reply that breaks the schema', always({ reply: { wrong: 1 } }), 'invalid', /property 'answer'/],
])('%s fails with its reason after few tries', async (_name, steps, reason, message) => {
  const { call, model } = await rig(...steps)
  expect((await call()).failure).toEqual({ reason, message: expect.stringMatching(message) })
  expect(model.requests.length).toBeLessThanOrEqual(3)
})

test('a rate limit hands its wait to the server', async () => {
  const { call, model } = await rig(...refusal(429, 'rate_limit_error', 'Slow', { 'retry-after': '40' }))
  const before = Date.now()
  const { failure } = await call()
  expect(failure.reason).toBe('rate_limit')
  expect(failure.retryAt).toBeGreaterThanOrEqual(before + 40_000)
  expect(model.requests).toHaveLength(1)
})

test("a subscription's limit gives the time it resets", async () => {
  const reset = Math.round(Date.now() / 1000) + 7200
  const { call, settings } = await rig(
    ...refusal(429, 'rate_limit_error', 'Limit', {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': String(reset),
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    }),
  )
  delete settings.env.ANTHROPIC_API_KEY
  settings.env.CLAUDE_CODE_OAUTH_TOKEN = 'made-up'
  expect((await call()).failure).toMatchObject({ reason: 'rate_limit', retryAt: reset * 1000 })
})

test('a signed-out CLI fails as auth', async () => {
  const { call, settings } = await rig()
  delete settings.env.ANTHROPIC_API_KEY
  expect((await call()).failure.reason).toBe('auth')
})

test('a missing folder, a bad variable, a broken CLI and a missing one are failures, not exceptions', async () => {
  const { call, settings, at, write } = await rig()
  expect((await call({ cwd: at('gone') })).failure.message).toContain('gone')
  expect((await call({ env: { BAD: '\0' } })).failure.reason).toBe('other')
  settings.env.PATH = at('bin')
  expect((await call()).failure.message).toContain('not on PATH')
  write('bin/claude', '#!/bin/sh\necho not json; echo "out of order" >&2; exit 3')
  const { failure } = await call({ instructions: 'x'.repeat(400_000) })
  expect(failure).toEqual({ reason: 'other', message: expect.stringContaining('out of order') })
})

test('a conversation that has outgrown the model is lost', async () => {
  const { call, steps } = await rig()
  const { id } = (await call({ conversation: { mode: 'new' } })).conversation
  steps.push(...refusal(400, 'invalid_request_error', 'prompt is too long: 300000 tokens > 200000 maximum'))
  expect((await call({ conversation: { mode: 'resume', id } })).failure.reason).toBe('conversation_lost')
})

test('a provider that cannot be reached counts as overloaded', async () => {
  const { call, settings } = await rig()
  const stopped = await startScriptedModel(() => ({}))
  await stopped.close()
  settings.env.ANTHROPIC_BASE_URL = stopped.url
  expect((await call()).failure.reason).toBe('overloaded')
})
