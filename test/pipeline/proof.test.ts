import { expect, test } from 'vitest'
import { NO_SETTINGS } from '../../server/src/domain/projects/project.ts'
import { checks, first, PROJECT, proven, task } from './script.ts'
import { Simulator } from './simulator.ts'

const CHANGED = proven({ old_tests: 'old_tests_fail' })
const UNTESTED = proven({ seen_failing: 'passes_without' })
const asked = (sim) => sim.posts('approval_request').map(({ payload }) => payload.kind)
const results = (sim) => Object.fromEntries(sim.report.proofs.map(({ name, result }) => [name, result]))
const warnings = (sim) => sim.posts('agent_message').filter(({ payload }) => payload.baseline)

test('a changed test goes past the superiors to the chairman, who may keep it', () => {
  const sim = new Simulator({ prove: () => CHANGED }).approve()
  expect(sim.row.status).toBe('waiting')
  expect(sim.posts('approval_request')[1].content).toContain('-3\n+4')
  expect(sim.jobs('andon').concat(sim.jobs('evaluate'))).toEqual([])

  sim.approve()
  expect([sim.row.status, sim.jobs('prove').length, sim.jobs('work').length]).toEqual(['done', 1, 1])
  expect(sim.posts('report')[0].content).toContain('Look at: Changed tests: sum.test.js.')
})

test('a change that the chairman refused goes back, and is not asked about again', () => {
  const sim = new Simulator({ prove: () => CHANGED }).approve().decide('reject').play()
  expect(asked(sim)).toEqual(['plan', 'tests', 'andon'])
  expect(sim.run.tasks[0].setback).toMatchObject({ cause: 'proof', files: ['sum.test.js'] })
  expect(sim.decide('reject').play().row.status).toBe('failed')
})

test.each([
  [first(UNTESTED), 'done', 'holds'],
  [() => UNTESTED, 'unverified', 'fails'],
])('checks that pass without the change go back once (%#)', (prove, status, result) => {
  const sim = new Simulator({ prove }).approve()
  expect([sim.row.status, sim.jobs('work').length, results(sim).seen_failing]).toEqual([status, 2, result])
})

test('each requirement is on the card and in the report, which opens with what is proved', () => {
  const requirements = [
    { text: 'Adds up', check: 'test backend' },
    { text: 'Looks good', check: null },
    { text: 'Is fast', check: 'a command that is no check' },
  ]
  const sim = new Simulator({ plan: () => ({ requirements }) }).approve()
  const [card] = sim.posts('approval_request')
  expect(card.payload.requirements.map(({ check }) => check)).toEqual(['test backend', null, null])
  expect(card.content).toContain('- Looks good\n  (not covered by a check)')
  expect(sim.report.requirements.map(({ result }) => result)).toEqual(['holds', 'skipped', 'skipped'])
  expect(sim.posts('report')[0].content.split('\n').slice(1, 3)).toEqual([
    'Proved: No existing test was changed. The checks fail without the change. 3 tests ran, and 2 before.',
    'Not proved: No passing check covers: Looks good; Is fast.',
  ])
  expect(sim.report.opening.proved[1].ko).toBe('변경이 없으면 검사가 실패합니다.')
})

test("the report compares the tests that ran with the run's start, and not with an earlier task", () => {
  let before = 0
  const prove = () => {
    const result = proven()
    Object.assign(result.proof.trials.tests_ran, { before, after: before + 4 })
    before = 4
    return result
  }
  const plan = () => ({ tasks: [task('a'), task('b', { needs: ['a'] })] })
  expect(new Simulator({ plan, prove }).approve().posts('report')[0].content).toContain(
    '8 tests ran, and 0 before.',
  )
})

test('a requirement whose check passes without the change, and a count that falls, are not shown as proved', () => {
  const result = proven()
  result.proof.failing = ['grep Number sum.js']
  Object.assign(result.proof.trials.tests_ran, { before: 30, after: 1 })
  const requirements = [{ text: 'Adds up', check: 'test backend' }]
  const sim = new Simulator({ plan: () => ({ requirements }), prove: () => result }).approve()
  expect(sim.posts('report')[0].content.split('\n').slice(1, 4)).toEqual([
    'Proved: No existing test was changed. The checks fail without the change.',
    'Not proved: The check passes without the change too, for: Adds up.',
    'Look at: 1 test ran, and 30 before.',
  ])
})

test.each([[{ changes_tests: ['sum.test.js'] }], [{ kind: 'refactoring' }]])(
  'a replan that declares %o needs the chairman again',
  (declared) => {
    const sim = new Simulator({
      plan: first({}, { tasks: [task('backend', declared)] }),
      evaluate: () => ({ pass: false }),
      andon: () => ({ action: 'replan' }),
    }).approve()
    expect(asked(sim)).toEqual(['plan', 'plan'])
    expect(sim.posts('approval_request')[1].content).toMatch(/The plan declares:\n- backend: /)
  },
)

test('a standing approval does not cover changed tests', () => {
  const play = (declared) =>
    new Simulator({
      plan: () => ({ tasks: [task('backend', declared)] }),
      vet_plan: () => ({ standing: { tokens: 9_000_000, checks: ['test backend'] } }),
    }).play()
  expect([asked(play({})), asked(play({ changes_tests: ['a.test.js'] }))]).toEqual([[], ['plan']])
})

const failingWith =
  (more) =>
  ({ commands }) =>
    commands.map((command) => ({ command, outcome: 'failed', exit: 1, output: '', ms: 1, ...more }))
const SMOKE = { ...NO_SETTINGS, checks: ['node smoke.js'] }
const MISSING = { output: "Error: Cannot find module '/app/smoke.js'" }

test.each([
  ['is for the new thing', null, MISSING, 0],
  ['is a suite that was failing', null, { counts: { passed: 1, failed: 1, skipped: 0, broken: 0 } }, 1],
  ["was the project's already", SMOKE, MISSING, 1],
])('a standing check that %s gives this many warnings (%#)', (_, settings, failure, count) => {
  const sim = new Simulator({
    open_project: () => ({ project: { ...PROJECT, settings } }),
    plan: () => ({ settings: SMOKE }),
    check_baseline: failingWith(failure),
  })
  expect(warnings(sim.approve())).toHaveLength(count)
})

test('a standing check for a file that the run is to write must pass in the end', () => {
  const lacking = checks((command) => (command === 'node smoke.js' ? 'failed' : 'passed'))
  const sim = new Simulator({
    plan: () => ({ settings: SMOKE }),
    check_baseline: failingWith(MISSING),
    check_task: first(lacking),
    check_final: first(lacking),
  }).approve()
  expect([sim.row.status, sim.jobs('work').length]).toEqual(['done', 2])
})

const withSetup = (setup) => ({ settings: { ...NO_SETTINGS, setup } })
const badSetup = checks((command) => (command === 'npm install' ? 'passed' : 'failed'))

test('when setup fails at the baseline, the leader gets its output before any worker starts', () => {
  const plan = first(withSetup('npm ci'), withSetup('npm install'))
  const sim = new Simulator({ plan, check_baseline: badSetup }).approve('plan')
  expect([sim.run.replan.reason.includes('$ npm ci\nnpm ci failed'), sim.jobs('work')]).toEqual([true, []])
  expect(sim.approve().row.status).toBe('done')
  expect(sim.jobs('check_baseline')[1].step.commands).toEqual(['npm install', 'test backend'])
})

test.each([
  ['cannot start without it', { exit: 127, output: 'sh: 1: jest: not found' }, 'waiting', 0],
  ['lacks a module', { exit: 1, output: 'No module named pytest' }, 'waiting', 0],
  ['fails for another reason', { exit: 1, output: '1 failed' }, 'unverified', 1],
])('a setup that this host has no tool for, when a standing check %s', (_, failure, status, workers) => {
  const settings = { ...NO_SETTINGS, setup: 'xcodebuild install', checks: ['python3 -m pytest'] }
  const check_baseline = (step, run) =>
    checks(() => 'passed')(step, run).map((result) =>
      result.command === settings.checks[0] ? { ...result, outcome: 'failed', ...failure } : result,
    )
  const sim = new Simulator({ plan: () => ({ settings }), check_baseline }).approve()
  expect([sim.row.status, sim.jobs('work').length]).toEqual([status, workers])
})

test('a setup that the leader does not mend reaches the chairman', () => {
  const sim = new Simulator({ plan: () => withSetup('npm ci'), check_baseline: badSetup }).approve()
  expect([asked(sim), sim.jobs('plan').length, sim.jobs('work')]).toEqual([['plan', 'andon'], 3, []])
  expect(sim.decide('revise', { note: 'Use yarn' }).play().jobs('plan')).toHaveLength(4)
})
