// What Claude Code sends to the model: for Echelon's planning calls that have no tools, and left to its defaults.
import path from 'node:path'
import { execa } from 'execa'
import { readCue } from '../../drill/script/cue.ts'
import { temporaryCompany } from '../../rig/company.ts'
import { until } from '../../rig/until.ts'
import { scrubbedEnvironment } from '../../scrubbed.ts'
import { claudeVariables, projectClis } from '../../scripted-model/project-clis.ts'
import type { ModelRequest } from '../../scripted-model/request.ts'
import { startScriptedModel } from '../../scripted-model/server.ts'

const ORDER = 'Make a command-line tool that converts units'

const delegations = [{ officer: 'cto', objective: 'Build it' }]
const REPLIES: Record<string, object> = {
  intake: { route: 'operation', sil: 2, title: 'Scripted', text: 'On it.' },
  opord: { situation: 's', mission: 'm', execution: 'e', sustainment: 'u', command: 'c', delegations },
  directive: { accept: true, reason: '', sections: [{ domain: 'backend', objective: 'Build it' }] },
  plan: {
    accept: true,
    reason: '',
    tasks: [{ id: 'a', title: 'a', brief: '', size: 'S', needs: [], checks: ['test -f a'], criteria: ['a'] }],
  },
}

export interface RequestSizes {
  /** Bytes, for each kind of call on a new project's way to its plan. */
  byKind: Record<string, number>
  byDefault: number
}

export async function measureRequests(signal: AbortSignal): Promise<RequestSizes> {
  const programs = await projectClis()
  await using stack = new AsyncDisposableStack()
  const model = await startScriptedModel((request) =>
    request.schema ? { reply: REPLIES[readCue(request).kind] } : { text: 'Scripted.' },
  )
  stack.defer(() => model.close())
  const company = stack.use(await temporaryCompany('bench', {}))
  const PATH = [programs, company.env.PATH].join(path.delimiter)
  Object.assign(company.env, claudeVariables(model.url), { ECHELON_ADAPTER: 'claude', PATH })
  await company.start()
  const run = await company.order(ORDER)
  await until(async () => (signal.throwIfAborted(), (await company.run(run))?.status === 'waiting'))
  const toolless = model.requests.splice(0).filter(({ tools }) => tools.length === 0)

  const fresh = scrubbedEnvironment(path.join(company.folder, 'default'))
  await execa(path.join(programs, 'claude'), ['--print', '--model=sonnet'], {
    input: ORDER,
    env: { ...fresh, ...claudeVariables(model.url) },
    extendEnv: false,
    cwd: fresh.HOME,
    cancelSignal: signal,
  })
  const plain = model.requests.find(({ tools }) => tools.length > 0)
  if (!plain || toolless.length === 0) throw new Error('Claude Code sent no request of the kind to measure.')
  return {
    byKind: Object.fromEntries(toolless.map((request) => [readCue(request).kind, sizeOf(request)])),
    byDefault: sizeOf(plain),
  }
}

function sizeOf({ raw }: ModelRequest): number {
  return Buffer.byteLength(raw.replaceAll(ORDER, ''))
}
