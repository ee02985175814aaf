// The words of each button on each card. choices.ts says which of them a card has.
import type { Language } from '../runs/run.ts'
import { figure } from './numbers.ts'

export interface Choice {
  label: string
  /** What it will do. */
  effect: string
  /** What the card says once it has been chosen. */
  decided: string
}

const choice = (label: string, decided: string, effect: string): Choice => ({ label, decided, effect })
const quoted = (titles: string[]): string => titles.map((title) => `"${title}"`).join(', ')

const en = {
  approve: choice('Approve', 'Approved', 'Says yes to what the card asks.'),
  revise: choice('Revise', 'Revision asked', 'Sends it back with your note.'),
  reject: choice('Reject', 'Rejected', 'Says no to what the card asks.'),

  start: choice('Approve', 'Approved', 'The work starts, and may run the commands on this card.'),
  planAgain: choice(
    'Revise',
    'Revision asked',
    'The plan is made again with your note, and you see it first.',
  ),
  cancel: choice('Reject', 'Rejected', 'The run is cancelled, and nothing is delivered.'),
  adopt: choice(
    'Approve',
    'Approved',
    'This plan takes over. A task that it changes starts afresh, and unmerged work on one that it removes is dropped.',
  ),
  keepPlan: (restarts: string[]) =>
    choice(
      'Reject the changes',
      'Changes rejected',
      `The run goes on with the plan that you approved.${restarts.length > 0 ? ` The stuck work starts afresh: ${quoted(restarts)}.` : ''}`,
    ),

  run: choice('Run it once', 'Approved to run', 'The command runs once, exactly as shown.'),
  decline: choice('Decline', 'Declined', 'The command does not run. What was delivered stays.'),

  allow: choice('Allow', 'Allowed', 'Permits what this card names, and nothing else.'),
  refuse: choice('Refuse', 'Refused', 'Does not permit it.'),

  retry: choice('Retry', 'Retried', 'Tries the stuck step again.'),
  retryTask: choice(
    'Retry',
    'Retried',
    "The task goes on from where it is, with a fresh allowance out of the run's budget.",
  ),
  advise: choice(
    'Retry with a note',
    'Retried with a note',
    'Tries the stuck step again, and agents get your note.',
  ),
  replan: choice('Replan', 'Replanned', 'The work is planned another way, with your note.'),
  replanTask: choice(
    'Replan',
    'Replanned',
    "This task's unmerged work is dropped, and its leader plans it another way, with your note.",
  ),
  end: choice('End the run', 'Run ended', 'The run ends as failed. Any work so far is kept on a branch.'),
  raise: (by: number | null) =>
    choice(
      'Raise the budget',
      'Budget raised',
      `The work goes on. Unless you name a figure, the budget becomes what is spent plus ${by === null ? 'the original amount' : `${figure(by)} tokens`}.`,
    ),
  raisedTo: (tokens: number) => `Budget raised to ${figure(tokens)}`,
  raisedBy: (tokens: number) => `${figure(tokens)} more tokens allowed`,
  withBudget: (decided: string, tokens: number) => `${decided}, budget ${figure(tokens)}`,

  commit: choice('Commit them', 'Committed', 'The files go into the change as they are.'),
  leaveOut: choice('Leave them out', 'Left out', 'The task goes on without these files.'),
  keepTests: choice('Keep it', 'Kept', 'The changed tests stay, and the task goes on.'),
  restoreTests: choice('Undo it', 'Undo asked', 'The worker must put the tests back as they were.'),
  tellWorker: choice('Revise', 'Sent to the worker', 'The task goes back to its worker with your note.'),

  order: choice('Give this order', 'Ordered', 'Gives this order in your name, as a new run.'),
  drop: choice('Reject', 'Rejected', 'The Council does not propose it again.'),

  confirm: choice('Confirm', 'Confirmed', 'The staff changes as shown.'),
  redraft: choice('Ask for changes', 'Changes asked', 'The PM drafts it again with your note.'),
  dismiss: choice('Cancel it', 'Cancelled', 'The staff stays as it is.'),
  takeDraft: choice(
    "Take the PM's draft",
    "PM's draft taken",
    'The staff changes as the PM drafted it, without your text.',
  ),

  belowSpent: (budget: number, spent: number) =>
    `The run has spent ${figure(spent)} tokens already, so its budget cannot be ${figure(budget)}. The budget is for the whole run: name a larger figure, or none.`,
}

const ko: typeof en = {
  approve: choice('승인', '승인함', '카드의 요청을 받아들입니다.'),
  revise: choice('수정 요청', '수정 요청함', '말씀과 함께 돌려보냅니다.'),
  reject: choice('거부', '거부함', '카드의 요청을 받아들이지 않습니다.'),

  start: choice('승인', '승인함', '작업을 시작하며, 이 카드의 명령을 실행할 수 있게 됩니다.'),
  planAgain: choice('수정 요청', '수정 요청함', '말씀을 반영해 계획을 다시 세우고, 먼저 보여 드립니다.'),
  cancel: choice('거부', '거부함', '실행을 취소하며, 아무것도 전달하지 않습니다.'),
  adopt: choice(
    '승인',
    '승인함',
    '이 계획으로 바꿉니다. 바뀐 작업은 처음부터 다시 하고, 빠진 작업의 병합되지 않은 결과는 버립니다.',
  ),
  keepPlan: (restarts) =>
    choice(
      '변경 거부',
      '변경 거부함',
      `승인하신 계획대로 계속합니다.${restarts.length > 0 ? ` 막혔던 작업은 처음부터 다시 합니다: ${quoted(restarts)}.` : ''}`,
    ),

  run: choice('한 번 실행', '실행 승인함', '보이는 그대로의 명령을 한 번 실행합니다.'),
  decline: choice(
    '실행 안 함',
    '실행하지 않음',
    '명령을 실행하지 않습니다. 전달된 작업물은 그대로 남습니다.',
  ),

  allow: choice('허용', '허용함', '이 카드에 적힌 것만 허용합니다.'),
  refuse: choice('거부', '거부함', '허용하지 않습니다.'),

  retry: choice('다시 시도', '다시 시도함', '막힌 단계를 다시 시도합니다.'),
  retryTask: choice(
    '다시 시도',
    '다시 시도함',
    '실행 예산에서 한도를 새로 받아, 하던 데서 작업을 이어 갑니다.',
  ),
  advise: choice(
    '메모와 함께 재시도',
    '메모와 함께 재시도함',
    '막힌 단계를 다시 시도하며, 에이전트에게 말씀을 전합니다.',
  ),
  replan: choice('계획 변경', '계획 변경함', '말씀을 반영해 다른 방법으로 계획합니다.'),
  replanTask: choice(
    '계획 변경',
    '계획 변경함',
    '이 작업의 병합되지 않은 결과를 버리고, 팀장이 말씀을 반영해 다른 방법으로 계획합니다.',
  ),
  end: choice('실행 종료', '실행 종료함', '실행이 실패로 끝납니다. 지금까지의 작업은 브랜치에 남습니다.'),
  raise: (by) =>
    choice(
      '예산 늘리기',
      '예산 늘림',
      `작업을 계속합니다. 숫자를 정하지 않으시면 예산은 지금까지 쓴 양에 ${by === null ? '처음 예산' : `${figure(by)} 토큰`}을 더한 값이 됩니다.`,
    ),
  raisedTo: (tokens) => `예산 ${figure(tokens)} 토큰으로 늘림`,
  raisedBy: (tokens) => `${figure(tokens)} 토큰 추가 허용`,
  withBudget: (decided, tokens) => `${decided}, 예산 ${figure(tokens)}`,

  commit: choice('커밋', '커밋함', '파일을 그대로 변경에 넣습니다.'),
  leaveOut: choice('빼고 계속', '빼고 계속함', '이 파일 없이 작업을 계속합니다.'),
  keepTests: choice('변경 유지', '변경 유지함', '바뀐 테스트를 그대로 두고 작업을 계속합니다.'),
  restoreTests: choice('되돌리기', '되돌리기 요청함', '작업자가 테스트를 원래대로 되돌려야 합니다.'),
  tellWorker: choice('수정 요청', '작업자에게 전달함', '말씀과 함께 작업자에게 돌려보냅니다.'),

  order: choice('이대로 지시', '지시함', '회장님의 지시로 내려가 새 실행이 시작됩니다.'),
  drop: choice('거부', '거부함', '임원 회의가 다시 제안하지 않습니다.'),

  confirm: choice('확정', '확정함', '보이는 대로 직원 구성을 바꿉니다.'),
  redraft: choice('수정 요청', '수정 요청함', 'PM이 말씀을 반영해 다시 작성합니다.'),
  dismiss: choice('취소', '취소함', '직원 구성을 그대로 둡니다.'),
  takeDraft: choice(
    'PM 초안으로 확정',
    'PM 초안으로 확정함',
    '직접 쓰신 내용 없이, PM의 초안대로 직원 구성을 바꿉니다.',
  ),

  belowSpent: (budget, spent) =>
    `이미 ${figure(spent)} 토큰을 썼으므로 예산을 ${figure(budget)} 토큰으로 정할 수 없습니다. 예산은 실행 전체에 대한 것입니다. 더 큰 숫자를 정하시거나 비워 두세요.`,
}

export type ChoiceWords = typeof en
export const CHOICE_WORDS: Record<Language, ChoiceWords> = { en, ko }
