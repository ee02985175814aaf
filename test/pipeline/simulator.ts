// Plays the runtime around the pure machine: it holds the stored run, and ends jobs as a script says.
import { isCall, type Job } from '../../server/src/domain/runs/job.ts'
import { advance, type Advance, type Opening, openRun } from '../../server/src/pipeline/advance.ts'
import type { Effect, Post } from '../../server/src/pipeline/core/effects.ts'
import type { Happening, Outcome } from '../../server/src/pipeline/core/events.ts'
import { asStored, type StoredRun } from '../../server/src/pipeline/stored/format.ts'
import { runFields } from '../../server/src/pipeline/stored/rows.ts'
import { ROSTER, type Script, SMOOTH } from './script.ts'

const CALL_TOKENS = 1000
const MOST_STEPS = 2000

export interface Options {
  id?: number
  text?: string
  budget?: number | null
  slots?: number
  order?: object
  earlier?: Opening['earlier']
  /** Sees every transition after the first. */
  watch?: (simulator: Simulator, event: Happening, effects: Effect[]) => void
}

export class Simulator {
  stored: StoredRun
  effects: Effect[] = []
  started: Job[] = []
  /** Jobs that have started and not ended. One that was told to stop stays here until it ends. */
  flying: Job[] = []
  stopped = new Set<number>()
  /** By task, the `change` that its worker was scripted to leave, for the next commit to find. */
  worktrees = new Map<number, object>()
  clock = 0
  script: Partial<Script>
  watch: Options['watch']

  constructor(script: Partial<Script> = {}, options: Options = {}) {
    const { id = 7, text = 'Add a cart to the shop', budget = null, slots = 3 } = options
    this.script = script
    this.watch = options.watch
    this.commit(
      openRun({
        id,
        order: { text, project: null, budget, ...options.order },
        earlier: options.earlier,
        roster: ROSTER,
        slots,
        at: 0,
      }),
    )
  }

  get run() {
    return this.stored.context
  }

  get row() {
    return runFields(this.stored)
  }

  get report() {
    return this.posts('report')[0]?.payload
  }

  get calls() {
    return this.started.flatMap(({ step }) => (isCall(step) ? [`${step.kind} ${step.agent}`] : []))
  }

  jobs(kind) {
    return this.started.filter(({ step }) => step.kind === kind)
  }

  posts(type): Post[] {
    return this.effects.flatMap((effect) =>
      effect.type === 'post' && effect.post.type === type ? [effect.post] : [],
    )
  }

  send(event: Happening) {
    this.clock += 1000
    const advanced = advance(this.stored, { ...event, at: this.clock })
    this.commit(advanced)
    this.watch?.(this, event, advanced.effects)
    return this
  }

  /** Ends one job. A reply from the script is laid over the smooth one, and may name the call's `tokens`. */
  end(job: Job) {
    if (!this.run.begun) this.send({ type: 'begun' })
    const [step, run] = [job.step as never, this.run]
    const left = job.step.kind === 'commit' && this.worktrees.get(job.step.task)
    if (left) this.worktrees.delete(job.step.task)
    const scripted = left || (this.script[job.step.kind]?.(step, run, job) ?? {})
    const { tokens = CALL_TOKENS, failure, ...reply } = scripted as any
    const smooth = SMOOTH[job.step.kind](step, run, job)
    const result = Array.isArray(scripted)
      ? scripted
      : Array.isArray(smooth)
        ? smooth
        : { ...smooth, ...reply }
    if (job.step.kind === 'work' && result.accept && !failure)
      this.worktrees.set(job.step.task, { change: result.change, checklist: result.checklist })
    const outcome: Outcome = failure ? { ok: false, failure } : { ok: true, result }
    const spend = isCall(job.step) ? { tokens, costUsd: 0.25 } : null
    this.flying = this.flying.filter(({ id }) => id !== job.id)
    return this.send({ type: 'job_ended', job: job.id, outcome, spend })
  }

  /** Ends jobs, oldest first, until none is in flight or one of the given kind is. */
  play(until?: Job['step']['kind']) {
    for (let steps = 0; this.flying.length > 0; steps++) {
      if (this.flying.some(({ step }) => step.kind === until)) break
      if (steps > MOST_STEPS) throw new Error(`The run loops: ${this.calls.slice(-8).join(', ')}`)
      this.end(this.flying[0])
    }
    return this
  }

  decide(verdict, { note = null, budget = null, request = this.row.requests[0], ...more } = {}) {
    if (request === undefined) throw new Error(`Nothing waits for a decision: the run is ${this.row.status}`)
    return this.send({ type: 'decided', request, verdict, note, budget, ...more })
  }

  /** The host dies with all that was in flight. */
  move() {
    this.flying = []
    return this.send({ type: 'moved', site: { path: '/elsewhere', managed: true } })
  }

  /** Plays up to the request, approves it, and plays on. */
  approve(until?: Job['step']['kind']) {
    return this.play().decide('approve').play(until)
  }

  private commit({ stored, effects }: Advance) {
    this.stored = asStored(stored, this.stored ?? null)
    for (const effect of JSON.parse(JSON.stringify(effects)) as Effect[]) {
      this.effects.push(effect)
      if (effect.type === 'stop_job') this.stopped.add(effect.job)
      if (effect.type !== 'start_job') continue
      const job = this.run.jobs.find(({ id }) => id === effect.job)
      if (!job) throw new Error(`Job ${effect.job} was started, and the stored run does not hold it`)
      this.started.push(job)
      this.flying.push(job)
    }
  }
}
