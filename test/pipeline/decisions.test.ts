// Each card is held to what it says that its choices will do.
import { describe, expect, test } from 'vitest'
import { choicesOf, decidedText } from '../../server/src/domain/text/choices.ts'
import { hearsReplies } from '../../server/src/pipeline/requests/chairman.ts'
import { promptFor } from '../../server/src/prompts/prompt.ts'
import { checks, fail, first, task } from './script.ts'
import { Simulator } from './simulator.ts'

const reply = (sim, text = 'Make it blue', more = {}) => sim.send({ type: 'replied', text, ...more })
const card = (sim) => sim.posts('approval_request').at(-1).payload
const lastWords = (sim) => sim.posts('agent_message').at(-1)
const ids = (sim) => sim.run.tasks.map(({ spec }) => spec.id)
const flying = (sim, kind) => sim.flying.filter(({ step }) => step.kind === kind)
const idOf = (sim, { step }) => sim.run.tasks.find(({ key }) => key === step.task)?.spec.id

/** Ends the planning, and leaves every task's job in flight. */
function replan(sim) {
  for (const kind of ['plan', 'vet_plan']) sim.end(flying(sim, kind)[0])
  return sim
}

describe('an amended plan', () => {
  const APPROVED = { tasks: [task('a'), task('b'), task('c')] }
  const AMENDED = {
    tasks: [task('a'), task('b', { brief: 'In blue.', size: 'M' }), task('d')],
    actions: [{ command: 'ship', reason: 'r' }],
    settings: { setup: 'npm ci', run: null, copy: [], read: [], hosts: ['x.dev'], ports: [], checks: [] },
  }
  const working = (script = {}) =>
    new Simulator({ plan: first(APPROVED, AMENDED, AMENDED), ...script }).approve('work')
  const amended = (script = {}) => replan(reply(working(script), 'Make the login blue'))

  test('shows what changed, and nothing else', () => {
    const sim = amended()
    const { keeps_approved, changes } = card(sim).amendment
    expect(keeps_approved).toBe(true)
    expect(changes.map(({ about, task, removed, added }) => [about, task, removed, added])).toEqual([
      ['task', null, ['Build c'], ['Build d']],
      ['brief', 'Build b', ['Build b.'], ['In blue.']],
      ['size', 'Build b', ['S'], ['M']],
      ['check', null, ['test c'], ['npm ci', 'test d']],
      ['action', null, [], ['ship']],
      ['setup', null, [], ['npm ci']],
      ['hosts', null, [], ['x.dev']],
      ['sil', null, ['2'], ['4']],
      [
        'budget',
        null,
        [sim.run.budget.toLocaleString('en-US')],
        [card(sim).budget_tokens.toLocaleString('en-US')],
      ],
    ])
    expect(sim.posts('approval_request').at(-1).content).toContain('Tasks\n  - Build c\n  + Build d')
  })

  test('is compared with the approved plan, however often it is sent back', () => {
    const sim = amended()
    const { amendment } = card(sim)
    expect(card(replan(sim.decide('revise', { note: 'Again' }))).amendment).toEqual(amendment)
  })

  test('that is rejected leaves the approved plan, its work and nothing of the amendment', () => {
    const before = working().run
    const sim = replan(amended().decide('revise', { note: 'Bluer' })).decide('reject')
    const kept = ['tasks', 'sections', 'settings', 'sil', 'budget', 'approval', 'decisions']
    for (const field of kept) expect(sim.run[field], field).toEqual(before[field])
    expect(sim.play().report).toMatchObject({ status: 'done', actions: [] })
    expect(sim.report.checks.map(({ command }) => command)).toEqual(['test a', 'test b', 'test c'])
    expect(sim.jobs('work')).toHaveLength(3)
  })

  test('stops the tasks that it would replace, and starts them again only if they stay', () => {
    const sim = amended({ work: first(...Array(3).fill(fail('interrupted'))) })
    expect(flying(sim, 'work').map((job) => sim.stopped.has(job.id))).toEqual([false, true, true])
    for (const job of flying(sim, 'work')) sim.end(job)
    sim.send({ type: 'pause' }).send({ type: 'resume' }).move()
    expect(flying(sim, 'work').map((job) => idOf(sim, job))).toEqual(['a'])
    expect(flying(sim.decide('reject'), 'work').map((job) => idOf(sim, job))).toEqual(['a', 'b', 'c'])
  })

  test('lets no task land that it would remove', () => {
    const sim = working()
    while (flying(sim, 'check_merge').length === 0) sim.end(sim.flying[0])
    replan(reply(sim)).play()
    expect(sim.run.tasks.map(({ stage }) => stage)).toEqual(['merged', 'merge', 'merge'])
    expect(sim.decide('reject').play().report.status).toBe('done')
  })

  test('binds no worker until it is approved', () => {
    const sim = amended()
    const promptOf = () => promptFor({ run: sim.run, call: sim.jobs('work')[0].step, again: null })
    expect(promptOf()).not.toContain('login blue')
    sim.decide('approve')
    expect(promptOf()).toContain('login blue')
    expect(ids(sim)).toEqual(['a', 'b', 'd'])
  })

  test('does not restart a stuck task before the chairman has seen it', () => {
    const plan = first({}, { tasks: [task('other')] })
    const sim = reply(new Simulator({ plan, work: first(fail('problem')) }).approve()).play()
    expect([card(sim).kind, sim.jobs('work').length]).toEqual(['plan', 1])
    expect(sim.decide('reject').jobs('work')[1].again.detail).toBe('')
  })

  test("that is a superior's says that rejecting it starts the stuck task afresh, and does", () => {
    const plan = first({}, { tasks: [task('other')] })
    const script = { plan, work: first(fail('problem')), andon: () => ({ action: 'replan' }) }
    const sim = new Simulator(script).approve()
    expect(choicesOf('en', card(sim)).reject.effect).toContain('afresh: "Build backend"')
    expect(sim.decide('reject').play().report).toMatchObject({
      status: 'done',
      checks: [{ command: 'test backend' }],
    })
  })

  test('that is rejected gives no work back to an agent who has retired meanwhile', () => {
    const plan = first({}, { tasks: [task('other')] })
    const sim = new Simulator({
      plan,
      work: first(fail('problem')),
      andon: () => ({ action: 'replan' }),
    }).approve()
    const roster = sim.run.roster.filter(({ id }) => id !== 'backend-dev')
    sim.send({ type: 'restaffed', roster, staffed: sim.run.staffed }).decide('reject')
    expect(sim.flying).toMatchObject([{ step: { kind: 'work', agent: 'general-dev' } }])
  })

  test('can be rejected after every task is merged', () => {
    const sim = new Simulator({ plan: first(APPROVED, AMENDED) }).approve('check_final')
    expect(reply(sim).play().decide('reject').play().report.status).toBe('done')
    expect(sim.jobs('work')).toHaveLength(3)
  })

  test('with no approved plan behind it shows what changed, and says that a rejection cancels', () => {
    const sim = new Simulator({ plan: first(APPROVED, AMENDED) }).play()
    expect(card(sim).amendment).toBeNull()
    sim.decide('revise', { note: 'Blue' }).play()
    expect(card(sim).amendment.changes[0]).toMatchObject({ added: ['Build d'] })
    expect(choicesOf('en', card(sim)).reject.effect).toContain('cancelled')
    expect(sim.decide('reject').play().row.status).toBe('cancelled')
  })
})

describe('a reply', () => {
  test('at an action is answered, and leaves the card open', () => {
    const sim = new Simulator({ work: () => ({ actions: [{ command: 'ship', reason: 'r' }] }) }).approve()
    const { requests } = sim.row
    expect(hearsReplies(sim.run)).toBe(true)
    reply(sim, 'Wait, rename it first').play()
    expect([sim.row.requests, sim.jobs('act')]).toEqual([requests, []])
    expect(lastWords(sim)).toMatchObject({
      parent: requests[0],
      payload: { unused: 'Wait, rename it first' },
    })
    expect(hearsReplies(sim.decide('reject').run)).toBe(false)
  })

  test.each(['intake', 'plan', 'work'])(
    'at a budget spent in %s is answered, and acted on after the raise',
    (kind) => {
      const sim = new Simulator({ [kind]: first({ tokens: 15_000 }) }, { budget: 10_000 }).play()
      if (kind !== 'intake') sim.approve()
      const [{ requests }, calls] = [sim.row, sim.calls.length]
      expect(card(sim).cause).toBe('run_budget')
      reply(sim).play()
      expect([sim.row.requests, sim.calls.length]).toEqual([requests, calls])
      expect(lastWords(sim)).toMatchObject({
        parent: requests[0],
        content: expect.stringContaining('budget'),
      })
      expect(sim.decide('approve').calls.slice(calls)).toContain('plan backend-lead')
    },
  )

  test('to a paused run is answered', () => {
    const sim = reply(new Simulator().approve('work').send({ type: 'pause' }))
    expect(lastWords(sim).content).toContain('paused')
  })
})

describe('a budget', () => {
  const overspent = (script = {}) =>
    new Simulator({ intake: () => ({ tokens: 15_000 }), ...script }, { budget: 10_000 }).play()

  test('card names the raise that an approval gives', () => {
    const sim = overspent()
    expect(choicesOf('en', card(sim)).approve.effect).toContain('spent plus 10,000 tokens')
    expect(decidedText('en', card(sim), 'approve', {})).toBe('10,000 more tokens allowed')
    expect(sim.decide('approve').run.budget).toBe(25_000)
  })

  const held = { path: 'key', reason: 'secret', detail: '1', id: 'k', never: false }
  const change = { commit: 'c', files: [], unresolved: [], held: [held] }
  test.each([
    ['budget', () => overspent()],
    ['plan', () => new Simulator().play()],
    ['stuck task', () => new Simulator({ check_task: checks(() => 'failed') }).approve()],
    ['held file', () => new Simulator({ work: () => ({ change }), commit: () => ({ change }) }).approve()],
  ])('below what is spent is refused on a %s card, which is asked again', (_, start) => {
    const sim = start()
    const [{ budget, order }, [request], { kind }] = [sim.run, sim.row.requests, card(sim)]
    const { calls } = sim.run
    sim.decide('approve', { budget: 1000 }).play()
    expect(sim.run).toMatchObject({ budget, order, calls })
    expect(sim.posts('alert').at(-1)).toMatchObject({ parent: request, payload: { refused: true } })
    expect(sim.row.requests).toEqual([sim.posts('approval_request').at(-1).id])
    expect([card(sim).kind, sim.row.requests.includes(request)]).toEqual([kind, false])
  })

  test('in a reply is refused below what is spent, and otherwise settles the card', () => {
    const sim = reply(overspent(), 'Go on', { budget: 1000 })
    expect([sim.run.budget, sim.row.requests.length]).toEqual([10_000, 1])
    expect(reply(sim, 'Go on', { budget: 50_000 }).row).toMatchObject({ budget_tokens: 50_000, requests: [] })
  })

  test('that the chairman names does not lose the original', () => {
    const sim = overspent({ plan: () => ({ tokens: 15_000 }) }).decide('approve', { budget: 20_000 })
    expect(card(sim.approve())).toMatchObject({ budget_tokens: 20_000, raise_by: 10_000 })
    expect(sim.decide('approve').run.budget).toBe(40_000)
  })
})

test.each([
  ['work', 'Replan', 'plan'],
  ['plan', 'Replan', 'plan'],
  ['intake', 'Retry with a note', 'intake'],
  ['check_final', 'Retry with a note', 'check_final'],
])('an andon on %s offers "%s", and then runs %s', (stuck, label, next) => {
  const sim = new Simulator({ [stuck]: first(fail('problem')) }).play()
  if (card(sim).kind === 'plan') sim.approve()
  expect(choicesOf('en', card(sim)).revise.label).toBe(label)
  expect(sim.decide('revise', { note: 'Try this' }).flying.map(({ step }) => step.kind)).toEqual([next])
})

test.each([
  [{ kind: 'andon', task: 'a' }, 'approve', {}, 'Retried'],
  [{ kind: 'andon', task: 'a' }, 'reject', { budget_tokens: 5 }, 'Run ended'],
  [{ kind: 'andon', cause: 'run_budget' }, 'revise', { budget_tokens: 2e6 }, 'Budget raised to 2,000,000'],
  [{ kind: 'plan' }, 'approve', { budget_tokens: 2e6 }, 'Approved, budget 2,000,000'],
  [{ kind: 'sil4' }, 'revise', {}, 'Declined'],
  [{ kind: 'permission' }, 'revise', {}, 'Refused'],
  [{ kind: 'proposal' }, 'revise', {}, 'Ordered'],
  [{ kind: 'held' }, 'reject', {}, 'Left out'],
  [{ kind: 'constructor' }, 'approve', {}, 'Approved'],
])('a decided card %o says what %s chose', (asked, verdict, given, said) => {
  expect(decidedText('en', asked, verdict, given)).toBe(said)
})

test('code that a line comment quotes does not raise the SIL', () => {
  const sil = (text) => reply(new Simulator().play(), text).run.sil
  expect([sil('┃ function publish() {\nRename this'), sil('Then publish it')]).toEqual([2, 4])
})
