// The name and the colour of each state. This folder loads no zod, because the page's first load includes it.
import type { Step } from '../runs/job.ts'
import type { Language } from '../runs/run.ts'
import { counted } from '../text/numbers.ts'

export type Tone = 'neutral' | 'accent' | 'ok' | 'warn' | 'danger' | 'info'

/** Green is kept for work that is proved and still stands. */
const STATES = {
  queued: { tone: 'neutral', en: 'Queued', ko: '대기 중' },
  active: { tone: 'accent', en: 'Active', ko: '진행 중' },
  waiting: { tone: 'neutral', en: 'Waiting', ko: '대기' },
  needs_you: { tone: 'warn', en: 'Needs you', ko: '결재 대기' },
  paused: { tone: 'info', en: 'Paused', ko: '일시 정지' },
  stopping: { tone: 'neutral', en: 'Stopping', ko: '중단하는 중' },

  done: { tone: 'ok', en: 'Done', ko: '완료' },
  answered: { tone: 'info', en: 'Answered', ko: '답변함' },
  only_answered: { tone: 'warn', en: 'Only answered', ko: '답변만 함' },
  unverified: { tone: 'warn', en: 'Unverified', ko: '미검증' },
  failed: { tone: 'danger', en: 'Failed', ko: '실패' },
  cancelled: { tone: 'neutral', en: 'Cancelled', ko: '취소됨' },
  action_declined: { tone: 'neutral', en: 'Action declined', ko: '외부 작업 거부됨' },
  action_cancelled: { tone: 'neutral', en: 'Action cancelled', ko: '외부 작업 취소됨' },
  action_failed: { tone: 'danger', en: 'Action failed', ko: '외부 작업 실패' },
  action_unknown: { tone: 'warn', en: 'Action cut off', ko: '외부 작업 중단됨' },
  discarded: { tone: 'neutral', en: 'Discarded', ko: '폐기됨' },
  undone: { tone: 'neutral', en: 'Undone', ko: '되돌림' },

  work: { tone: 'accent', en: 'Working', ko: '작업 중' },
  check: { tone: 'info', en: 'Checking', ko: '검사 중' },
  evaluate: { tone: 'info', en: 'Evaluating', ko: '평가 중' },
  merge: { tone: 'info', en: 'Merging', ko: '병합 중' },
  merged: { tone: 'ok', en: 'Merged', ko: '병합됨' },
  andon: { tone: 'warn', en: 'Andon', ko: '안돈' },
  stopped: { tone: 'neutral', en: 'Stopped', ko: '중단됨' },
  not_started: { tone: 'neutral', en: 'Not started', ko: '시작 안 함' },
} as const satisfies Record<string, { tone: Tone } & Record<Language, string>>

export type State = keyof typeof STATES

export interface Shown<Name extends State = State> {
  state: Name
  tone: Tone
  label: string
  /** Why it is so, in a sentence or two. Empty when the label says it all. */
  detail: string
}

export function shown<Name extends State>(language: Language, state: Name, detail = ''): Shown<Name> {
  return { state, tone: STATES[state].tone, label: STATES[state][language], detail }
}

const CHECKING = ['Running its checks', '검사 실행 중'] as const
const LAUNCHING = ['Trying the run command', '실행 명령 시험 중'] as const

const STEPS: Record<Step['kind'] | 'mail', readonly [en: string, ko: string]> = {
  intake: ['Reading the order', '지시를 읽는 중'],
  research: ['Reading the code', '코드를 읽는 중'],
  opord: ['Writing the OPORD', 'OPORD 작성 중'],
  debate: ['Debating', '토론 중'],
  ruling: ['Ruling', '판정 중'],
  directive: ['Giving directives', '지침 작성 중'],
  plan: ['Planning', '계획 수립 중'],
  work: ['Working', '작업 중'],
  evaluate: ['Evaluating', '평가 중'],
  report: ['Reporting', '보고 작성 중'],
  andon: ['Judging an andon', '안돈 판단 중'],
  staffing: ['Drafting a staff change', '인사안 작성 중'],
  council: ['Drawing up proposals', '제안 정리 중'],
  diagnosis: ['Asking five whys', '원인 분석 중'],
  remedies: ['Listing remedies', '해결책 찾는 중'],
  choice: ['Choosing a remedy', '해결책 고르는 중'],
  mail: ['Reading mail', '메일 읽는 중'],
  open_project: ['Opening the project', '프로젝트 여는 중'],
  vet_plan: ['Checking the plan', '계획 점검 중'],
  check_baseline: ['Running the checks before any work', '작업 전 검사 실행 중'],
  commit: ['Committing', '커밋 중'],
  check_task: CHECKING,
  prove: ['Proving it', '증명 중'],
  launch: LAUNCHING,
  launch_final: LAUNCHING,
  merge: ['Merging', '병합 중'],
  await_merges: ['Waiting to be checked with other merges', '다른 병합과 함께 검사하려고 대기 중'],
  check_merge: ['Checking the merge', '병합 결과 검사 중'],
  catch_up: ['Catching up with the project', '프로젝트 최신 상태 반영 중'],
  check_final: ['Running the final checks', '최종 검사 실행 중'],
  check_place: ['Checking it without pending changes', '대기 중인 변경 없이 검사 중'],
  launch_place: LAUNCHING,
  deliver: ['Delivering', '전달 중'],
  accept: ['Accepting the change', '변경 수락 중'],
  compare_actions: ['Working out what an action would send', '외부 작업이 내보낼 내용 확인 중'],
  act: ['Running an outward action', '외부 작업 실행 중'],
  keep_work: ['Keeping the work so far', '지금까지의 작업 보존 중'],
  vet_staffing: ['Checking the staff change', '인사안 점검 중'],
  apply_staffing: ['Applying the staff change', '인사안 적용 중'],
  open_council: ['Convening the Council', '임원 회의 소집 중'],
}

/** What a call or a step of the server's is doing. An andon names a stuck step by it too. */
export function stepName(language: Language, kind: string): string {
  return (STEPS as Partial<Record<string, readonly string[]>>)[kind]?.[language === 'en' ? 0 : 1] ?? kind
}

const en = {
  wait: {
    slot: 'Waits for a free slot.',
    provider: 'Waits for the model’s provider.',
    daily_cap: 'Waits, because the daily cap is reached.',
    sandbox: 'Waits for the sandbox.',
    turn: 'Waits for its turn to deliver, after another run of the project.',
    host: 'Waits for its host, which is offline.',
    paused: 'Paused.',
    budget: 'Held, because the run’s budget is spent.',
    plan: 'Waits for the new plan.',
    superior: 'Stuck. A superior is judging it.',
    chairman: 'Stuck until you decide.',
  },
  noModel: 'Waits until a model is ready.',
  after: (titles: string[]) => `After: ${titles.join(', ')}`,
  afterBaseline: 'Starts once the checks have run on the base.',
  afterMerge: 'Waits for its turn to merge.',
  preparing: 'Setting up',
  untilLifted: 'Nothing starts until you lift it.',
  pausedByYou: 'You paused it.',
  stillRunning(calls: number, steps: number): string {
    const parts = [calls > 0 && counted(calls, 'model call'), steps > 0 && counted(steps, 'step')].filter(
      Boolean,
    )
    if (parts.length === 0) return 'Nothing runs until you resume it.'
    const spending = calls > 0 ? ' A call spends until it ends.' : ''
    return `Still finishing: ${parts.join(' and ')}.${spending} Nothing new starts.`
  },
  restGoesOn: 'Other work goes on meanwhile.',
  keepsWork: 'The work so far is being put on a branch.',
  fate: {
    pending: 'Its change waits for your review.',
    blocked: 'Its change cannot be accepted as it is.',
    accepted: 'Its change is on your branch.',
    discarded: 'Its change was dropped.',
    undone: 'Its change was taken off your branch.',
  },
  revisedBy: (run: number) => `Revised by run ${run}.`,
  startsOnceLifted: 'What you approve starts only once SCRAM is lifted.',
  startsOnceResumed: 'The run is paused, so what you approve starts only once you resume it.',
  revisedSince: (run: number) => ({
    fact: `Run ${run} has since revised its change.`,
    effect: 'The command would go without that revision.',
  }),
}

const ko: typeof en = {
  wait: {
    slot: '빈 슬롯을 기다립니다.',
    provider: '모델 제공자를 기다립니다.',
    daily_cap: '일일 한도에 도달해 기다립니다.',
    sandbox: '샌드박스를 기다립니다.',
    turn: '같은 프로젝트의 다른 실행이 전달을 마치기를 기다립니다.',
    host: '오프라인인 호스트를 기다립니다.',
    paused: '일시 정지되었습니다.',
    budget: '실행의 예산을 모두 써서 멈춰 있습니다.',
    plan: '새 계획을 기다립니다.',
    superior: '막혀 있어 상급자가 판단하는 중입니다.',
    chairman: '결정하실 때까지 멈춰 있습니다.',
  },
  noModel: '모델이 준비되기를 기다립니다.',
  after: (titles) => `선행 작업: ${titles.join(', ')}`,
  afterBaseline: '작업 전 검사가 끝나면 시작합니다.',
  afterMerge: '병합할 차례를 기다립니다.',
  preparing: '준비 중',
  untilLifted: '해제하실 때까지 아무것도 시작하지 않습니다.',
  pausedByYou: '일시 정지하셨습니다.',
  stillRunning(calls, steps) {
    const parts = [calls > 0 && `모델 호출 ${calls}건`, steps > 0 && `단계 ${steps}개`].filter(Boolean)
    if (parts.length === 0) return '재개하실 때까지 아무것도 실행하지 않습니다.'
    const spending = calls > 0 ? ' 호출은 끝날 때까지 토큰을 씁니다.' : ''
    return `마무리 중: ${parts.join(', ')}.${spending} 새로 시작하는 일은 없습니다.`
  },
  restGoesOn: '그동안 다른 작업은 계속됩니다.',
  keepsWork: '지금까지의 작업을 브랜치에 보존하고 있습니다.',
  fate: {
    pending: '변경이 검토를 기다립니다.',
    blocked: '변경을 지금 상태로는 수락할 수 없습니다.',
    accepted: '변경이 브랜치에 반영되었습니다.',
    discarded: '변경을 버렸습니다.',
    undone: '변경을 브랜치에서 되돌렸습니다.',
  },
  revisedBy: (run) => `실행 ${run}에서 수정되었습니다.`,
  startsOnceLifted: '승인하신 일은 SCRAM을 해제하신 뒤에 시작됩니다.',
  startsOnceResumed: '실행이 일시 정지 중이므로, 승인하신 일은 재개하신 뒤에 시작됩니다.',
  revisedSince: (run) => ({
    fact: `그 뒤에 실행 ${run}에서 변경을 수정했습니다.`,
    effect: '명령은 수정 전의 커밋으로 실행됩니다.',
  }),
}

export const WORDS = { en, ko }
