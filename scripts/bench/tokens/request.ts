// What Claude Code sends to the model: for Echelon's calls up to a plan, and left to its defaults.
import path from 'node:path'
import { execa } from 'execa'
import { readCue } from '../../drill/script/cue.ts'
import { temporaryCompany } from '../../rig/company.ts'
import { until } from '../../rig/until.ts'
import { scrubbedEnvironment } from '../../scrubbed.ts'
import { claudeVariables, projectClis } from '../../scripted-model/project-clis.ts'
import type { ModelRequest } from '../../scripted-model/request.ts'
import { startScriptedModel } from '../../scripted-model/server.ts'
import { addProject } from './play.ts'
import type { Project } from './projects.ts'
import { repliesTo } from './replies.ts'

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
  /** Bytes, for each kind of call on the way to a plan. In a new project none has tools. */
  inNewProject: Record<string, number>
  /** The same for a small change to a repository, whose planner has the tools to read it and the office's. */
  inRepository: Record<string, number>
  byDefault: number
}

export async function measureRequests(
  project: Project,
  clones: string[],
  signal: AbortSignal,
): Promise<RequestSizes> {
  const programs = await projectClis()
  await using stack = new AsyncDisposableStack()
  let replies = REPLIES
  const model = await startScriptedModel((request) =>
    request.schema ? { reply: replies[readCue(request).kind] } : { text: 'Scripted.' },
  )
  stack.defer(() => model.close())
  const company = stack.use(await temporaryCompany('bench', {}))
  const PATH = [programs, company.env.PATH].join(path.delimiter)
  Object.assign(company.env, claudeVariables(model.url), { ECHELON_ADAPTER: 'claude', PATH })
  await company.start()

  async function sizesOf(order: string, payload?: object): Promise<Record<string, number>> {
    const run = await company.order(order, payload)
    await until(async () => (signal.throwIfAborted(), (await company.run(run))?.status === 'waiting'))
    const requests = model.requests.splice(0)
    await company.control('cancel', run)
    await company.settled(run)
    return Object.fromEntries(requests.map((request) => [readCue(request).kind, sizeOf(request, order)]))
  }
  const inNewProject = await sizesOf(ORDER)
  await addProject(company, project, clones)
  replies = repliesTo(project.changes[0], project.settings)
  const inRepository = await sizesOf(project.changes[0].order, { project: 'subject' })

  const fresh = scrubbedEnvironment(path.join(company.folder, 'default'))
  await execa(path.join(programs, 'claude'), ['--print', '--model=sonnet'], {
    input: ORDER,
    env: { ...fresh, ...claudeVariables(model.url) },
    extendEnv: false,
    cwd: fresh.HOME,
    cancelSignal: signal,
  })
  const plain = model.requests.find(({ tools }) => tools.length > 0)
  if (!plain) throw new Error('Claude Code sent no request of the kind to measure.')
  return { inNewProject, inRepository, byDefault: sizeOf(plain, ORDER) }
}

function sizeOf({ raw }: ModelRequest, order: string): number {
  return Buffer.byteLength(raw.replaceAll(JSON.stringify(order).slice(1, -1), ''))
}
