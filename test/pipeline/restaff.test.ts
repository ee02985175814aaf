import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { UNSTAFFED } from '../../server/src/domain/agents/roster.ts'
import { isOver } from '../../server/src/pipeline/stored/rows.ts'
import { Dice, meddle, randomScript, respond } from './chaos.ts'
import { checks, delegations, DRAFT, fail, file, first, OPERATION, ROSTER, task } from './script.ts'
import { Simulator } from './simulator.ts'

const SECOND_JUDGE = { ...ROSTER.find(({ id }) => id === 'qa'), id: 'judge' }
const RETIRABLE = ['cto', 'cfo', 'backend-lead', 'backend-dev', 'frontend-dev', 'qa']

const restaff = (sim, roster, staffed = {}) =>
  sim.send({ type: 'restaffed', roster, staffed: { ...UNSTAFFED, ...staffed } })
const retire = (sim, id) =>
  restaff(sim, [...sim.run.roster.filter((one) => one.id !== id && one.id !== 'judge'), SECOND_JUDGE], {
    retiredOfficers: [id],
  })
const callsBy = (jobs, id) => jobs.filter(({ step }) => step.agent === id)

const present = (run, ...officers) =>
  delegations(...officers.filter((id) => run.roster.some((one) => one.id === id)))
const WHOLE = {
  ...OPERATION,
  opord: (_, run) => ({ delegations: present(run, 'cto', 'cfo') }),
  ruling: (_, run) => ({ delegations: present(run, 'cto', 'cfo') }),
  debate: () => ({ agree: false }),
  directive: () => ({ sections: ['backend', 'frontend'].map((domain) => ({ domain, objective: domain })) }),
  plan: ({ domain }) => ({ tasks: [task(`${domain}-1`), task(`${domain}-2`, { needs: [`${domain}-1`] })] }),
}

test.each([
  ['an operation', WHOLE],
  ['a bugfix', { intake: () => ({ route: 'bugfix' }) }],
])('whoever is retired at whatever step of %s makes no further call, and the run is done', (_, script) => {
  const step = (sim) => (sim.flying.length > 0 ? sim.end(sim.flying[0]) : sim.decide('approve'))
  for (const id of RETIRABLE) {
    const sim = new Simulator(script)
    while (!isOver(sim.stored)) {
      const { started, flying, effects, stopped } = sim
      const copy = Object.assign(new Simulator(), sim, {
        started: [],
        flying: [...flying],
        effects: [...effects],
        stopped: new Set(stopped),
      })
      retire(copy, id)
      expect(callsBy(flying, id).filter((job) => !copy.stopped.has(job.id))).toEqual([])
      // The rest differs only where that agent was at work.
      if (callsBy(flying, id).length > 0 || started.length % 13 === 3) {
        while (!isOver(copy.stored)) step(copy)
        expect([id, copy.row.status, callsBy(copy.started, id)]).toEqual([id, 'done', []])
      }
      step(sim)
    }
  }
})

test('nor does it whatever else goes wrong', async () => {
  const numbers = fc.noBias(fc.iterator(fc.nat(9999), { minLength: Infinity }))
  const check = (rolls) => {
    const dice = new Dice(rolls)
    const sim = new Simulator(randomScript(dice, { trouble: 15, cursed: [] }))
    const since = new Map()
    for (let steps = 0; steps < 120 && !isOver(sim.stored); steps++) {
      const id = dice.pick(RETIRABLE.filter((one) => one !== 'cfo'))
      if (dice.chance(8) && !since.has(id)) {
        since.set(id, sim.started.length)
        restaff(retire(sim, id), sim.run.roster, { retiredOfficers: [...since.keys()] })
      } else if (dice.chance(5)) meddle(dice, sim, [])
      else if (sim.flying.length > 0) sim.end(dice.pick(sim.flying))
      else respond(dice, sim)
    }
    for (const [id, at] of since) expect(callsBy(sim.started.slice(at), id)).toEqual([])
  }
  await fc.assert(fc.property(numbers, check), {
    seed: 1,
    numRuns: Number(process.env.PIPELINE_SCALE ?? 1) * 15,
    endOnFailure: true,
  })
})

test('a planned task goes to another, and the chairman is told who', () => {
  const sim = retire(new Simulator().play(), 'backend-dev')
  expect(sim.posts('agent_message').at(-1).content).toBe(
    'The staff has changed, so general-dev takes over from backend-dev.',
  )
  expect(sim.approve().run.tasks).toMatchObject([{ worker: 'general-dev', stage: 'merged' }])
})

test('a merged task that is opened again goes to another', () => {
  const sim = new Simulator({ plan: () => ({ tasks: [task('a'), task('b')] }) })
  retire(sim.approve('check_final'), 'backend-dev')
  expect(sim.run.tasks.map(({ worker }) => worker)).toEqual(['backend-dev', 'backend-dev'])
  sim.script.check_final = checks(() => 'failed')
  expect(sim.play('work').calls.at(-1)).toBe('work general-dev')
})

test('an andon goes on to the judges that are left, and its retry to the new worker', () => {
  const sim = new Simulator({
    work: ({ agent }) => (agent === 'backend-dev' ? fail('error') : {}),
    andon: () => ({ action: 'retry' }),
  })
  retire(retire(sim.approve('andon'), 'backend-lead'), 'backend-dev').play()
  expect(sim.calls.slice(-4)).toEqual([
    'andon backend-lead',
    'andon general-lead',
    'work general-dev',
    'evaluate qa',
  ])
})

test('a document stays a document when a developer takes it over', () => {
  const wrote = (path) => ({ change: { commit: 'c', files: [file(path)], unresolved: [] } })
  const sim = new Simulator({
    intake: () => ({ domain: 'docs' }),
    plan: () => ({ tasks: [task('guide', { checks: [], paths: ['guide'] })] }),
    work: first(wrote('src/run.js'), wrote('guide/a.md')),
  })
  retire(sim.play(), 'writer').approve()
  expect(sim.report).toMatchObject({ status: 'done', auto_fixes: 1, files: ['guide/a.md'] })
})

test('a worker that loses a tool is called again without it', () => {
  const sim = new Simulator().approve('work')
  restaff(
    sim,
    ROSTER.map((one) => (one.id === 'backend-dev' ? { ...one, tools: ['read', 'edit'] } : one)),
  )
  expect([sim.jobs('work').length, [...sim.stopped]]).toEqual([2, [sim.jobs('work')[0].id]])
})

test('the CEO cannot hire a retired officer again', () => {
  const sim = new Simulator({
    ...OPERATION,
    opord: first({ delegations: delegations('cfo') }, { delegations: delegations('cto') }),
  })
  retire(sim, 'cfo').play()
  expect(sim.jobs('opord')[1].again.detail).toContain('has retired "cfo"')
  expect(sim.effects.filter(({ type }) => type === 'hire_officer')).toEqual([])
})

test('the card for an edit is withdrawn when its agent is retired', () => {
  const card = {
    kind: 'staffing',
    action: 'edit',
    id: 'writer',
    name: 'Writer',
    role: '',
    files: {},
    diff: '',
    version: 1,
    over_capacity: null,
  }
  const script = {
    staffing: () => ({ action: 'edit', agent: { ...DRAFT, id: 'writer' } }),
    vet_staffing: () => ({ card }),
  }
  const sim = new Simulator(script, { order: { route: 'staffing' } }).play()
  expect(retire(sim, 'writer').play().row).toMatchObject({ status: 'cancelled', requests: [] })
})

test("a call that is stopped by its worker's retirement is charged to its task", () => {
  const sim = new Simulator({ plan: () => ({ tasks: [task('a')] }) })
  const working = () => sim.flying.find(({ step }) => step.kind === 'work')
  const step = () => (sim.flying.length > 0 ? sim.end(sim.flying[0]) : sim.decide('approve'))
  while (!working()) step()
  const job = working()
  retire(sim, job.step.agent)
  const outcome = { ok: false, failure: { reason: 'interrupted', message: '' } }
  sim.send({ type: 'job_ended', job: job.id, outcome, spend: { tokens: 777, costUsd: null } })
  expect(sim.run.tasks[0].tokens).toBe(777)
})
