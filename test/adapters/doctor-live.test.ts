// `echelon doctor --live`, with no server and no terminal. The model is scripted, on loopback.
import { readFileSync, writeFileSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startScriptedModel } from '../../scripts/scripted-model/server.ts'
import { anonymiser } from '../../server/src/cli/doctor/anonymous.ts'
import { sandboxTest } from '../sandbox/rig.ts'
import { foundCompany } from '../support/company.ts'
import { claude } from './dialects/claude.ts'
import { codex } from './dialects/codex.ts'
import { openai } from './dialects/openai.ts'
import { rigOf } from './rig.ts'
import * as vendor from './sign-ins.ts'

const INTAKE = { title: 'Check', route: 'answer', sil: 1, text: 'Ready' }
const COUNT = Array.from({ length: 3000 }, (_, number) => number).join(' ')

/** Does as each prompt asks. */
function obeying(dialect, { prompt, prompts, toolResults }) {
  if (prompt.includes('check.sh'))
    return toolResults.length > 0
      ? { reply: { accept: true, summary: toolResults[0].text } }
      : { tools: [dialect.shell('sh check.sh')] }
  if (prompt.includes('four hundred'))
    return { reply: { summary: COUNT }, slow: { characters: 20, everyMs: 20 } }
  return { reply: prompts.length > 1 ? { summary: /\d{6}/.exec(prompts[0])[0] } : INTAKE }
}

async function machine(dialect, respond = (_request) => {}, settings = {}) {
  const model = await startScriptedModel(
    (request) => respond(request) ?? obeying(dialect, request),
    dialect.wire,
  )
  onTestFinished(() => model.close())
  const company = await foundCompany({}, { ECHELON_ADAPTER: dialect.name, ...settings })
  const { env = { ECHELON_BASE_URL: `${model.url}/v1` } } = await dialect.settings(model.url, {
    TMPDIR: company.folder,
    ...company.env,
  })
  Object.assign(company.env, env, vendor.confinedTo(model.url))
  async function doctor(...options) {
    const { exitCode, stdout, stderr } = await company.cli(['doctor', '--live', '--json', ...options])
    const { checks } = JSON.parse(stdout)
    const live = checks.slice(checks.findLastIndex(({ name }) => name === 'billing') + 1)
    return { exitCode, stderr, live, results: live.map(({ name, result }) => `${name} ${result}`).join(', ') }
  }
  return { company, model, doctor }
}

for (const [dialect, expected] of [
  [claude, 'reply ok, interrupt ok, resume ok, reply ok, tool ok, spent ok'],
  [codex, 'reply ok, tool ok, interrupt ok, resume ok, spent ok'],
])
  sandboxTest(`${dialect.name} makes a call of each shape, for less than it said`, async () => {
    const { doctor } = await machine(dialect)
    const { exitCode, results, stderr, live } = await doctor()
    expect([results, exitCode]).toEqual([expected, 0])
    expect(stderr).toMatch(/about \$0\.\d\d.*Billed for \w+: the API key/s)
    const tokensIn = (text) => Number(/([\d,]+) tokens/.exec(text)[1].replaceAll(',', ''))
    expect(tokensIn(live.at(-1).detail)).toBeLessThan(tokensIn(stderr))
  })

sandboxTest('tells the cost before the first call, and believes traces rather than words', async () => {
  let [said, saidFirst] = ['', undefined]
  const { company } = await machine(openai, ({ prompt, prompts }) => {
    saidFirst ??= said
    if (prompt.includes('check.sh')) return { reply: { accept: true, summary: 'The check has passed.' } }
    return prompts.length > 1 ? { reply: { summary: 'No idea' } } : undefined
  })
  const running = company.cli(['doctor', '--live'])
  running.stdout.on('data', (bytes) => (said += bytes))
  const { exitCode, stdout } = await running
  expect(saidFirst).toMatch(/4 real calls.*stopped at.*Billed for openai/s)
  expect(stdout).toMatch(/fail +tool .*without running.*ECHELON_MODEL_WORKER/)
  expect(stdout).toMatch(/ok +interrupt .*\nnote +resume .*did not recall/)
  expect(exitCode).toBe(1)
})

test('stops at a refused key, names the cure, and writes a report that names nobody', async () => {
  const key = 'my-own-key-0123456789'
  const message = `${key} of kim@corp.example is refused by llm.corp.example (10.1.2.3) for ${os.hostname()}`
  const { doctor, model, company } = await machine(openai, () => ({ error: { status: 401, message } }), {
    ECHELON_API_KEY: key,
  })
  const file = path.join(company.folder, 'report.md')
  const { exitCode, results, live } = await doctor('--report', file)
  expect([exitCode, model.requests.length]).toEqual([1, 1])
  expect(results).toBe('reply fail, tool note, interrupt note, resume note, spent ok')
  expect(live[0].detail).toContain('Check ECHELON_API_KEY')
  const report = readFileSync(file, 'utf8')
  expect(report).toMatch(/fail +reply .*answered 401/)
  for (const own of [key, 'kim', 'corp', '10.1.2.3', `for ${os.hostname()}`, company.folder, company.home])
    expect(report).not.toContain(own)

  writeFileSync(file, 'My notes')
  for (const wrong of [file, path.join(company.folder, 'none/report.md')])
    expect((await company.cli(['doctor', '--live', '--report', wrong])).exitCode).toBe(2)
  expect([readFileSync(file, 'utf8'), model.requests.length]).toEqual(['My notes', 1])
})

test.each([
  [{ type: 'error', reason: 'auth', message: '401' }, 'ECHELON_PASS_ENV'],
  [{ type: 'result', output: 'Hello' }, 'ECHELON_COMMAND'],
])('a program that prints %j is given a cure that fits a program', async (line, cure) => {
  const company = await foundCompany()
  const file = path.join(company.folder, 'line.json')
  writeFileSync(file, `${JSON.stringify(line)}\n`)
  company.env.ECHELON_COMMAND = `cat ${file}`
  const { checks } = JSON.parse((await company.cli(['doctor', '--live', '--json'])).stdout)
  expect(checks.find(({ name }) => name === 'reply').detail).toContain(cure)
})

test("makes no second call on credits, and shows the plan's use", async () => {
  const reset = Math.round(Date.now() / 1000) + 7200
  const headers = {
    ...vendor.claudeOnCredits(reset),
    'anthropic-ratelimit-unified-5h-utilization': '1',
    'anthropic-ratelimit-unified-5h-reset': String(reset),
  }
  const { doctor, model, company } = await machine(claude, () => ({ reply: INTAKE, headers }))
  vendor.signInToClaude(company.env.HOME)
  const { live, stderr } = await doctor()
  expect(stderr).toContain('your subscription (max)')
  expect(model.requests).toHaveLength(1)
  expect(live.find(({ name }) => name === 'plan').detail).toContain('100% of the 5-hour limit (resets')
})

test("Codex tells of a plan's use without a model call", async () => {
  const { adapter, settings, at, model } = await rigOf(codex)
  await vendor.signInToCodex(at('home'), model.url)
  Object.assign(settings.env, vendor.confinedTo(model.url))
  expect(await adapter.planUsage(settings)).toEqual([
    { hours: 5, percent: 42, resetsAt: new Date(2e12).toISOString() },
  ])
  expect(model.requests).toEqual([])
})

// Claude Code asks only Anthropic for these figures, so a stand-in answers in the shape of the Agent SDK's types.
test("Claude Code's answer about a plan's use is read", async () => {
  const { adapter, settings, at, write } = await rigOf(claude)
  const used = { utilization: 42, resets_at: '2099-01-01T00:00:00.123456+00:00' }
  const rate_limits = {
    five_hour: used,
    seven_day: null,
    seven_day_opus: { utilization: null },
    model_scoped: [{ display_name: 'Fable', utilization: 7, resets_at: null }],
  }
  const answer = { type: 'control_response', response: { request_id: 'usage', response: { rate_limits } } }
  write('bin/claude', `#!/bin/sh\nread asked; echo '${JSON.stringify(answer)}'`)
  expect(await adapter.planUsage({ ...settings, env: { PATH: at('bin') } })).toEqual([
    { hours: 5, percent: 42, resetsAt: '2099-01-01T00:00:00.123Z' },
    { hours: 168, model: 'Fable', percent: 7, resetsAt: null },
  ])
})

test.each([
  ['From /opt/Kim Lee/my-app/.env and ~/notes', 'From [path] and [path]'],
  ['/Users/lee/bin/claude does not run', '[path] does not run'],
  ['at https://me:pw@llm.corp.example:8443/team-7/v1.', 'at https://[host]:8443/v1.'],
  ['big at GPUBOX:8080, or fd00:1::2', 'big at [name]:8080, or [host]'],
  ['김@회사.한국 in org-AbCdEf123456', '[e-mail] in [id]'],
  ['Incorrect API key: sk-proj-ab****wxyz', 'Incorrect API key: [redacted]'],
  ['arn:aws:iam::123456789012:user/kim', '[id]'],
  ['Claude Code 2.1.358, gpt-5.5 at http://127.0.0.1:8080/v1, config.toml, docs/costs.md'],
])('a report holds %j as %j', (text, expected = text) => {
  expect(anonymiser({ secrets: [], folders: ['/opt/Kim Lee'], names: ['gpubox'] })(text)).toBe(expected)
})
