// A real Echelon whose agents are the pinned Claude Code, talking to a scripted model on loopback.
import path from 'node:path'
import { onTestFinished } from 'vitest'
import { readCue } from '../../scripts/drill/script/cue.ts'
import { claudeVariables, projectClis } from '../../scripts/scripted-model/project-clis.ts'
import { startScriptedModel } from '../../scripts/scripted-model/server.ts'
import { foundCompany } from './company.ts'

const task = {
  id: 'a',
  title: 'Write a',
  brief: 'a',
  size: 'S',
  needs: [],
  checks: ['test -f a.txt'],
  criteria: ['a'],
}

const USUAL = {
  intake: () => ({
    reply: { route: 'direct', sil: 2, title: 'Scripted', text: 'On it.', domain: 'backend' },
  }),
  plan: () => ({ reply: { accept: true, reason: '', tasks: [task] } }),
  work: ({ toolResults }) =>
    toolResults.some(({ name }) => name === 'Bash')
      ? { reply: { accept: true, summary: 'Wrote a' } }
      : { tools: [{ name: 'Bash', input: { command: 'echo made >> a.txt' } }] },
  evaluate: () => ({ reply: { pass: true, findings: [] } }),
}

/** `respond` gets the cue and the request. Where it gives nothing, a direct order goes smoothly. */
export async function startClaudeCompany(respond, settings = {}) {
  const model = await startScriptedModel(async (request) => {
    const cue = readCue(request)
    return (await respond(cue, request)) ?? USUAL[cue.kind](cue)
  })
  onTestFinished(() => model.close())
  const company = await foundCompany(
    {},
    { ...claudeVariables(model.url), ECHELON_ADAPTER: 'claude', ...settings },
  )
  company.env.PATH = [await projectClis(), company.env.PATH].join(path.delimiter)
  await company.start()
  return { company, model }
}
