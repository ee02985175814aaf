import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import { claudeVariables, projectClaude } from '../../scripts/scripted-model/project-claude.ts'
import { startScriptedModel } from '../../scripts/scripted-model/server.ts'
import { claude } from '../../server/src/adapters/claude/adapter.ts'
import { addUsage, NO_USAGE } from '../../server/src/domain/usage.ts'

export const REPLY = { answer: 'yes' }
const SCHEMA = { type: 'object', properties: { answer: { type: 'string' } }, required: ['answer'] }

/** The project's real Claude Code in a fresh home, with a scripted model that plays `steps`, then replies. */
export async function rig(...steps) {
  const root = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'echelon claude-')))
  const at = (...parts) => path.join(root, ...parts)
  for (const name of ['home', 'work', 'agent', 'tmp']) mkdirSync(at(name))
  const model = await startScriptedModel(() => steps.shift() ?? { reply: REPLY })
  onTestFinished(async () => {
    await model.close()
    rmSync(root, { recursive: true, force: true, maxRetries: 3 })
  })
  const PATH = `${await projectClaude()}:/usr/bin:/bin`
  const env = { HOME: at('home'), TMPDIR: at('tmp'), PATH, ...claudeVariables(model.url) }
  const settings = { name: 'claude', model: null, command: [], env }

  function write(file, content) {
    mkdirSync(path.dirname(at(file)), { recursive: true })
    writeFileSync(at(file), content, { mode: 0o755 })
  }

  function start(fields, signal) {
    const request = {
      id: 'call-1',
      kind: 'intake',
      agent: { id: 'ceo', rank: 'ceo', folder: at('agent') },
      instructions: 'You are the CEO.',
      prompt: 'Hello',
      schema: SCHEMA,
      tools: 'none',
      task: null,
      cwd: at('work'),
      env: {},
      conversation: { mode: 'none' },
      ...fields,
    }
    return claude.call(settings, request, signal)
  }

  async function call(fields = {}, abortWhen = (_event, _usage) => false) {
    const controller = new AbortController()
    const events = []
    let usage = NO_USAGE
    for await (const event of start(fields, controller.signal)) {
      events.push(event)
      if (event.type === 'usage') usage = addUsage(usage, event.usage)
      if (abortWhen(event, usage)) controller.abort()
    }
    const all = (type) => events.filter((event) => event.type === type)
    const [conversation, last] = [all('conversation').at(-1), events.at(-1)]
    return { all, usage, conversation, last, failure: last?.failure, seen: model.requests.at(-1) }
  }

  return { at, write, start, call, steps, model, settings }
}

export const use = (name, input) => ({ name, input })
