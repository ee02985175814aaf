// Scripted agents and server steps: what each step gives back when all goes well. No model is called.
import type { Member } from '../../server/src/domain/agents/agent.ts'
import { FourTests } from '../../server/src/domain/runs/bugfix.ts'
import type { Job, Step, StepOf } from '../../server/src/domain/runs/job.ts'
import { trialOf } from '../../server/src/domain/runs/proof.ts'
import type { Run } from '../../server/src/domain/runs/run.ts'
import type { JobFailure, Results } from '../../server/src/pipeline/core/events.ts'

export type Script = {
  [Kind in Step['kind']]: (step: StepOf<Kind>, run: Run, job: Job) => Partial<Results[Kind]> | Failed
}
export type Failed = { failure: JobFailure }

const member = (id, rank, ...domains): Member => ({ id, name: id, role: id, rank, domains, writes: 'code' })

export const ROSTER = [
  member('ceo', 'ceo'),
  member('cto', 'officer'),
  member('cfo', 'officer'),
  ...['backend', 'frontend', 'general'].flatMap((domain) => [
    member(`${domain}-lead`, 'leader', domain),
    member(`${domain}-dev`, 'worker', domain),
  ]),
  member('qa', 'evaluator', 'general'),
  { ...member('writer', 'worker', 'docs'), writes: 'documents' as const },
]

export const PROJECT = {
  id: 1,
  name: 'shop',
  path: '/projects/shop',
  branch: 'main',
  managed: true,
  empty: false,
  settings: null,
  sizes: { S: 150_000, M: 500_000, L: 1_500_000 },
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

/** A check step in which each command comes out as `outcomeOf` says, unless its tool is missing. */
export const checks =
  (outcomeOf) =>
  ({ commands }, run) =>
    commands.map((command) => {
      const outcome = lacksTool(command) ? 'unverified' : outcomeOf(command, run)
      const exit = { passed: 0, flaky: 1, failed: 1 }[outcome]
      return { command, outcome, exit, output: `${command} ${outcome}`, ms: 1 }
    })

/** The simulated host has no Xcode. */
export const lacksTool = (command) => command.startsWith('xcodebuild')

export const proof = (id, files = ['bug.test']) => ({
  regression: { task: id, command: 'test bug', files },
  why_no_regression: '',
  typecheck: 'tsc',
  why_no_typecheck: '',
})
export const fourTests = (pass) =>
  Object.fromEntries(Object.keys(FourTests.shape).map((name) => [name, { pass, why: 'Scripted' }])) as any
export const DRAFT = {
  ...member('marketer', 'worker', 'ads'),
  instructions: 'Sell.',
  skills: [],
  drop_skills: [],
}

/** A proof in which these trials come out as named, and the others hold. */
export function proven(verdicts = {}) {
  const all = { old_tests: 'untouched', seen_failing: 'seen_failing', tests_ran: 'counted', ...verdicts }
  const trial = (verdict) => trialOf(verdict, { command: 'test', output: 'printed', before: 2, after: 3 })
  const trials = Object.fromEntries(Object.entries(all).map(([name, verdict]) => [name, trial(verdict)]))
  const asked = all.old_tests === 'old_tests_fail' ? [{ path: 'sum.test.js', id: '1', patch: '-3\n+4' }] : []
  return {
    proof: { trials, failing: ['test backend'], changed: [], questioned: asked },
    patches: asked,
  } as any
}

const passing = checks(() => 'passed')

export function launched(outcome, more = {}) {
  const nothing = { output: '', text: '', screenshots: [] }
  return { command: 'npm start', tree: 'tree', outcome, decided: true, asBefore: false, ...nothing, ...more }
}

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
  plan: ({ domain }) => ({
    accept: true,
    reason: '',
    tasks: [task(domain)],
    actions: [],
    proof: proof(domain),
  }),
  research: () => ({ text: 'In cart.js:3.', cited: [{ path: 'cart.js', line: 3, text: 'total()' }] }),
  vet_plan: ({ commands }) => ({
    missingTools: commands.filter(lacksTool).map((command) => ({ command, tool: 'xcodebuild' })),
    standing: null,
    noSandbox: null,
    cautions: [],
    hooks: null,
  }),
  check_baseline: checks((command) => (command.startsWith('test ') ? 'failed' : 'passed')),
  work: (step, run, job) => ({
    accept: true,
    summary: `${step.agent} built it`,
    actions: [],
    change: {
      commit: `work-${job.id}`,
      files: [file(run.bugfix ? 'bug.test' : `file-${step.task}`)],
      unresolved: [],
    },
  }),
  commit: (step, run, job) => ({ change: SMOOTH.work(step, run, job).change }),
  check_task: passing,
  prove: () => proven(),
  launch: () => launched('shown'),
  launch_final: () => launched('shown'),
  evaluate: () => ({ pass: true, findings: [] }),
  merge: (_step, _run, job) => ({ ok: true, commit: `merge-${job.id}` }),
  await_merges: () => ({}),
  check_merge: passing,
  catch_up: ({ commit }, run) => ({
    ok: true,
    commit,
    base: 'base',
    revision: run.revision,
    files: run.tasks.flatMap(({ files }) => files),
    delivery: { tip: 'base', pending: [], places: [{ needs: [], start: 'base', commit }] },
  }),
  check_final: passing,
  check_place: passing,
  launch_place: () => launched('shown'),
  deliver: (_, { id, files, delivery }) => ({
    delivered: true,
    change: { run_id: id, state: 'pending', revision: 1, needs: delivery?.places[0].needs ?? [] },
    branch: `echelon/run-${id}`,
    commit: delivery?.places[0].commit ?? 'delivered',
    files,
    acceptsAtOnce: false,
  }),
  accept: (_, run) => ({ commit: run.head }),
  act: () => ({ outcome: 'succeeded', output: '' }),
  staffing: () => ({ action: 'hire', agent: DRAFT, as_is: false, text: 'A marketer.' }),
  vet_staffing: ({ wanted }) => {
    const [id, files] = [
      'draft' in wanted ? wanted.draft.id : wanted.id,
      'files' in wanted ? wanted.files : {},
    ]
    const card = { id, files, name: id, role: id, diff: '', version: null, over_capacity: null }
    return {
      ok: true,
      change: { action: 'save', id, files },
      card: { kind: 'staffing', action: 'hire', ...card },
    }
  },
  apply_staffing: () => ({ stale: false }),
  open_council: () => ({ closed: [] }),
  council: () => ({
    direction: 'On.',
    proposals: [{ title: 'Add search', order: 'Add a search box', reason: 'r' }],
  }),
  diagnosis: () => ({
    whys: Array.from({ length: 5 }, () => ({
      why: 'w',
      because: 'b',
      evidence: { kind: 'code', text: 'a:1' },
    })),
    cause: 'No validation',
  }),
  remedies: ({ agent }) => ({
    remedies: [1, 2].map((n) => ({ title: `${agent} ${n}`, how: 'h', kind: 'structural' })),
  }),
  choice: () => ({ remedy: 1, kind: 'structural', tests: fourTests(true) }),
  report: ({ agent }) => ({ summary: `${agent} sums up` }),
  compare_actions: () => [],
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
