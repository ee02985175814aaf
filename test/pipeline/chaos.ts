// Random scripted agents, server steps and chairman. Every choice comes from one seeded stream of numbers.
import { NO_SETTINGS } from '../../server/src/domain/projects/project.ts'
import { withStanding } from '../../server/src/pipeline/tasks/checks.ts'
import {
  checks,
  delegations,
  fail,
  file,
  fourTests,
  PROJECT,
  proof,
  proven,
  type Script,
  SMOOTH,
  task,
} from './script.ts'
import type { Simulator } from './simulator.ts'

const IDS = ['a', 'b', 'c', 'd', 'e', 'f']
const STANDING = { tokens: 5_000_000, checks: IDS.map((id) => `test ${id}`) }
export const REASONS = ['invalid', 'error', 'timeout', 'budget', 'interrupted', 'problem', 'forbidden']

export class Dice {
  stream: Iterator<number>

  constructor(stream) {
    this.stream = stream
  }

  chance(percent) {
    return this.stream.next().value % 100 < percent
  }

  pick(items) {
    return items[this.stream.next().value % items.length]
  }

  some(items, percent) {
    return items.filter(() => this.chance(percent))
  }
}

/** `trouble` is the percentage of steps that go wrong. The kinds in `cursed` go wrong at the rate `curse`. */
export function randomScript(dice: Dice, { trouble, cursed, curse = 80, reasons = REASONS }): Script {
  const rate = (kind) => (cursed.includes(kind) ? curse : trouble)
  const bad = (kind) => dice.chance(rate(kind))
  const outcomes = (kind) => (step, run) => {
    const broken = bad(kind) && dice.pick(step.commands)
    return checks((command) => (command === broken ? dice.pick(['failed', 'failed', 'flaky']) : 'passed'))(
      step,
      run,
    )
  }
  const officers = (kind) =>
    bad(kind) ? delegations('nobody') : dice.pick([delegations('cto'), delegations('cto', 'cfo')])
  const conflict = (kind) => (bad(kind) ? { ok: false, conflicts: ['shared'] } : {})

  const replies: Script = {
    intake: () => ({
      route: dice.chance(15)
        ? dice.pick(['answer', 'clarify', 'bugfix', 'bugfix', 'staffing', 'council'])
        : dice.pick(['direct', 'operation']),
      sil: dice.pick([1, 2, 2, 3]),
      domain: dice.pick(['backend', 'embedded', null]),
    }),
    open_project: () => ({
      project: {
        ...PROJECT,
        empty: dice.chance(30),
        settings: dice.pick([null, { ...NO_SETTINGS, checks: ['npm test'], run: 'npm start' }]),
      },
    }),
    opord: () => ({ delegations: officers('opord') }),
    debate: () => ({ agree: dice.chance(60) }),
    ruling: () => ({ delegations: officers('ruling') }),
    directive: () => ({
      accept: !bad('directive'),
      sections: dice
        .some(['backend', 'frontend', 'legal'], 45)
        .map((domain) => ({ domain, objective: domain })),
    }),
    plan: ({ domain }, run) => ({
      accept: !bad('plan'),
      ...withProof(randomTasks(dice, run, domain, dice.chance(trouble))),
      settings: dice.chance(15) ? { ...NO_SETTINGS, setup: 'npm ci', checks: ['npm run lint'] } : null,
    }),
    vet_plan: () => ({ standing: dice.chance(20) ? STANDING : null }),
    check_baseline: (step, run) => {
      const results = checks(() => dice.pick(['passed', 'failed']))(step, run)
      if (step.background || dice.chance(50)) return results
      const standing = withStanding(run, [])
      return results
        .filter(({ command }) => standing.includes(command))
        .map((result) => ({ ...result, from_run: 1 }))
    },
    work: (step, run, job) => {
      const { change } = SMOOTH.work(step, run, job)
      if (!bad('work'))
        return { actions: dice.some(['ship', 'mail'], 10).map((command) => ({ command, reason: '' })) }
      return dice.pick([
        { accept: false },
        { change: { ...change, files: [] } },
        { change: { ...change, unresolved: ['shared'] } },
        {
          change: {
            ...change,
            held: [{ path: 'key', reason: 'secret', detail: '1', id: 'k', never: false }],
          },
        },
        { change: { ...change, notes: [{ path: `lib/${job.id}.js`, reason: 'ignored', detail: '' }] } },
        { change: { ...change, files: [file('package-lock.json')] } },
      ])
    },
    commit: () => ({}),
    check_task: outcomes('check_task'),
    evaluate: () => ({ pass: !bad('evaluate'), findings: ['Look again.'] }),
    merge: () => conflict('merge'),
    await_merges: () => ({}),
    check_merge: outcomes('check_merge'),
    catch_up: ({ commit }, run, { id }) => {
      const [base, caught] = [`theirs-${id}`, `caught-up-${id}`]
      if (run.tasks.length === 0) return { base, commit: base }
      const alone = dice.chance(40) ? [{ needs: [], start: 'base', commit: `alone-${id}` }] : []
      const places = [...alone, { needs: alone.map(() => 9), start: base, commit: caught }]
      return {
        base,
        commit: caught,
        carryFrom: run.base ?? commit,
        delivery: { tip: 'base', pending: [], places },
        ...(dice.chance(2) ? { files: [] } : conflict('catch_up')),
      }
    },
    check_final: outcomes('check_final'),
    check_place: outcomes('check_place'),
    deliver: () => ({ delivered: !bad('deliver'), acceptsAtOnce: dice.chance(50) }),
    accept: () => ({}),
    act: () => ({ outcome: bad('act') ? dice.pick(['failed', 'unknown']) : 'succeeded' }),
    staffing: () => ({}),
    vet_staffing: () => (bad('vet_staffing') ? { ok: false, problem: 'No' } : {}),
    apply_staffing: () => ({ stale: bad('apply_staffing') }),
    open_council: () => ({}),
    council: () => ({}),
    diagnosis: () => ({}),
    remedies: () => ({}),
    choice: () => ({ tests: fourTests(!bad('choice')) }),
    prove: () =>
      bad('prove')
        ? proven(dice.pick([{ old_tests: 'old_tests_fail' }, { seen_failing: 'passes_without' }]))
        : {},
    launch: () => ({ outcome: bad('launch') ? 'crashed' : 'shown' }),
    launch_final: () => ({ outcome: bad('launch_final') ? 'blank' : 'shown' }),
    launch_place: () => ({ outcome: bad('launch_place') ? 'crashed' : 'shown' }),
    report: () => ({}),
    compare_actions: () => [],
    keep_work: () => ({}),
    andon: () => ({ action: dice.pick(['retry', 'replan', 'escalate']) }),
  }

  const unreliable = (kind, reply) => (step, run, job) => {
    const result = dice.chance(rate(kind) / 2) ? fail(dice.pick(reasons)) : reply(step, run, job)
    const tokens = dice.chance(trouble / 2) ? dice.pick([120_000, 400_000]) : dice.pick([0, 900, 9000])
    return Array.isArray(result) ? result : { ...result, tokens }
  }
  return Object.fromEntries(
    Object.entries(replies).map(([kind, reply]) => [kind, unreliable(kind, reply)]),
  ) as Script
}

const withProof = (tasks) => ({ tasks, proof: proof(tasks[0]?.id ?? '') })

function randomTasks(dice: Dice, run, domain, careless) {
  if (careless) {
    return dice
      .some([...IDS, 'a'], 30)
      .map((id) =>
        task(id, { needs: dice.some([...IDS, 'ghost'], 15), checks: dice.some([`test ${id}`], 80) }),
      )
  }
  const before = run.sections.find((section) => section.domain === domain)?.tasks ?? []
  if (before.length > 0 && dice.chance(50)) return before

  const known = run.sections
    .filter((section) => section.planned)
    .flatMap(({ tasks }) => tasks.map(({ id }) => id))
  const free = IDS.filter((id) => !known.includes(id))
  return dice.some(free, 45).map((id) => {
    const command = dice.chance(6) ? `xcodebuild ${id}` : `test ${id}`
    const planned = task(id, {
      needs: dice.some(known, 20),
      checks: [command],
      size: dice.pick(['S', 'S', 'M']),
    })
    known.push(id)
    return planned
  })
}

/** The chairman answers what the run waits for, mostly with a yes. */
export function respond(dice: Dice, sim: Simulator) {
  const { status, requests } = sim.row
  if (status === 'paused') return sim.send({ type: 'resume' })
  if (requests.length === 0) return sim.send({ type: 'replied', text: 'The blue one' })
  return decide(dice, sim, dice.pick(requests))
}

/** The chairman acts unasked, a host dies, or an event arrives late or a second time. */
export function meddle(dice: Dice, sim: Simulator, history) {
  const asked = sim.posts('approval_request').map(({ id }) => id)
  dice.pick([
    () => sim.send({ type: 'replied', text: dice.pick(['Make it blue', 'Add a login']) }),
    () => sim.send({ type: 'pause' }),
    () => sim.move(),
    () => sim.send({ type: dice.chance(15) ? 'cancel' : 'resume' }),
    () => decide(dice, sim, dice.pick([...asked, 0])),
    () => decide(dice, sim, dice.pick([...sim.row.requests, 0].slice(0, 2))),
    () => sim.send(dice.pick(history.filter(({ type }) => type === 'job_ended')) ?? { type: 'begun' }),
  ])()
}

function decide(dice: Dice, sim: Simulator, request) {
  const verdict = dice.chance(75) ? 'approve' : dice.pick(['revise', 'revise', 'revise', 'reject'])
  const budget = dice.chance(10) ? dice.pick([1000, 3_000_000]) : null
  return sim.decide(verdict, { request, note: dice.pick([null, 'Keep it small']), budget })
}
