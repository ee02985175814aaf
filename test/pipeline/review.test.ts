import { describe, expect, test } from 'vitest'
import { NO_SETTINGS } from '../../server/src/domain/projects/project.ts'
import { checks, fail, first, OPERATION, PROJECT, task } from './script.ts'
import { Simulator } from './simulator.ts'

const failing = checks(() => 'failed')
const conflict = { ok: false, conflicts: ['app.js'] }

test('three workers run at once, and a fourth starts as soon as one has replied', () => {
  const sim = new Simulator({
    plan: () => ({ tasks: ['a', 'b', 'c', 'd'].map((id) => task(id)) }),
    work: () => ({ include: ['yarn.lock'] }),
  })
  expect(sim.approve('work').flying).toHaveLength(3)
  expect(sim.end(sim.flying[0]).flying.slice(2)).toMatchObject([
    { step: { kind: 'commit', include: ['yarn.lock'] } },
    { step: { kind: 'work' } },
  ])
  expect(sim.play().row.status).toBe('done')
})

test('a worktree that cannot be committed goes back to its worker, three times at most', () => {
  const sim = new Simulator().approve('work')
  const failure = { reason: 'error', message: 'There is no worktree' }
  for (let tries = 0; tries < 3; tries++) {
    const [{ id }] = sim.play('commit').flying.splice(0)
    sim.send({ type: 'job_ended', job: id, outcome: { ok: false, failure }, spend: null })
  }
  expect(sim.jobs('work').map(({ again }) => again?.detail)).toEqual([
    undefined,
    failure.message,
    failure.message,
  ])
  expect(sim.run.andons).toMatchObject([{ cause: 'errors', step: { kind: 'work' } }])
})

test.each([
  ['an empty diff', { work: first({ change: { commit: 'base', files: [], unresolved: [] } }) }, 'empty'],
  ['a failing check', { check_task: first(failing) }, 'checks'],
  ["the evaluator's refusal", { evaluate: first({ pass: false, findings: ['No cart.'] }) }, 'evaluator'],
  ['a failure on the final commit', { check_final: first(failing) }, 'checks'],
])('%s goes back to a worker who claims success', (_, script, cause) => {
  const sim = new Simulator(script).approve('work')
  sim.end(sim.flying[0]).play('work')
  expect(sim.run.tasks[0].setback).toMatchObject({ cause })
  expect(sim.play().report).toMatchObject({ status: 'done', auto_fixes: 1 })
})

describe('merging', () => {
  test('a conflict goes back to its worker on the new head, and costs no auto-fix', () => {
    const sim = new Simulator({ ...OPERATION, merge: first(conflict) }).approve('merge').play('work')
    const [backend, frontend] = sim.run.tasks
    expect(frontend).toMatchObject({
      base: backend.commit,
      carry: frontend.commit,
      setback: { files: ['app.js'] },
    })
    expect(sim.play().report).toMatchObject({ status: 'done', auto_fixes: 0 })
    expect(sim.jobs('evaluate')).toHaveLength(3)
  })

  test('a merge whose checks fail does not land', () => {
    const sim = new Simulator({ ...OPERATION, check_merge: first(failing) }).approve('merge').play('work')
    expect(sim.run.head).toBe(sim.run.tasks[0].commit)
    expect(sim.run.tasks[1].setback).toMatchObject({ cause: 'checks', on: 'merge' })
  })

  test("a conflict with another run is reconciled on that run's commit", () => {
    const catch_up = first({ ...conflict, base: 'theirs', carryFrom: 'base' })
    const sim = new Simulator({ catch_up }).approve('catch_up').play('work')
    const [{ base, carry, carryFrom, commit }] = sim.run.tasks
    expect([base, carry, carryFrom, sim.run.hasTurn]).toEqual(['theirs', commit, 'base', true])
    expect(sim.play('catch_up').run.base).toBe('theirs')
    expect(sim.play().report).toMatchObject({ status: 'done', commit: sim.run.tasks[0].commit })
    expect(sim.jobs('merge')).toEqual([])
  })

  test("the other tasks' work survives when the task that reconciles is planned again", () => {
    const sim = new Simulator({
      ...OPERATION,
      catch_up: first({ ...conflict, base: 'theirs', carryFrom: 'base' }),
      work: first({}, {}, fail('problem')),
      andon: () => ({ action: 'replan' }),
    }).approve()
    expect(sim.run.tasks[1].base).toBe(sim.jobs('catch_up')[0].step.commit)
    expect(sim.row.status).toBe('done')
  })

  test('a lost race to deliver is checked again, and an endless one asks the chairman', () => {
    const sim = new Simulator({ deliver: first(...Array(12).fill({ delivered: false })) }).approve()
    expect(sim.row.status).toBe('waiting')
    expect(sim.approve().row.status).toBe('done')
    expect(sim.jobs('check_final')).toHaveLength(13)
  })
})

describe('baseline', () => {
  const lint = checks((command) => (command === 'lint' ? 'failed' : 'passed'))
  const brokenLint = (script, empty = false) =>
    new Simulator({
      open_project: () => ({
        project: { ...PROJECT, empty, settings: { ...NO_SETTINGS, checks: ['lint'] } },
      }),
      check_baseline: lint,
      ...script,
    }).approve()

  test("a standing check that already failed is not the worker's fault, and the run is not done", () => {
    const { report } = brokenLint({ check_task: lint, check_final: lint })
    expect(report).toMatchObject({
      status: 'unverified',
      auto_fixes: 0,
      reason: expect.stringContaining('lint'),
    })
    expect(report.checks).toMatchObject([
      { command: 'lint', outcome: 'failed', baseline: 'failed' },
      { command: 'test backend', outcome: 'passed', baseline: 'passed' },
    ])
  })

  test('once fixed it must keep passing', () => {
    expect(brokenLint({ check_final: first(lint) }).report).toMatchObject({ status: 'done', auto_fixes: 1 })
  })

  test('an empty project inherits no failure', () => {
    const { report } = brokenLint({ check_task: first(lint), check_final: first(lint) }, true)
    expect(report).toMatchObject({ status: 'done', auto_fixes: 1 })
  })

  test('a repair is forgotten when the chairman approves a plan without its check', () => {
    const both = checks(() => 'failed')
    const plan = first(
      { tasks: [task('a'), task('b')] },
      { tasks: [task('a'), task('b', { checks: ['new'] })] },
    )
    const sim = new Simulator({ plan, check_final: first(both) }).approve('check_final').play('work')
    expect(sim.run.tasks[0].repairs).toEqual(['test b'])
    sim.send({ type: 'replied', text: 'Check b another way' }).approve()
    expect(sim.report.checks.map(({ command }) => command)).toEqual(['test a', 'new'])
  })
})

test('a check that was flaky once is reported so, and does not stop the run', () => {
  const { report } = new Simulator({ check_task: checks(() => 'flaky') }).approve()
  expect(report).toMatchObject({ status: 'done', auto_fixes: 0, checks: [{ outcome: 'flaky' }] })
})

test('a missing tool is named on the plan and in the report', () => {
  const sim = new Simulator({
    plan: () => ({ tasks: [task('ios', { checks: ['xcodebuild test'] })] }),
  }).approve()
  expect(sim.posts('approval_request')[0].payload.cannot_run).toMatchObject([{ tool: 'xcodebuild' }])
  expect(sim.report).toMatchObject({ status: 'unverified', reason: expect.stringContaining('no xcodebuild') })
})
