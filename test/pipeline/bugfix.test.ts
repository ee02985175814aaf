import { expect, test } from 'vitest'
import { first, fourTests, proof, proven, task } from './script.ts'
import { Simulator } from './simulator.ts'

const BUG = { intake: () => ({ route: 'bugfix' }) }
const kinds = (sim) => sim.started.map(({ step }) => step.kind).join(' ')

test('no step is skipped, even when the chairman amends the order on the way', () => {
  const sim = new Simulator(BUG).play('remedies').send({ type: 'replied', text: 'Hurry' }).approve()
  expect(kinds(sim)).toMatch(
    /diagnosis remedies remedies choice plan vet_plan check_baseline work commit check_task prove evaluate/,
  )
  expect(sim.report).toMatchObject({ status: 'done', bugfix: { cause: 'No validation', seen_failing: true } })
  expect(sim.report.checks.map(({ command }) => command)).toEqual(['test backend', 'test bug', 'tsc'])
})

test.each([
  [{ route: 'direct', defect: true }, 'bugfix'],
  [{ route: 'direct', defect: true, waiver: 'words the chairman never said' }, 'bugfix'],
  [{ route: 'bugfix', waiver: 'crashes' }, 'bugfix'],
  [{ route: 'bugfix', waiver: 'skip the protocol' }, 'direct'],
])('%o takes the %s route', (reply, route) => {
  const sim = new Simulator({ intake: () => reply }, { text: 'It crashes. skip the protocol' })
  expect(sim.play().run.route).toBe(route)
})

test('fewer than four different remedies, or a mere timeout, is asked for again', () => {
  const same = {
    remedies: ['Validate', 'Wait longer'].map((title, n) => ({
      title,
      how: 'h',
      kind: n ? 'timeout' : 'structural',
    })),
  }
  const sim = new Simulator({ ...BUG, remedies: first(same, same), choice: first({ remedy: 2 }) }).play()
  expect(sim.jobs('remedies')[2].again.detail).toMatch(/4 different/)
  expect(sim.jobs('choice')[1].again.detail).toMatch(/is out/)
  expect(sim.run.bugfix.chosen.title).toBe('Validate')
})

test('a remedy that fails a test widens the search once more, and then the chairman is asked', () => {
  const sim = new Simulator({ ...BUG, choice: () => ({ tests: fourTests(false) }) }).play()
  expect([sim.jobs('choice').length, sim.jobs('plan').length, sim.row.status]).toEqual([2, 0, 'waiting'])
})

test('a plan needs its proof or a reason, and a test that passes without the fix goes back', () => {
  const plan = first(
    { proof: null },
    { proof: { ...proof('backend'), regression: null } },
    { tasks: [task('backend')] },
  )
  const sim = new Simulator({
    ...BUG,
    plan,
    prove: first(proven({ seen_failing: 'passes_without' })),
  }).approve()
  expect(sim.jobs('plan').map(({ again }) => again?.detail.slice(0, 23))).toEqual([
    undefined,
    'This is a bugfix, so th',
    'Give `proof.regression`',
  ])
  expect(sim.report).toMatchObject({ status: 'done', auto_fixes: 1 })
})

test('a regression test that fails only on a missing import has not been seen to fail, and the report says so', () => {
  const sim = new Simulator({ ...BUG, prove: () => proven({ seen_failing: 'only_missing' }) }).approve()
  expect(sim.report.bugfix.seen_failing).toBe(false)
  expect(sim.posts('report')[0].content).toContain('only on a missing import')
})
