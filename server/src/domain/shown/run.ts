// A run's state as the chairman is shown it, on the page, the command line and anywhere else.
import type { CallRow, CompanyRow, MessageRow, RunRow } from '../company/rows.ts'
import type { JobWait, OpenStep, StepHold } from '../runs/open-step.ts'
import type { EndStatus, Language, Status } from '../runs/run.ts'
import { noticeText } from '../text/notices.ts'
import { type ChangeFate, changeOfRun, endStateOf, type EndState, fateText, revisedSince } from './ending.ts'
import { callsInFlight } from './figures.ts'
import { type Shown, shown, WORDS } from './words.ts'

/** What is known beside the run's own row. The lists may hold the rows of other runs too. */
export interface Surroundings {
  company: Pick<CompanyRow, 'halted' | 'hold' | 'advice'> | null
  calls: CallRow[]
  changes: ChangeFate[]
}

export type Wait = JobWait | StepHold
export type RunState = EndState | 'queued' | 'active' | 'waiting' | 'needs_you' | 'paused' | 'stopping'
export type RunControl = 'pause' | 'resume' | 'cancel'

/** A model call in flight, or a step that the server is carrying out. */
export type UnderWay = Omit<OpenStep, 'job' | 'hold'> & { key: string; call?: CallRow }

/** Whether the run that has these messages is so old that its detail has been removed. */
export const isTrimmed = (messages: MessageRow[]): boolean =>
  messages.some(({ msg_type, payload }) => msg_type === 'user_message' && payload.trimmed === true)

export const LIVE_STATUSES: Status[] = ['queued', 'active', 'waiting', 'paused']

export function isLive({ status }: Pick<RunRow, 'status'>): boolean {
  return LIVE_STATUSES.includes(status)
}

export function showRun(language: Language, run: RunRow, around: Surroundings): Shown<RunState> {
  const say = WORDS[language]
  const as = (state: RunState, ...detail: (string | null | false)[]): Shown<RunState> =>
    shown(language, state, detail.filter(Boolean).join(' '))
  if (!isLive(run)) {
    const change = changeOfRun(run, around.changes)
    const state = endStateOf({ ...run, status: run.status as EndStatus }, change)
    return as(
      state,
      change
        ? fateText(language, run.id, change)
        : state !== 'answered' && state !== 'done' && firstLine(run.reason),
    )
  }
  if (around.company?.halted) return as('paused', around.company.halted, say.untilLifted)
  const busy = underWay(run, around)
  if (run.status === 'paused') {
    const calls = busy.filter(({ call }) => call).length
    return as('paused', say.pausedByYou, say.stillRunning(calls, busy.length - calls))
  }
  if (run.status === 'waiting') {
    const since = revisedSince(language, run, around.changes)?.fact ?? null
    return as('needs_you', firstLine(run.reason), since, busy.length > 0 && say.restGoesOn)
  }
  if (run.steps.some(({ kind }) => kind === 'keep_work')) return as('stopping', say.keepsWork)

  const waits = busy.length > 0 ? [] : run.steps.flatMap((step) => waitOf(run, step) ?? [])
  const wait = waits.find((cause) => cause !== 'slot' && cause !== 'superior') ?? waits[0]
  const why = wait ? waitText(language, wait, around) : null
  return as(run.status === 'queued' ? 'queued' : wait ? 'waiting' : 'active', why)
}

/** What holds for an open card since it was made, and bears on what its choices do. Empty for nothing. */
export function caveatOf(
  language: Language,
  { payload }: Pick<MessageRow, 'payload'>,
  run: RunRow,
  { company, changes }: Pick<Surroundings, 'company' | 'changes'>,
): string {
  const say = WORDS[language]
  const since = payload.kind === 'sil4' && payload.commit ? revisedSince(language, run, changes) : null
  const wait = company?.halted ? say.startsOnceLifted : run.status === 'paused' && say.startsOnceResumed
  return [since?.fact, since?.effect, wait].filter(Boolean).join(' ')
}

export function waitOf(run: RunRow, step: OpenStep): Wait | undefined {
  return step.hold ?? run.waits.host ?? run.waits[step.job ?? '']
}

/** A provider's wait is told in the words of the company's notice, which has its end. */
export function waitText(language: Language, wait: Wait, { company }: Surroundings): string {
  const hold = company?.hold
  const isTheCause =
    hold &&
    (wait === 'provider' || wait === 'daily_cap') &&
    (hold.cause === 'daily_cap') === (wait === 'daily_cap')
  if (isTheCause) return firstLine(noticeText(language, hold))
  return wait === 'provider' && company?.advice ? WORDS[language].noModel : WORDS[language].wait[wait]
}

/** Also for a run that is paused, waits for the chairman or has ended, since its calls spend until they stop. */
export function underWay(
  run: RunRow,
  { company, calls }: Pick<Surroundings, 'company' | 'calls'>,
): UnderWay[] {
  if (run.waits.host && isLive(run)) return []
  const flying = callsInFlight(run.id, calls).map((call) => ({
    key: call.id,
    kind: call.kind,
    task: call.task_id ?? undefined,
    agent: call.agent_id,
    call,
  }))
  const hasCall = (step: OpenStep): boolean =>
    flying.some(({ kind, task, agent }) => kind === step.kind && task === step.task && agent === step.agent)
  const others = company?.halted ? [] : run.steps.filter((step) => !waitOf(run, step) && !hasCall(step))
  return [...flying, ...others.map(({ job, ...step }) => ({ ...step, key: `${run.id} ${job}` }))]
}

/** Those that would do something now. A run that is reporting has its verdict, and only lifting ends a SCRAM. */
export function controlsOf(run: RunRow, { company }: Pick<Surroundings, 'company'>): RunControl[] {
  if (!isLive(run) || run.phase === 'report') return []
  return company?.halted ? ['cancel'] : [run.status === 'paused' ? 'resume' : 'pause', 'cancel']
}

/** A question stays open while its run is paused. */
export function asksQuestion(run: RunRow): boolean {
  return run.steps.some(({ kind }) => kind === 'question')
}

function firstLine(text: string | null): string {
  return text?.split('\n', 1)[0] ?? ''
}
