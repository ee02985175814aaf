// What `echelon doctor` says of models, with a scripted one on loopback.
import { expect, onTestFinished, test } from 'vitest'
import { startScriptedModel } from '../../scripts/scripted-model/server.ts'
import { chat } from '../../scripts/scripted-model/wires/chat.ts'
import { homeAt } from '../../server/src/config/home.ts'
import { readPresets } from '../../server/src/staff/agents.ts'
import { writeRoster } from '../../server/src/staff/copies.ts'
import { foundCompany, startCompany } from '../support/company.ts'

async function onOpenai(settings = {}) {
  const model = await startScriptedModel(() => ({ text: 'Unused' }), chat)
  onTestFinished(() => model.close())
  return foundCompany({}, { ECHELON_ADAPTER: 'openai', ECHELON_BASE_URL: `${model.url}/v1`, ...settings })
}

async function doctor(company) {
  const { exitCode, stdout } = await company.cli(['doctor', '--json'])
  const { checks } = JSON.parse(stdout)
  const details = (name, result) =>
    checks.filter((check) => check.name === name && check.result === result).map(({ detail }) => detail)
  return { exitCode, details }
}

test('fails a model that the server does not list', async () => {
  const { exitCode, details } = await doctor(await onOpenai({ ECHELON_MODEL: 'scriptd' }))
  expect([exitCode, details('openai', 'fail')]).toEqual([1, [expect.stringContaining('nearest: scripted')]])
})

test('notes a name that is no setting, with the nearest that is, and no adapter that is not used', async () => {
  const { exitCode, details } = await doctor(
    await onOpenai({ ECHELON_MODLE: 'x', ECHELON_MODEL_CEO: 'scripted' }),
  )
  expect(details('settings', 'note')).toEqual([expect.stringMatching(/^ECHELON_MODLE .* ECHELON_MODEL\.$/)])
  expect(['claude', 'codex', 'ollama', 'command'].flatMap((unused) => details(unused, 'note'))).toEqual([])
  expect(exitCode).toBe(0)
})

test("probes what an agent's front matter names", async () => {
  const company = await onOpenai()
  const own = { ceo: { model: 'scripted' }, cfo: { model: 'large' }, cto: { adapter: 'ollama' } }
  const staff = readPresets().map((agent) => ({
    ...agent,
    profile: { ...agent.profile, ...own[agent.agent_id] },
  }))
  writeRoster(homeAt(company.home), staff)
  const { exitCode, details } = await doctor(company)
  expect(details('agent', 'ok')).toEqual([expect.stringMatching(/^ceo, on openai: scripted at/)])
  expect(details('agent', 'fail')).toEqual([
    expect.stringMatching(/^cfo, on openai: .*"large"/),
    expect.stringMatching(/^cto, on ollama: Install Ollama/),
  ])
  expect(exitCode).toBe(1)
})

test('says, as status does, that no model is ready', async () => {
  const company = await startCompany({}, { ECHELON_COMMAND: '/no/such/agent' })
  expect((await company.cli(['status'])).stdout).toContain('No model is ready')
  expect((await doctor(company)).details('server', 'fail').join()).toContain('No model is ready')
})
