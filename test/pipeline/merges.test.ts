import { expect, test } from 'vitest'
import { NO_SETTINGS } from '../../server/src/domain/projects/project.ts'
import { Auditor } from './auditor.ts'
import { checks, first, task } from './script.ts'
import { Simulator } from './simulator.ts'

const IDS = ['a', 'b', 'c', 'd', 'e', 'f']
const settings = { ...NO_SETTINGS, checks: ['suite'] }
const idOf = (run, key) => run.tasks.find((each) => each.key === key).spec.id

/** A commit is named for the tasks that it holds. `fails` says whether a command fails on those. */
function company(fails = (_ids, _command): unknown => false, script = {}, tasks = IDS.map((id) => task(id))) {
  const judge = (step, run) =>
    checks((command) => (fails(step.commit, command) ? 'failed' : 'passed'))(step, run)
  const sim = new Simulator(
    {
      open_project: () => ({ base: '-' }),
      plan: () => ({ tasks, settings }),
      work: ({ task: key }, run) => {
        const { base, spec, setback } = run.tasks.find((each) => each.key === key)
        const commit = base + (setback ? spec.id.toUpperCase() : spec.id)
        return {
          change: {
            commit,
            files: [{ path: spec.id, change: 'added', added: 1, removed: 0 }],
            unresolved: [],
          },
        }
      },
      merge: ({ onto, commit }) => ({ commit: onto + commit.at(-1) }),
      check_task: judge,
      check_merge: judge,
      check_final: judge,
      ...script,
    },
    { slots: 6, watch: new Auditor().watch },
  )
  return sim.approve('work')
}

/** No wait runs out. */
function playOn(sim, until = (): unknown => false) {
  for (let job; !until() && (job = sim.flying.find(({ step }) => step.kind !== 'await_merges'));) sim.end(job)
  return sim
}

const checked = (sim) => sim.jobs('check_merge').map(({ step }) => step.commit)
const fixed = (sim) => sim.run.tasks.filter(({ autoFixes }) => autoFixes > 0).map(({ spec }) => spec.id)
const holdsAll = (commit, ids) => ids.split('').every((id) => commit.includes(id))

test('merges that are ready together are checked once, with the checks of every task', () => {
  const sim = playOn(company())
  expect(checked(sim)).toEqual(['-abcdef'])
  expect(sim.jobs('check_merge')[0].step.commands.toSorted()).toEqual([
    'suite',
    ...IDS.map((id) => `test ${id}`),
  ])
  expect(sim.run.tasks.map(({ landed }) => landed.commit)).toEqual([
    '-a',
    '-ab',
    '-abc',
    '-abcd',
    '-abcde',
    '-abcdef',
  ])
  expect(sim.report.status).toBe('done')
})

test.for(['ab', 'ac', 'bc', 'bd', 'ce', 'af', 'ef'])(
  'where %s break the suite together, only the later is sent back',
  (pair) => {
    const sim = playOn(company((commit, command) => command === 'suite' && holdsAll(commit, pair)))
    expect([sim.report.status, fixed(sim)]).toEqual(['done', [pair[1]]])
    expect(new Set(checked(sim)).size).toBe(checked(sim).length)
  },
)

test("a task's own check that a later task breaks is left to the final checks, as when they land one by one", () => {
  const breaks = (commit, command) => command === 'test b' && holdsAll(commit, 'bd') && !commit.includes('B')
  const sim = playOn(company(breaks))
  expect([sim.report.status, fixed(sim)]).toEqual(['done', ['b']])
})

test('a check that one task repairs and a later one breaks again is not excused', () => {
  const breaks = (commit, command) => command === 'suite' && (!commit.includes('b') || commit.includes('d'))
  const sim = playOn(company(breaks, { check_baseline: checks(() => 'failed') }))
  expect([sim.report.status, fixed(sim)]).toEqual(['done', ['d']])
})

test('a conflict with a merge that does not land costs its task nothing', () => {
  const merge = ({ onto, commit }) =>
    onto.includes('b') && commit.endsWith('c')
      ? { ok: false, conflicts: ['app.js'] }
      : { commit: onto + commit.at(-1) }
  const sim = playOn(company((commit, command) => command === 'suite' && holdsAll(commit, 'ab'), { merge }))
  expect([sim.report.status, fixed(sim)]).toEqual(['done', ['b']])
  expect(sim.jobs('work')).toHaveLength(7)
})

test('a merge waits only a moment for a slow task, and not at all when a task needs it', () => {
  const finish = (sim, slow) => {
    const isSlow = ({ step }) =>
      step.kind === 'await_merges' || (step.task && idOf(sim.run, step.task) === slow)
    for (let job; (job = sim.flying.find((each) => !isSlow(each)));) sim.end(job)
    return sim.run.head
  }
  const sim = company()
  expect(finish(sim, 'f')).toBe('-a')
  sim.end(sim.jobs('await_merges')[0])
  expect(finish(sim, 'f')).toBe('-abcde')

  const tasks = [task('a'), task('b'), task('c'), task('d', { needs: ['b'] })]
  expect(finish(company(undefined, {}, tasks), 'c')).toBe('-abd')
})

test('a task that an amendment removes does not land with the others', () => {
  const without = (id) => ({ tasks: IDS.filter((each) => each !== id).map((each) => task(each)), settings })
  const sim = company(undefined, { plan: first(without(''), without('c')) })
  playOn(sim, () => checked(sim).length > 0).send({ type: 'replied', text: 'Drop c' })
  const isCheck = ({ step }) => step.kind === 'check_merge'
  for (let job; (job = sim.flying.find((each) => !isCheck(each)));) sim.end(job)
  expect(sim.play().run.head).toBe('-a')
  expect(sim.decide('approve').play().report).toMatchObject({ status: 'done', commit: '-abdef' })
})

test("where the standing checks are known, workers start while the tasks' own run on the base", () => {
  const known = [{ command: 'suite', outcome: 'passed', exit: 0, output: '', ms: 1, from_run: 1 }]
  const sim = company(undefined, { check_baseline: first(known) })
  const [background] = sim.flying
  expect(background.step).toMatchObject({ kind: 'check_baseline', background: IDS.map((id) => `test ${id}`) })
  for (const job of sim.jobs('work')) sim.end(job)
  for (const job of sim.jobs('commit')) sim.end(job)
  expect(sim.flying).toEqual([background])
  expect(playOn(sim).report.status).toBe('done')
})

test("an earlier run's pass is tried again once a worker's fix has not helped", () => {
  const known = [{ command: 'suite', outcome: 'passed', exit: 0, output: '', ms: 1, from_run: 1 }]
  const check_baseline = first(
    known,
    {},
    checks(() => 'failed'),
  )
  const sim = playOn(company((_, command) => command === 'suite', { check_baseline }, [task('a')]))
  expect(sim.jobs('check_baseline')[2].step).toMatchObject({ background: ['suite'], afresh: true })
  expect(sim.report).toMatchObject({ status: 'unverified', auto_fixes: 2 })
})
