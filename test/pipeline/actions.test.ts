import { expect, test } from 'vitest'
import { fail } from './script.ts'
import { Simulator } from './simulator.ts'

const drafts = (...commands) => ({
  work: () => ({ actions: commands.map((command) => ({ command, reason: 'r' })) }),
})
const outcomes = (sim) => sim.report.actions.map(({ outcome }) => outcome)

test('an approval is used once, for the command that was shown', () => {
  const sim = new Simulator(drafts('ship', 'ship', 'mail')).approve()
  const [request] = sim.row.requests
  expect(sim.jobs('act')).toEqual([])
  sim.decide('approve').play().decide('approve', { request }).play()

  expect(sim.jobs('act').map(({ step }) => step.command)).toEqual(['ship'])
  expect(outcomes(sim.decide('revise').play())).toEqual(['succeeded', 'declined'])
})

test.each([
  [{ outcome: 'failed' }, 'failed'],
  [{ outcome: 'unknown' }, 'unverified'],
  [fail('problem'), 'failed'],
])('after an action that ends %o, the rest are skipped and the run is %s', (result, status) => {
  const sim = new Simulator({ ...drafts('ship', 'mail'), act: () => result }).approve().approve()
  expect(sim.report).toMatchObject({
    status,
    commit: expect.any(String),
    actions: [{}, { outcome: 'skipped' }],
  })
})

test('a pause holds an approved action, and a cancel drops it and keeps the delivery', () => {
  const sim = new Simulator(drafts('ship')).approve().send({ type: 'pause' }).decide('approve')
  sim.send({ type: 'cancel' }).play()
  expect(sim.jobs('act')).toEqual([])
  expect(sim.report).toMatchObject({ status: 'done', actions: [{ outcome: 'skipped' }] })
})

const why = { en: 'Its change is gone.', ko: '없음' }

test.each([
  ['while its card waits', (sim) => sim.send({ type: 'work_removed', why })],
  ['while the run is paused', (sim) => sim.send({ type: 'pause' }).send({ type: 'work_removed', why })],
  ['just before it starts', (sim) => sim.decide('approve').send({ type: 'work_removed', why })],
])('work that is removed %s skips the actions, and fails nothing', (_, remove) => {
  const act = () => ({ outcome: 'skipped', output: '', removed: why })
  const sim = remove(new Simulator({ ...drafts('ship', 'mail'), act }).approve()).play()
  expect([sim.row.status, sim.row.requests, outcomes(sim)]).toEqual(['done', [], ['skipped', 'skipped']])
  expect(sim.run.ending.reasons.en.split(why.en)).toHaveLength(2)
})

test('SCRAM is tripped by the charge that crosses 300%, and by no later one', () => {
  const sim = new Simulator({ work: () => ({ tokens: 450_000 }) }).approve()
  expect(sim.effects.filter(({ type }) => type === 'scram')).toEqual([
    { type: 'scram', scram: { cause: 'budget', run: 7, tokens: 450_000, budget: 150_000 } },
  ])
})
