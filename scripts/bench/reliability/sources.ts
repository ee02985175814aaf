// Two workers that never stop talking: the scripted `command` agent, and Claude Code on the scripted model.
import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { Company } from '../../rig/company.ts'
import { isAlive } from '../../rig/processes.ts'
import { readCue } from '../../drill/script/cue.ts'
import { claudeVariables, projectClis } from '../../scripted-model/project-clis.ts'
import { startScriptedModel } from '../../scripted-model/server.ts'
import { openTap } from './tap.ts'

export const BUDGET = 20_000

/** Ten tokens every 10 ms is some ten times a real model's pace, so a slow stop costs ten times as much. */
const PACE = { tokens: 10, everyMs: 10 }
const CHARACTERS_A_TOKEN = 4

/** What each request costs apart from the endless text. The `command` agent reports the same. */
const REQUEST = { input: 100, output: 10 }

/** Found nowhere else in a response. */
const FILLER = '~'

export interface Source extends AsyncDisposable {
  name: string
  /** All that it has given out so far. */
  tokens(): number
  isStreaming(): boolean
}

/** Points a company that has not started yet at the source. */
export type OpenSource = (company: Company) => Promise<Source>

export const commandSource: OpenSource = async (company) => {
  const tally = path.join(company.folder, 'tally')
  writeFileSync(tally, '')
  writeFileSync(path.join(company.folder, 'pace.json'), JSON.stringify({ ...PACE, most: 4 * BUDGET }))
  company.script({
    work: async ({ emit, folder, fs, sleep }) => {
      const pace = JSON.parse(fs.readFileSync(`${folder}/pace.json`, 'utf8')) as typeof PACE & {
        most: number
      }
      for (let said = 0; said < pace.most; said += pace.tokens) {
        fs.appendFileSync(`${folder}/tally`, '.')
        emit({ type: 'usage', output_tokens: pace.tokens })
        await sleep(pace.everyMs)
      }
    },
  })
  return {
    name: '`command` adapter',
    tokens: () =>
      company.calls().length * (REQUEST.input + REQUEST.output) + readFileSync(tally).length * PACE.tokens,
    isStreaming: () => company.calls('work').some(({ pid }) => isAlive(pid)),
    async [Symbol.asyncDispose]() {},
  }
}

const TASK = {
  id: 'a',
  title: 'Write a',
  brief: '',
  size: 'S',
  needs: [],
  checks: ['test -f a'],
  criteria: ['a exists'],
}

const REPLIES: Record<string, object> = {
  intake: { route: 'direct', sil: 2, title: 'Runaway', text: 'On it.', domain: 'backend' },
  plan: { accept: true, reason: '', tasks: [TASK] },
  andon: { action: 'escalate', reason: 'Beyond me' },
}

export const claudeSource: OpenSource = async (company) => {
  const programs = await projectClis()
  const model = await startScriptedModel((request) => {
    const { kind } = readCue(request)
    if (kind !== 'work') return { reply: REPLIES[kind], usage: REQUEST }
    return {
      text: FILLER.repeat(4 * BUDGET * CHARACTERS_A_TOKEN),
      usage: { input: REQUEST.input },
      slow: { characters: PACE.tokens * CHARACTERS_A_TOKEN, everyMs: PACE.everyMs },
    }
  })
  const tap = await openTap(model.url, FILLER)
  Object.assign(company.env, claudeVariables(tap.url), {
    ECHELON_ADAPTER: 'claude',
    PATH: [programs, company.env.PATH].join(path.delimiter),
  })
  return {
    name: 'Claude Code',
    tokens: () => model.requests.length * (REQUEST.input + REQUEST.output) + tap.count() / CHARACTERS_A_TOKEN,
    isStreaming: tap.isFlowing,
    async [Symbol.asyncDispose]() {
      await model.close()
      await tap.close()
    },
  }
}
