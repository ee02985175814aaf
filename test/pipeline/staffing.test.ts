import { expect, test } from 'vitest'
import { delegations, DRAFT, fail, file, first, OPERATION, task } from './script.ts'
import { Simulator } from './simulator.ts'

const STAFFING = { intake: () => ({ route: 'staffing' }) }
const effects = (sim, type) => sim.effects.filter((effect) => effect.type === type)

test('nothing is stored before the chairman confirms, and their own text is saved as written', () => {
  const files = { 'CLAUDE.md': 'Mine' }
  const sim = new Simulator(STAFFING).play().decide('revise', { note: 'Shorter' }).play()
  expect([sim.jobs('staffing').length, sim.jobs('apply_staffing').length]).toEqual([2, 0])
  sim.script = { vet_staffing: first({ ok: false, problem: 'No name' }) }
  sim.decide('approve', { files }).play().decide('approve', { files }).play()

  expect(sim.posts('alert')).toMatchObject([{ content: 'Your text was not applied. No name' }])
  expect(sim.posts('approval_request').at(-1).payload.refused).toBe('No name')
  expect([sim.row.status, sim.run.staffing.change.files]).toEqual(['done', files])
})

test.each([
  ['Give qa these instructions as is: Be strict.', 'done'],
  ['Give qa these instructions: Be strict.', 'waiting'],
  ['qa 나머지는 그대로 두고 한 줄만 추가해줘: Be strict.', 'waiting'],
  ['Make qa stricter, and apply it as is', 'waiting'],
])('"%s" leaves the run %s', (text, status) => {
  const staffing = () => ({
    action: 'edit',
    as_is: true,
    agent: { ...DRAFT, id: 'qa', instructions: 'Be strict.' },
  })
  expect(new Simulator({ ...STAFFING, staffing }, { text }).play().row.status).toBe(status)
})

test('the CEO hires an officer by delegating to one, and tells the chairman', () => {
  const sim = new Simulator({
    ...OPERATION,
    opord: () => ({ delegations: delegations('cto', 'CMO') }),
  }).play()
  expect(effects(sim, 'hire_officer')).toMatchObject([{ draft: { id: 'cmo', rank: 'officer' } }])
  expect(sim.posts('agent_message').at(-1).content).toContain('hired a CMO')
  expect(sim.calls).toContain('directive cmo')
})

test('a writer needs no check, and may change only documents at the declared paths', () => {
  const wrote = (...paths) => ({ change: { commit: 'c', files: paths.map(file), unresolved: [] } })
  const sim = new Simulator({
    intake: () => ({ domain: 'docs' }),
    plan: () => ({ tasks: [task('guide', { checks: [], paths: ['guide'] })] }),
    work: first(wrote('guide/a.md', 'guide/run.js'), wrote('guides.md'), wrote('guide/a.md')),
  }).approve()
  expect(sim.report).toMatchObject({ status: 'done', auto_fixes: 2, files: ['guide/a.md'] })
})

test("code that was given to a writer goes to a developer, on a plan that needs the chairman's approval", () => {
  const sim = new Simulator({
    intake: () => ({ domain: 'docs' }),
    plan: first({ tasks: [task('cart')] }, { tasks: [], needs_code: true }, { tasks: [task('cart')] }),
    work: first({ accept: false }, { accept: false }),
    andon: () => ({ action: 'replan' }),
  }).approve()
  expect(sim.row.status).toBe('waiting')
  const owners = sim.posts('approval_request').map(({ payload }) => payload.tasks[0].owner)
  expect(owners).toEqual(['writer', 'general-dev'])
  expect(sim.approve().row.status).toBe('done')
})

test('the Council debates its agenda, and drops a proposal like one that was rejected', () => {
  const proposals = ['Add a search box!', 'Add a search bar'].map((order) => ({
    title: order,
    order,
    reason: 'r',
  }))
  const script = {
    open_council: () => ({ closed: [{ title: 'Search', order: 'add search box' }] }),
    council: () => ({ proposals }),
    debate: () => ({ agree: false }),
  }
  const sim = new Simulator(script, { order: { route: 'council' } }).play()
  expect(sim.calls.join()).toBe('council ceo,debate cto,debate cfo,debate cto,debate cfo,council ceo')
  expect(sim.row.requests).toHaveLength(1)
  expect(effects(sim.decide('approve'), 'give_order')).toMatchObject([{ text: 'Add a search bar' }])
  expect(sim.row.status).toBe('done')
})

test.each([fail('error'), { ...fail('budget'), tokens: 900_000 }])(
  'a Council that nobody asked for ends by itself on %o',
  (council) => {
    const sim = new Simulator(
      { council: () => council },
      { order: { route: 'council', convened: true } },
    ).play()
    expect([sim.row.status, sim.posts('approval_request'), effects(sim, 'scram')]).toEqual([
      'cancelled',
      [],
      [],
    ])
  },
)
