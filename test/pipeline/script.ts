// Scripted agents and chores: what each step gives back when all goes well. No model is called.
import { DEFAULT_SIZES } from '../../server/src/domain/budget.ts'
import type { Member } from '../../server/src/domain/agent.ts'
import type { Job, Step, StepOf } from '../../server/src/domain/job.ts'
import type { Run } from '../../server/src/domain/run.ts'
import type { JobFailure, Results } from '../../server/src/pipeline/events.ts'

export type Script = {
  [Kind in Step['kind']]: (step: StepOf<Kind>, run: Run, job: Job) => Partial<Results[Kind]> | Failed
}
export type Failed = { failure: JobFailure }

const member = (id, rank, ...domains): Member => ({ id, name: id, role: id, rank, domains })

export const ROSTER = [
  member('ceo', 'ceo'),
  member('cto', 'officer'),
  member('cfo', 'officer'),
  ...['backend', 'frontend', 'general'].flatMap((domain) => [
    member(`${domain}-lead`, 'leader', domain),
    member(`${domain}-dev`, 'worker', domain),
  ]),
  member('qa', 'evaluator', 'general'),
]

export const PROJECT = {
  id: 1,
  name: 'shop',
  path: '/projects/shop',
  branch: 'main',
  managed: true,
  empty: false,
  settings: null,
  sizes: DEFAULT_SIZES,
}

export const fail = (reason: JobFailure['reason'], message = `scripted ${reason}`): Failed => ({
  failure: { reason, message },
})

export const task = (id, more = {}) => ({
  id,
  title: `Build ${id}`,
  brief: `Build ${id}.`,
  size: 'S' as const,
  needs: [],
  checks: [`test ${id}`],
  criteria: [`${id} works`],
  ...more,
})

export const file = (path) => ({ path, change: 'added' as const, added: 1, removed: 0 })
export const delegations = (...officers) =>
  officers.map((officer) => ({ officer, objective: `${officer} part` }))

/** A check chore in which each command comes out as `outcomeOf` says, unless its tool is missing. */
export const checks =
  (outcomeOf) =>
  ({ commands }, run) =>
    commands.map((command) => {
      const outcome = lacksTool(command) ? 'unverified' : outcomeOf(command, run)
      return { command, outcome, output: `${command} ${outcome}`, ms: 1 }
    })

/** The simulated host has no Xcode. */
export const lacksTool = (command) => command.startsWith('xcodebuild')

const passing = checks(() => 'passed')

export const SMOOTH: { [Kind in Step['kind']]: (step: StepOf<Kind>, run: Run, job: Job) => Results[Kind] } = {
  intake: () => ({ route: 'direct', sil: 2, title: 'Shop', text: 'On it.', domain: 'backend' }),
  open_project: () => ({ project: PROJECT, base: 'base' }),
  opord: () => ({
    situation: 's',
    mission: 'm',
    execution: 'e',
    sustainment: 's',
    command: 'c',
    delegations: delegations('cto', 'cfo'),
  }),
  debate: ({ agent }) => ({ agree: true, argument: `${agent} argues` }),
  ruling: (_, run) => ({ decision: 'It stands.', delegations: run.delegations }),
  directive: ({ agent }) => ({
    accept: true,
    reason: '',
    sections: (agent === 'cto' ? ['backend', 'frontend'] : []).map((domain) => ({
      domain,
      objective: domain,
    })),
  }),
  plan: ({ domain }) => ({ accept: true, reason: '', tasks: [task(domain)], actions: [] }),
  vet_plan: ({ commands }) => ({
    missingTools: commands.filter(lacksTool).map((command) => ({ command, tool: 'xcodebuild' })),
    standing: null,
    noSandbox: null,
  }),
  check_baseline: checks((command) => (command.startsWith('test ') ? 'failed' : 'passed')),
  work: (step, _, job) => ({
    accept: true,
    summary: `${step.agent} built it`,
    actions: [],
    change: { commit: `work-${job.id}`, files: [file(`file-${step.task}`)], unresolved: [] },
  }),
  check_task: passing,
  evaluate: () => ({ pass: true, findings: [] }),
  merge: (_step, _run, job) => ({ ok: true, commit: `merge-${job.id}` }),
  check_merge: passing,
  catch_up: ({ commit }, run) => ({
    ok: true,
    commit,
    integration: 'base',
    files: run.tasks.flatMap(({ files }) => files),
  }),
  check_final: passing,
  deliver: () => ({ delivered: true }),
  act: () => ({ outcome: 'succeeded', output: '' }),
  report: ({ agent }) => ({ summary: `${agent} sums up` }),
  keep_work: (_, run) => ({ branch: `echelon/run-${run.id}` }),
  andon: () => ({ action: 'escalate', reason: 'Beyond me.' }),
}

export const OPERATION: Partial<Script> = { intake: () => ({ route: 'operation' }) }

/** Gives the first replies in turn, and the smooth one after them. */
export function first(...replies) {
  return (...args) => {
    const reply = replies.shift() ?? {}
    return typeof reply === 'function' ? reply(...args) : reply
  }
}
