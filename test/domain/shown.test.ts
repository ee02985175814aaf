import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { isCall } from '../../server/src/domain/runs/job.ts'
import { showEnding } from '../../server/src/domain/shown/ending.ts'
import { costText, spentBy, spentOnTask } from '../../server/src/domain/shown/figures.ts'
import { requestState } from '../../server/src/domain/shown/request.ts'
import { asksQuestion, controlsOf, showRun, underWay } from '../../server/src/domain/shown/run.ts'
import { isMoving, showTask } from '../../server/src/domain/shown/task.ts'
import { stepName } from '../../server/src/domain/shown/words.ts'
import { withdrawnRequests } from '../../server/src/pipeline/stored/open-steps.ts'
import { isOver, taskRowChanges } from '../../server/src/pipeline/stored/rows.ts'
import { Dice, meddle, randomScript, respond } from '../pipeline/chaos.ts'
import { fail, first, SMOOTH, task } from '../pipeline/script.ts'
import { Simulator } from '../pipeline/simulator.ts'

const COMPANY = { halted: null, hold: null, advice: null }

/** The rows that a reader would hold. Each call in flight has reached 700 tokens, unless `wait` holds every job. */
function seen(sim, { wait = null, company = {}, changes = [] } = {}) {
  const waits = Object.fromEntries(wait ? sim.flying.map(({ id }) => [id, wait]) : [])
  const run = { ...sim.row, id: sim.run.id, waits, withdrawn: {} }
  const tasks = taskRowChanges(sim.run).changed
  const calls = (wait ? [] : sim.flying.filter(({ step }) => isCall(step))).map(({ id, step }) => ({
    id: String(id),
    run_id: run.id,
    task_id: sim.run.tasks.find(({ key }) => key === step.task)?.spec.id ?? null,
    agent_id: step.agent,
    kind: step.kind,
    ended_at: null,
    tokens: 700,
    cost_usd: 0.1,
    estimated: true,
  }))
  const around = { company: { ...COMPANY, ...company }, calls, changes }
  const shownTasks = tasks.map((row) => showTask('en', row, { run, tasks }, around))
  const said = shownTasks.map(({ label, detail }) => [label, detail].filter(Boolean).join(': '))
  return { run, tasks, calls, around, shown: showRun('en', run, around), shownTasks, said }
}

const FOUR = { plan: () => ({ tasks: [task('a'), task('b'), task('c'), task('d', { needs: ['a'] })] }) }
const working = (script = {}, options = {}) =>
  new Simulator({ ...FOUR, ...script }, { slots: 2, ...options }).approve('work')

describe('a task that stands still says why', () => {
  test('for a slot of its run, or a task that it needs', () => {
    const { said, tasks } = seen(working())
    expect(said).toEqual([
      'Working',
      'Working',
      'Waiting: Waits for a free slot.',
      `Waiting: After: ${tasks[0].title}`,
    ])
  })

  const until = '2030-01-01T10:00:00Z'
  test.each([
    ['slot', {}, /free slot/],
    ['sandbox', {}, /sandbox/],
    ['provider', {}, /provider/],
    ['provider', { advice: 'Install one' }, /until a model is ready/],
    [
      'provider',
      { hold: { cause: 'rate_limit', provider: 'claude', detail: '', until } },
      /claude is at its limit/,
    ],
    ['daily_cap', { hold: { cause: 'daily_cap', tokens: 2000, until } }, /daily cap of 2,000/],
  ])('for the host: %s', (wait, company, why) => {
    const { shown, shownTasks } = seen(working(), { wait, company })
    for (const one of [shown, shownTasks[0]])
      expect(one).toMatchObject({ state: 'waiting', detail: expect.stringMatching(why) })
  })

  test('before the checks have run on the base', () => {
    const sim = new Simulator(FOUR).approve('check_baseline')
    expect(seen(sim).said[0]).toMatch(/^Waiting: Starts once/)
  })

  test('only the stuck task needs the chairman', () => {
    const sim = working({ work: first(fail('problem')) })
    sim.end(sim.flying[0])
    expect(seen(sim).shownTasks[0].state).toBe('andon')
    while (sim.row.status !== 'waiting') sim.end(sim.flying.find(({ step }) => step.kind === 'andon'))
    const { shown, shownTasks } = seen(sim)
    expect(shownTasks.map(({ state }) => state)).toEqual(['needs_you', 'work', 'work', 'waiting'])
    expect(shown).toMatchObject({ label: 'Needs you', detail: expect.stringContaining('Other work goes on') })
  })

  test('a cancelled run has no task at work', () => {
    const sim = working().send({ type: 'cancel' })
    expect(seen(sim).shown.state).toBe('stopping')
    expect(seen(sim.play()).said).toEqual(['Stopped', 'Stopped', 'Not started', 'Not started'])
  })
})

describe('a run', () => {
  test('that is paused says why, and what still runs', () => {
    const sim = working().send({ type: 'pause' })
    const { shown, run, around, said } = seen(sim)
    expect(shown.detail).toMatch(/^You paused it\. Still finishing: 2 model calls\./)
    expect(underWay(run, around)).toHaveLength(2)
    expect(said).toEqual(['Working', 'Working', 'Paused', 'Paused'])
    expect(controlsOf(run, around)).toEqual(['resume', 'cancel'])
    expect(seen(sim.play()).shown.detail).toBe('You paused it. Nothing runs until you resume it.')
  })

  test('under SCRAM names it, and can only be cancelled', () => {
    const { shown, run, around } = seen(working(), {
      wait: 'slot',
      company: { halted: 'SCRAM: the disk is full.' },
    })
    expect(shown).toMatchObject({ state: 'paused', detail: expect.stringMatching(/disk is full.*lift/) })
    expect(controlsOf(run, around)).toEqual(['cancel'])
  })

  test('keeps its question open while it is paused', () => {
    const sim = new Simulator({ intake: () => ({ route: 'clarify', text: 'Which?' }) })
      .play()
      .send({ type: 'pause' })
    expect(asksQuestion(seen(sim).run)).toBe(true)
  })

  test('waits for its turn to deliver', () => {
    expect(seen(new Simulator().approve('catch_up'), { wait: 'turn' }).shown.detail).toMatch(
      /turn to deliver/,
    )
  })

  test('that only answered is stored as done, and reads Answered', () => {
    const { run, shown } = seen(
      new Simulator({ intake: () => ({ route: 'answer' }) }, { text: 'Why?' }).play(),
    )
    expect([run.status, shown.label]).toEqual(['done', 'Answered'])
    expect(shown.tone).not.toBe('ok')
  })

  const SHIPS = { work: () => ({ actions: [{ command: 'ship', reason: 'r' }] }) }
  test.each([
    ['Done', {}, (sim) => sim.decide('approve')],
    ['Action cancelled', {}, (sim) => sim.send({ type: 'cancel' })],
    ['Action declined', {}, (sim) => sim.decide('reject')],
    ['Action failed', { outcome: 'failed' }, (sim) => sim.decide('approve')],
    ['Action cut off', { outcome: 'unknown' }, (sim) => sim.decide('approve')],
  ])('with a deploy reads %s, in its row and its report', (label, result, act) => {
    const sim = act(new Simulator({ ...SHIPS, act: () => result }).approve()).play()
    for (const shown of [seen(sim).shown, showEnding('en', sim.report)])
      expect([shown.label, shown.tone === 'ok']).toEqual([label, label === 'Done'])
  })

  test.each([
    ['pending', 0, ''],
    ['accepted', 0, ''],
    ['pending', 1, ' Run N has since revised its change.'],
  ])('at a deploy card says what became of its change: %s, revised %i times', (state, later, said) => {
    const sim = new Simulator(SHIPS).approve()
    const latest_run_id = sim.run.id + later
    const changes = [{ run_id: sim.row.change_id ?? sim.run.id, latest_run_id, state, obstacle: null }]
    expect(seen(sim, { changes }).shown.detail).toBe(
      `An outward action needs your approval.${said.replace('N', `${latest_run_id}`)}`,
    )
  })

  test('shows a running deploy', () => {
    const { run, around } = seen(new Simulator(SHIPS).approve().decide('approve'))
    expect(underWay(run, around)).toMatchObject([{ kind: 'act', command: 'ship' }])
  })

  test.each([
    [{ state: 'pending' }, 'Done', /waits for your review/],
    [{ state: 'pending', obstacle: { cause: 'conflict' } }, 'Done', /cannot be accepted/],
    [{ state: 'pending', latest_run_id: 9 }, 'Done', /Revised by run 9/],
    [{ state: 'accepted' }, 'Done', /on your branch/],
    [{ state: 'discarded' }, 'Discarded', /dropped/],
    [{ state: 'undone' }, 'Undone', /taken off/],
  ])('follows its change: %o', (change, label, detail) => {
    const changes = [{ run_id: 7, latest_run_id: 7, obstacle: null, ...change }]
    expect(seen(new Simulator().approve(), { changes }).shown).toMatchObject({
      label,
      detail: expect.stringMatching(detail),
    })
  })

  test('has a name for each of its steps, in both languages', () => {
    for (const kind of Object.keys(SMOOTH))
      expect([stepName('en', kind), stepName('ko', kind)]).not.toContain(kind)
  })
})

describe('figures', () => {
  test('the budget card waits for every call in flight, and so agrees with the bar', () => {
    const sim = working(
      { work: first({ ...fail('budget'), tokens: 9000 }, { ...fail('interrupted'), tokens: 6000 }) },
      { budget: 10_000 },
    )
    sim.end(sim.flying[0])
    expect([sim.row.requests, sim.stopped.size]).toEqual([[], 1])
    const { run, calls } = seen(sim.play())
    expect(spentBy(run, calls).tokens).toBe(17_000)
    expect(sim.posts('approval_request').at(-1)).toMatchObject({
      content: expect.stringContaining('17,000 tokens'),
      payload: { tokens: 17_000 },
    })
  })

  test('a cancel takes nothing from a task', () => {
    const sim = working()
    const { tasks, calls } = seen(sim)
    expect(spentOnTask(tasks[0], calls).tokens).toBe(700)
    expect(seen(sim.send({ type: 'cancel' }).play()).tasks.map(({ tokens }) => tokens)).toEqual([
      1000, 1000, 0, 0,
    ])
  })

  test("a task's andon card has the figures of its bar, also after a retry", () => {
    const cut = { ...fail('budget'), tokens: 1_400_000 }
    const sim = new Simulator({ work: first(cut, cut) }, { budget: 9_000_000 }).approve().approve()
    const spent = spentOnTask(seen(sim).tasks[0], [])
    expect(spent).toMatchObject({ tokens: 2_800_000, counted: 1_400_000 })
    expect(sim.posts('approval_request').at(-1).payload.task_spent).toEqual(spent)
  })

  test('a cost says when it is an estimate, or leaves calls out', () => {
    const text = (price) => costText('en', price, (usd) => `$${usd.toFixed(2)}`)
    const { run, calls } = seen(working())
    expect(text(spentBy(run, []))).toBe('$0.50')
    expect(text(spentBy(run, calls))).toBe('about $0.70')
    expect(text(spentBy(run, [{ ...calls[0], cost_usd: null, estimated: false }]))).toBe('at least $0.50')
  })
})

describe('a request', () => {
  test.each([
    [{ type: 'replied', text: 'Use Postgres' }, ['superseded']],
    [{ type: 'cancel' }, ['ended']],
    [{ type: 'decided', verdict: 'approve', note: null, budget: null }, []],
  ])('after %o is withdrawn as %o', (event, causes) => {
    const sim = new Simulator().play()
    const [before, happening] = [sim.run, { ...event, request: sim.row.requests[0] }]
    expect(withdrawnRequests(before, sim.send(happening).run, happening).map(([, why]) => why)).toEqual(
      causes,
    )
  })

  const decision = { id: 6, msg_type: 'decision', parent_id: 5 }
  test.each([
    ['open', { requests: [5] }, []],
    ['sent', { requests: [5] }, [decision]],
    ['decided', {}, [decision]],
    ['superseded', { withdrawn: { 5: 'superseded' } }, [decision]],
    ['withdrawn', {}, [decision, { id: 7, msg_type: 'alert', parent_id: 6 }]],
    ['withdrawn', {}, []],
  ])('is %s', (state, row, messages) => {
    const run = { requests: [], withdrawn: {}, ...row }
    expect(requestState({ id: 5, run_id: 1, payload: {} }, { run, company: null, messages })).toBe(state)
  })
})

test('whatever happens, a task moves exactly while a job of its own is in flight, and figures never fall', async () => {
  const worlds = fc.noBias(fc.iterator(fc.nat(9999), { minLength: Infinity }))
  const states = new Set()
  const play = (numbers) => {
    const dice = new Dice(numbers)
    const history = []
    const sim = new Simulator(randomScript(dice, { trouble: 15, cursed: [] }), {
      slots: 2,
      watch: (_, event) => history.push(event),
    })
    const most = new Map()
    for (let step = 0; step < 150 && !isOver(sim.stored); step++) {
      if (history.length > 0 && dice.chance(8)) meddle(dice, sim, history)
      else if (sim.flying.length > 0) sim.end(dice.pick(sim.flying))
      else respond(dice, sim)
      const wanted = sim.run.jobs.filter(({ released }) => released)
      const { shown, shownTasks, tasks } = seen({ row: sim.row, run: sim.run, flying: wanted })
      for (const [index, { key }] of sim.run.tasks.entries()) {
        expect(isMoving(shownTasks[index])).toBe(wanted.some(({ step }) => step.task === key))
        expect(tasks[index].tokens).toBeGreaterThanOrEqual(most.get(key) ?? 0)
        most.set(key, tasks[index].tokens)
        states.add(shownTasks[index].state)
      }
      if (shown.state === 'active') expect(wanted).not.toEqual([])
    }
  }
  await fc.assert(fc.property(worlds, play), {
    seed: 1,
    numRuns: Number(process.env.PIPELINE_SCALE ?? 1) * 20,
    endOnFailure: true,
  })
  expect([...states]).toEqual(
    expect.arrayContaining(['work', 'check', 'waiting', 'paused', 'andon', 'merged']),
  )
})
