import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { redactor, secretsIn } from '../../server/src/guards/secrets.ts'

// Made up, and joined here so that no scanner takes this file for a leak.
const body = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7c'.repeat(9).slice(0, length)
const pem = (kind) => `-----${kind} RSA PRIVATE KEY-----`
const TOKENS = [
  `sk-ant-api03-${body(90)}`,
  `sk-proj-${body(60)}`,
  `sk-${body(48)}`,
  `ghp_${body(36)}`,
  `github_pat_${body(80)}`,
  `AKIA${body(16).toUpperCase()}`,
  `xoxb-1234-${body(24)}`,
  `npm_${body(36)}`,
  `sk_live_${body(24)}`,
  `whsec_${body(32)}`,
  `sb_secret_${body(31)}`,
  `eyJ${body(20)}.eyJ${body(40)}.${body(43)}`,
  `${pem('BEGIN')}\n${body(64)}\n${body(10)}==\n${pem('END')}`,
  `${pem('BEGIN')}\n${body(64)}\n${body(30)}`,
]
const KNOWN = ['correct-horse-7', 'n"quoted\\pass word', 'two\nlines of it']
const redact = redactor(KNOWN)

test('finds secrets by name and in URLs, and skips trivial values', () => {
  const secret = { ANTHROPIC_API_KEY: 'value-one', GH_TOKEN: 'value-two', jwtSecret: 'value-three' }
  const plain = {
    PWD: '/srv/the-app',
    SSH_AUTH_SOCK: 'agent.1234',
    GIT_AUTHOR_NAME: 'Some Author',
    SUPABASE_PUBLISHABLE_KEY: 'sb_publishable_abc',
    GOOGLE_APPLICATION_CREDENTIALS: '/home/me/key.json',
    ECHELON_DAILY_TOKENS: '100000000',
    API_KEY: 'short',
    PGPASSWORD: 'postgres',
  }
  expect(secretsIn({ ...secret, ...plain, DB_URL: 'postgres://me:p%40ssword1@127.0.0.1/db' })).toEqual([
    ...Object.values(secret),
    'p%40ssword1',
    'p@ssword1',
  ])
})

test.each([...TOKENS, ...KNOWN])('masks secret %#, as text and inside JSON', (secret) => {
  for (const before of ['', 'KEY=', 'line\n', '\u001b[32m', '\n-']) {
    expect(redact(`${before}${secret} end`)).toBe(`${before}[redacted] end`)
    expect(JSON.parse(redact(JSON.stringify([before + secret])))).toEqual([`${before}[redacted]`])
  }
})

test.each([
  [`Authorization: Bearer ${body(30)}`, 'Authorization: Bearer [redacted]'],
  [`"authorization":"Basic ${body(22)}=="`, '"authorization":"Basic [redacted]"'],
  [`aws_secret_access_key = ${body(40)}`, 'aws_secret_access_key = [redacted]'],
  ['postgres://me:p@ss@db.invalid:5432/x', 'postgres://me:[redacted]@db.invalid:5432/x'],
  ['redis://:hunter2@localhost.invalid', 'redis://:[redacted]@localhost.invalid'],
])('keeps the label in %s', (text, masked) => expect(redact(text)).toBe(masked))

test.each([
  'commit 3f786850e387550fdab836ed7e6dc881de23001b, run 123e4567-e89b-12d3-a456-426614174000',
  'headers: { Authorization: `Bearer ${token}` }, // Bearer authentication_is_required_here',
  'task-ant-colony-optimisation-algorithm-v2 npm_config_update_notifier sk-folding-cube',
  'postgres://postgres:postgres@localhost:5432/app http://u:p@[::1]/ https://${user}:${pass}@host.invalid',
  'https://registry.invalid:8443/@scope/name git@host.invalid:me/app.git',
  `if (key.startsWith('${pem('BEGIN')}') && key.trim().length > 0 && key.endsWith('${pem('END')}')) {}`,
  `"integrity": "sha512-${body(86)}=="`,
])('leaves alone %s', (text) => expect(redact(text)).toBe(text))

test('is idempotent and keeps JSON valid', async () => {
  const parts = ['\\', '"', '\n', ' ', 'Bearer ', 'a://u:', '@h', `\npm_${body(36)}`, ...TOKENS, ...KNOWN]
  const texts = fc.array(fc.oneof(fc.constantFrom(...parts), fc.string())).map((list) => list.join(''))
  const holds = fc.property(texts, texts, (a, b) => {
    expect(redact(redact(a))).toBe(redact(a))
    expect(Object.keys(JSON.parse(redact(JSON.stringify({ a, b }))))).toEqual(['a', 'b'])
  })
  await fc.assert(holds, { numRuns: 3000, seed: 1 })
})

test('gets through megabytes of near misses', () => {
  for (const unit of ['a', 'eyJ-', '\\', '://a:', 'bearer ', ' sk-ant-', pem('BEGIN')]) {
    const text = unit.repeat(2e6 / unit.length)
    expect(redact(text) === text).toBe(true)
  }
})

test('masks a token that goes on for megabytes', () => {
  const tail = 'A1'.repeat(5e6)
  for (const head of ['sk-ant-', 'ghp_', 'Bearer ', `${pem('BEGIN')}\n`]) {
    expect(redact(head + tail).slice(0, 40)).toMatch(/\[redacted\]$/)
  }
})
