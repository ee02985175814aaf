// The pinned Claude Code and Codex, with their own screens in a real terminal, against the scripted model.
import { existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { claudeVariables, projectClis, SCRIPTED_MODEL } from '../../scripts/scripted-model/project-clis.ts'
import { startScriptedModel } from '../../scripts/scripted-model/server.ts'
import { responses } from '../../scripts/scripted-model/wires/responses.ts'
import { BIN, foundCompany, until } from '../support/company.ts'
import { seatedBoard, tmuxOf, walk } from './rig.ts'

async function companyWithClis(settings = {}) {
  const company = await foundCompany({}, settings)
  const tmux = tmuxOf(company)
  await company.start()
  const temporary = path.join(company.folder, 'tmp')
  mkdirSync(temporary)
  const env = {
    ...company.env,
    TMPDIR: temporary,
    PATH: [await projectClis(), company.env.PATH].join(path.delimiter),
  }
  const column = async (card) =>
    (await company.sql('select stage from kanban_cards where id = $1', [card]))[0].stage
  return { company, tmux, env, column }
}

test('an idle Claude Code is woken for each card, and finds its open card after a restart', async () => {
  const idle: string[] = []
  const model = await startScriptedModel(({ raw, tools }) => {
    if (!tools.includes('mcp__echelon__kanban_move')) return { text: 'A side request.' }
    const told = [...raw.matchAll(/kanban_move with card (\d+), step (\d+)/g)].at(-1)
    const card = Number(told?.[1] ?? /Your open cards: (\d+)/.exec(raw)?.[1])
    if (!card || raw.includes(`Planned ${card}.`)) {
      idle.push(raw)
      return { text: 'Nothing to do.' }
    }
    const input = { card, step: 1, to: 'run', note: `Planned ${card}.` }
    return { tools: [{ name: 'mcp__echelon__kanban_move', input }] }
  })
  onTestFinished(() => model.close())
  const variables = claudeVariables(model.url)
  const { company, tmux, env, column } = await companyWithClis(variables)
  const firstRunDone = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [variables.ANTHROPIC_API_KEY.slice(-20)] },
    projects: { [realpathSync(company.folder)]: { hasTrustDialogAccepted: true } },
  }
  writeFileSync(path.join(env.HOME, '.claude.json'), JSON.stringify(firstRunDone))
  const { lead } = await seatedBoard(company, 'aaa111')
  const settingsFolders = () => readdirSync(env.TMPDIR).filter((name) => name.startsWith('echelon-kanban'))
  // The pane is not named as the seat, so nothing is pasted into it. It stands for any terminal.
  const command = [process.execPath, BIN, 'kanban', '--name', 'plan-aaa111']
  const start = () => tmux.start({ name: 'terminal', cwd: company.folder, command, env })

  await start()
  await until(() => idle.length === 1)
  expect(settingsFolders()).toHaveLength(1)
  const CARDS = 2
  for (let card = 1; card <= CARDS; card++) {
    // The hook that is waiting outlives the server.
    if (card === CARDS) await company.stop().then(() => company.start())
    await lead('kanban_add', { title: `Card ${card}`, brief: 'Brief' })
    await walk(lead, card, ['plan'])
    await until(async () => (await column(card)) === 'run' && idle.length === card + 1)
  }

  process.kill((await tmux.find('terminal'))!.pid, 'SIGTERM')
  await until(async () => !(await tmux.isAlive('terminal')))
  expect(settingsFolders()).toEqual([])
  await lead('kanban_add', { title: 'Later', brief: 'Brief' })
  await walk(lead, CARDS + 1, ['plan'])
  // As if the session that ended had been given the mail.
  await company.sql(`update mail set state = 'done'`)
  await company.cli([...command.slice(2), '--tmux'], { env })
  await until(async () => (await column(CARDS + 1)) === 'run')

  // Now it is in Echelon's tmux, where mail is pasted.
  await lead('kanban_add', { title: 'Pasted', brief: 'Brief' })
  await walk(lead, CARDS + 2, ['plan'])
  await until(async () => (await column(CARDS + 2)) === 'run')
  await company.cli(['kanban', '--close', 'aaa111'])
  await until(() => settingsFolders().length === 0)
  expect(existsSync(path.join(env.HOME, '.claude', 'settings.json'))).toBe(false)
})

/** Codex offers an MCP server's tools in a namespace, which a call must name. */
const inNamespace: typeof responses = {
  ...responses,
  stream(response, request, step) {
    const write = response.write.bind(response)
    const name = '"name":"kanban_move"'
    response.write = (chunk) => write(String(chunk).replaceAll(name, `"namespace":"mcp__echelon",${name}`))
    return responses.stream(response, request, step)
  },
}

test('Codex takes a seat, and moves its card', async () => {
  const model = await startScriptedModel(({ tools, toolResults }) => {
    const name = tools.find((each) => each === 'kanban_move')
    const input = { card: 1, step: 3, to: 'sync', note: 'It holds.' }
    return name && toolResults.length === 0 ? { tools: [{ name, input }] } : { text: 'Nothing to do.' }
  }, inNamespace)
  onTestFinished(() => model.close())
  const { company, tmux, env, column } = await companyWithClis()
  mkdirSync(path.join(env.HOME, '.codex'))
  writeFileSync(
    path.join(env.HOME, '.codex', 'config.toml'),
    `model = "${SCRIPTED_MODEL}"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.scripted = { name = "scripted", base_url = "${model.url}/v1", wire_api = "responses" }
projects.${JSON.stringify(realpathSync(company.folder))}.trust_level = "trusted"`,
  )
  const { lead } = await seatedBoard(company, 'aaa111')
  await lead('kanban_add', { title: 'Card', brief: 'Brief' })
  await walk(lead, 1, ['plan', 'run', 'verify'])
  await company.sql(`update mail set state = 'done'`)

  const started = await company.cli(['kanban', '--name', 'review-aaa111', '--backend', 'codex', '--tmux'], {
    env,
  })
  expect(started.stdout).toContain('review-aaa111: started')
  await until(async () => (await column(1)) === 'sync')
  expect(await tmux.isAlive('review-aaa111')).toBe(true)
})
