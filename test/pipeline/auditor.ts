// Keeps its own totals from the events and effects alone, and holds each transition to the company's rules.
import assert from 'node:assert/strict'
import { isDeepStrictEqual } from 'node:util'
import { isPass } from '../../server/src/domain/runs/check.ts'
import { ProposalCard } from '../../server/src/domain/runs/council.ts'
import { StaffingCard } from '../../server/src/domain/agents/staffing.ts'
import { isCall } from '../../server/src/domain/runs/job.ts'
import {
  ActionCard,
  AndonCard,
  HeldCard,
  PlanCard,
  ReportCard,
  TestsCard,
} from '../../server/src/domain/company/messages.ts'
import { hasEnded } from '../../server/src/domain/runs/run.ts'
import { parseStoredRun } from '../../server/src/pipeline/stored/format.ts'
import { isOver, taskRowChanges } from '../../server/src/pipeline/stored/rows.ts'
import { join, split } from '../../server/src/store/run-parts.ts'
import { lacksTool } from './script.ts'
import type { Simulator } from './simulator.ts'

const CARDS = {
  plan: PlanCard,
  andon: AndonCard,
  held: HeldCard,
  tests: TestsCard,
  sil4: ActionCard,
  staffing: StaffingCard,
  proposal: ProposalCard,
}

export class Auditor {
  history = []
  /** The plans in force, oldest first. */
  approved: PlanCard[] = []
  /** By request: the command that is approved and has not run. */
  permits = new Map()
  ended = new Set<number>()
  tokens = 0
  calls = 0
  standing = null
  /** By a task's key: what is known of its latest commit. */
  proofs = new Map()
  /** The keys of tasks whose changed tests the chairman approved. */
  allowed = new Set()
  /** By commit: the keys of the tasks whose work it holds. */
  holds = new Map()
  /** By commit: the results of the checks that may deliver it. */
  finals = new Map()
  /** By commit: the results of the checks of a merge. */
  merges = new Map()
  delivered = null
  before = null
  /** The `tasks` table, by id. */
  taskRows = new Map()

  watch = (sim: Simulator, event, effects) => {
    this.history.push(event)
    if (event.type === 'job_ended') this.noteResult(sim, event)
    if (event.type === 'decided') this.noteDecision(sim, event)
    for (const effect of effects) {
      if (effect.type === 'post') this.checkPost(sim, effect.post)
      if (effect.type === 'start_job') this.checkStart(sim, effect.job)
    }
    this.checkLandings(sim)
    this.checkState(sim, event)
    this.checkStorage(sim)
    this.before = { row: sim.row, run: sim.run }
  }

  noteDecision(sim, { request, verdict }) {
    if (verdict !== 'approve' || !this.before?.row.requests.includes(request)) return
    const { payload } = sim.posts('approval_request').find(({ id }) => id === request)
    if (payload.kind === 'plan') this.approved.push(payload)
    if (payload.kind === 'tests')
      this.allowed.add(this.before.run.tasks.find(({ spec }) => spec.id === payload.task).key)
    if (payload.kind === 'sil4') this.permits.set(request, payload.command)
  }

  noteResult(sim, { job, outcome, spend }) {
    if (this.ended.has(job)) return
    this.ended.add(job)
    this.tokens += spend?.tokens ?? 0
    this.calls += spend ? 1 : 0
    if (!outcome.ok) return
    const { result } = outcome
    const { step } = sim.started.find(({ id }) => id === job)
    const proof = this.proofs.get(step.task)
    const held = (...commits) => commits.flatMap((commit) => this.holds.get(commit) ?? [])
    if (step.kind === 'act') this.permits.delete(step.request)
    if (step.kind === 'deliver' && result.delivered) this.delivered = result.commit
    if (!this.before.run.jobs.some(({ id }) => id === job)) return

    if (step.kind === 'vet_plan') this.standing = result.standing
    if (step.kind === 'commit' || (step.kind === 'work' && result.accept)) {
      const { base, carry } = this.before.run.tasks.find(({ key }) => key === step.task)
      this.proofs.set(step.task, { ...result.change })
      this.holds.set(result.change.commit, [...held(base, carry), step.task])
    }
    if (step.kind === 'check_task' && step.commit === proof.commit) proof.checks = result
    if (step.kind === 'prove')
      proof.verdicts = Object.values(result.proof.trials).map(({ verdict }) => verdict)
    if (step.kind === 'evaluate') proof.evaluated = result.pass
    if (step.kind === 'merge' && result.ok) this.holds.set(result.commit, held(step.onto, step.commit))
    if (step.kind === 'check_merge') this.merges.set(step.commit, result)
    if (step.kind === 'catch_up' && result.ok)
      for (const { commit } of result.delivery.places) this.holds.set(commit, held(step.commit))
    if (step.kind === 'check_final' || step.kind === 'check_place') this.finals.set(step.commit, result)
    // A plan of actions alone has no change to deliver.
    if (step.kind === 'check_final' && sim.run.tasks.length === 0 && sim.run.isDelivered)
      this.delivered = step.commit
  }

  checkPost(sim, { type, payload }) {
    if (type === 'approval_request') CARDS[payload.kind].parse(payload)
    if (type === 'report') this.checkReport(sim, ReportCard.parse(payload))
    if (!payload.approved) return
    const allowed =
      payload.approved === 'standing'
        ? this.standing && [...this.standing.checks, ...(sim.run.project.settings?.checks ?? [])]
        : this.approved.flatMap(({ checks }) => checks)
    const covered = allowed && payload.plan.checks.every((command) => allowed.includes(command))
    assert(covered, 'a plan approved itself')
    this.approved.push(payload.plan)
  }

  checkStart(sim, id) {
    const { step } = sim.started.find((job) => job.id === id)
    assert(!sim.run.paused, `${step.kind} started in a pause`)
    if (isCall(step)) assert(sim.run.tokens < sim.run.budget * 1.5, 'a call started over budget')
    if (step.kind === 'plan' && sim.run.route === 'bugfix')
      assert(sim.run.bugfix.chosen, 'a fix was planned unchosen')
    if (step.kind === 'work') {
      const { spec } = sim.run.tasks.find(({ key }) => key === step.task)
      const same = (task) => Object.keys(spec).every((field) => isDeepStrictEqual(task[field], spec[field]))
      assert(this.approved.at(-1)?.tasks.some(same), `work on ${spec.id} started without approval`)
      const waiting = sim.posts('approval_request').find((post) => post.id === sim.run.planRequest)
      assert(waiting?.payload.tasks.some(same) ?? true, `${spec.id} started under a plan that replaces it`)
    }
    if (step.kind === 'act')
      assert.equal(step.command, this.permits.get(step.request), 'an action ran unapproved')
    if (step.kind.startsWith('check_')) {
      const approved = this.approved.flatMap(({ checks }) => checks)
      for (const command of step.commands) {
        assert(approved.includes(command), `${command} is not approved`)
        const known = sim.run.missingTools.some((missing) => missing.command === command)
        assert.equal(known, lacksTool(command), `the run has lost track of the tool for ${command}`)
      }
    }
  }

  /** A task lands only with a head on which its checks have passed. */
  checkLandings({ run }: Simulator) {
    const wasOpen = ({ key }) =>
      this.before?.run.tasks.some((task) => task.key === key && task.stage !== 'merged')
    for (const { key, spec, commit } of run.tasks.filter(
      (task) => task.stage === 'merged' && wasOpen(task),
    )) {
      assert(this.holds.get(run.head).includes(key), `the head lacks ${spec.id}`)
      const results = commit === run.head ? this.proofs.get(key).checks : this.merges.get(run.head)
      for (const command of spec.checks)
        assert.notEqual(results.find((check) => check.command === command).outcome, 'failed')
    }
  }

  checkReport(sim, card: ReportCard) {
    assert.equal(card.commit, this.delivered, 'the report hides or invents a delivery')
    assert.equal(card.tokens, this.tokens)
    const had = (outcome) => card.actions.some((action) => action.outcome === outcome)
    assert.equal(
      card.status === 'done' || card.status === 'unverified',
      this.delivered !== null && !had('failed'),
    )
    if (this.delivered === null) return

    for (const { key, spec } of sim.run.tasks) {
      const { files, unresolved, held, checks, evaluated, verdicts } = this.proofs.get(key)
      assert(
        !verdicts.includes('old_tests_fail') || this.allowed.has(key),
        `${spec.id} changed tests unasked`,
      )
      assert(files.length > 0 && unresolved.length === 0 && !held && evaluated, `${spec.id} is not proved`)
      for (const command of spec.checks) {
        assert.notEqual(checks.find((check) => check.command === command).outcome, 'failed')
      }
      assert(this.holds.get(this.delivered).includes(key), `the delivered commit lacks ${spec.id}`)
    }
    const results = this.finals.get(this.delivered)
    assert(results, 'the delivered commit was not checked')
    const ran = results.map(({ command }) => command)
    for (const command of this.approved.at(-1).checks) assert(ran.includes(command), `${command} never ran`)
    const isTested = sim.run.tasks.every(
      ({ key }) => !this.proofs.get(key).verdicts.includes('passes_without'),
    )
    assert.equal(
      card.status === 'done',
      isTested && results.every(({ outcome }) => isPass(outcome)) && !had('failed') && !had('unknown'),
    )
    if (ran.some(lacksTool)) assert.match(card.reason, /xcodebuild/)
  }

  /** What is written change by change, and what is kept in memory, is what a fresh read would give. */
  checkStorage({ stored, run }: Simulator) {
    const { changed, dropped } = taskRowChanges(run, this.before?.run)
    for (const id of dropped) this.taskRows.delete(id)
    for (const row of changed) this.taskRows.set(row.id, row)
    assert.deepEqual(this.taskRows, new Map(taskRowChanges(run).changed.map((row) => [row.id, row])))

    const { state, parts } = split(stored)
    const json = JSON.stringify({ state, parts: parts.size > 0 ? Object.fromEntries(parts) : null })
    assert.deepEqual(parseStoredRun(join(JSON.parse(json))), stored)
  }

  checkState(sim: Simulator, event) {
    const { run, row } = sim
    const live = sim.flying.filter(({ id }) => !sim.stopped.has(id))
    assert(live.filter(({ step }) => step.kind === 'work').length <= run.slots, 'more workers than slots')
    assert.deepEqual([run.tokens, run.calls], [this.tokens, this.calls], 'the totals do not add up')
    assert(run.tasks.reduce((sum, { tokens }) => sum + tokens, 0) <= run.tokens)
    if (this.before?.run.approval && event.type !== 'decided') {
      assert(run.budget <= this.before.run.budget, 'the budget rose without the chairman')
    }
    assert(run.budget > 0, 'the budget is not positive')

    const over = isOver(sim.stored)
    assert.equal(hasEnded(row.status), over)
    assert.equal(
      sim.posts('report').length,
      Number(over && (row.status !== 'done' || this.delivered !== null)),
      'one report a run',
    )
    if (this.before && hasEnded(this.before.row.status)) assert.equal(row.status, this.before.row.status)
    if (run.hasTurn)
      assert(
        !over && !sim.posts('approval_request').some(({ payload }) => payload.kind === 'sil4'),
        'the turn is kept too long',
      )
    if (over)
      assert.deepEqual([row.requests, live, run.paused], [[], [], false], 'an ended run left something open')
    if (sim.flying.length > 0) return
    const waits = row.status === 'waiting' && (row.requests.length > 0 || run.question !== null)
    assert(row.reason && (over || waits || row.status === 'paused'), 'the run has stalled')
  }
}
