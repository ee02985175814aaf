// Imports no zod, because the page's first load includes it.
import type { Hold, Notice, Scram } from '../company/notices.ts'
import type { Language } from '../runs/run.ts'
import { figure } from './numbers.ts'
import { time } from './time.ts'

type Texts = { [Cause in Notice['cause']]: (facts: Extract<Notice, { cause: Cause }>) => string }

const en: Texts = {
  chairman: () => 'SCRAM: stopped by the chairman.',
  budget: (n) =>
    `SCRAM: work in run ${n.run} reached 300% of its budget (${figure(n.tokens)} of ${figure(n.budget)} tokens).`,
  action: (n) =>
    `SCRAM: an agent in run ${n.run} tried an outward action without approval. It did not run.\n${n.detail}`,
  memory: (n) => `SCRAM: only ${n.megabytes} MB of memory was left. Close something, or lower ECHELON_SLOTS.`,
  disk: (n) =>
    `SCRAM: the disk is nearly full, with ${n.megabytes} MB left under ${n.path}. Free some space.`,
  rate_limit: (n) =>
    `${n.provider} is at its limit. Calls wait until ${time(n.until, 'en-GB')}.\n${n.detail}`,
  overage: (n) =>
    `${n.provider} has used up its plan. Calls wait until ${time(n.until, 'en-GB')}, unless you allow usage credits to be spent.`,
  overloaded: (n) =>
    `${n.provider} is overloaded or cannot be reached. Calls wait, and are tried again.\n${n.detail}`,
  auth: (n) =>
    `${n.provider} refused the sign-in or the payment. Put that right, and the work goes on by itself.\n${n.detail}`,
  daily_cap: (n) =>
    `The daily cap of ${figure(n.tokens)} tokens is reached. Work goes on at midnight, or when you raise ECHELON_DAILY_TOKENS and restart.`,
  unready: (n) => `${n.provider} is not ready, so it takes no calls until that is put right.\n${n.detail}`,
  fallback: (n) =>
    `${n.provider} is at its limit, so ${n.standIn} takes over. ${n.provider} is tried again at ${time(n.until, 'en-GB')}.`,
  chain: (n) => `Mail from ${n.from} to ${n.to} was not delivered.\n${n.detail}`,
  unanswered: (n) => `Mail ${n.mail_id} to ${n.to} was not answered.\n${n.detail}`,
  terminal: (n) =>
    `The terminal session ${n.session} ${
      {
        revived: 'had died, and was started again.',
        dead: `has died. Start it with: echelon session start "${n.session}"`,
        gave_up: `keeps dying, so it is no longer revived. Put that right, then run: echelon session start "${n.session}"`,
        down: `has mail waiting, and is not running. Start it with: echelon session start "${n.session}"`,
        asking: `waits at a dialog. To answer it: echelon session attach "${n.session}"`,
        quiet: `has not answered its mail, and its screen stands still. To look: echelon session attach "${n.session}"`,
        blocked: `has mail waiting, and takes no text. It may be asking you something: echelon session attach "${n.session}"`,
      }[n.event]
    }\n${n.detail}`.trimEnd(),
  moved: (n) =>
    `The host ${n.from} has gone silent. Run ${n.run} goes on at ${n.to}, from its last merged commit.`,
  stranded: (n) =>
    `The host ${n.host} has gone silent, and run ${n.run} waits for it to return.\n${n.detail}`,
  away: (n) =>
    `${n.project} cannot return to ${n.host}, so your repository there lacks its latest work.\n${n.detail}`,
  unshared: (n) =>
    `The work on ${n.project} could not be pushed to its remote, so no other host could take it over now.\n${n.detail}`,
  flood: (n) => `A program in run ${n.run} printed without end, and was stopped.\n${n.detail}`,
  stuck: (n) =>
    `Run ${n.run} cannot store its progress. Echelon keeps trying; its log has the fault.\n${n.detail}`,
}

const ko: Texts = {
  chairman: () => 'SCRAM: 회장님이 비상 정지했습니다.',
  budget: (n) =>
    `SCRAM: 실행 ${n.run}의 작업이 예산의 300%에 도달했습니다(예산 ${figure(n.budget)} 토큰 중 ${figure(n.tokens)} 토큰).`,
  action: (n) =>
    `SCRAM: 실행 ${n.run}의 에이전트가 승인 없이 외부 작업을 시도했습니다. 명령은 실행되지 않았습니다.\n${n.detail}`,
  memory: (n) =>
    `SCRAM: 남은 메모리가 ${n.megabytes} MB뿐입니다. 다른 프로그램을 닫거나 ECHELON_SLOTS를 줄여 주세요.`,
  disk: (n) => `SCRAM: 디스크가 거의 찼습니다(${n.path}, ${n.megabytes} MB 남음). 공간을 확보해 주세요.`,
  rate_limit: (n) =>
    `${n.provider} 사용 한도에 도달했습니다. ${time(n.until, 'ko-KR')}까지 호출을 기다립니다.\n${n.detail}`,
  overage: (n) =>
    `${n.provider} 요금제 한도를 모두 썼습니다. 사용 크레딧 결제를 허용하지 않으시면 ${time(n.until, 'ko-KR')}까지 호출을 기다립니다.`,
  overloaded: (n) =>
    `${n.provider} 서버가 과부하이거나 연결되지 않습니다. 기다렸다가 다시 시도합니다.\n${n.detail}`,
  auth: (n) =>
    `${n.provider} 로그인 또는 결제가 거부되었습니다. 해결하시면 작업이 저절로 이어집니다.\n${n.detail}`,
  daily_cap: (n) =>
    `일일 한도 ${figure(n.tokens)} 토큰에 도달했습니다. 자정이 지나거나 ECHELON_DAILY_TOKENS를 올려 다시 시작하면 이어집니다.`,
  unready: (n) => `${n.provider} 어댑터가 준비되지 않아, 해결될 때까지 호출을 받지 못합니다.\n${n.detail}`,
  fallback: (n) =>
    `${n.provider} 사용 한도에 도달해 ${n.standIn}에 작업을 넘깁니다. ${time(n.until, 'ko-KR')}에 다시 시도합니다.`,
  chain: (n) => `메일을 전달하지 못했습니다(${n.from} → ${n.to}).\n${n.detail}`,
  unanswered: (n) => `${n.to}에 보낸 메일 ${n.mail_id}의 답을 받지 못했습니다.\n${n.detail}`,
  terminal: (n) =>
    `터미널 세션 ${n.session}: ${
      {
        revived: '종료되어 있어 다시 시작했습니다.',
        dead: `종료되었습니다. 다시 시작하려면: echelon session start "${n.session}"`,
        gave_up: `계속 종료되어 더는 되살리지 않습니다. 원인을 해결한 뒤 실행해 주세요: echelon session start "${n.session}"`,
        down: `메일이 기다리고 있지만 실행 중이 아닙니다. 시작하려면: echelon session start "${n.session}"`,
        asking: `확인을 기다리고 있습니다. 답하려면: echelon session attach "${n.session}"`,
        quiet: `메일에 답하지 않았고 화면이 멈춰 있습니다. 살펴보려면: echelon session attach "${n.session}"`,
        blocked: `메일이 기다리고 있지만 입력을 받지 않습니다. 확인을 기다리는 중일 수 있습니다: echelon session attach "${n.session}"`,
      }[n.event]
    }\n${n.detail}`.trimEnd(),
  moved: (n) =>
    `호스트 ${n.from}의 응답이 없습니다. 실행 ${n.run}은(는) 마지막으로 병합된 커밋부터 ${n.to}에서 이어집니다.`,
  stranded: (n) =>
    `호스트 ${n.host}의 응답이 없어, 실행 ${n.run}은(는) 호스트가 돌아올 때까지 기다립니다.\n${n.detail}`,
  away: (n) =>
    `${n.project}을(를) ${n.host}(으)로 되돌리지 못해, 그곳의 저장소에 최신 작업이 없습니다.\n${n.detail}`,
  unshared: (n) =>
    `${n.project}의 작업을 원격 저장소에 푸시하지 못해, 지금은 다른 호스트가 이어받을 수 없습니다.\n${n.detail}`,
  flood: (n) => `실행 ${n.run}의 프로그램이 끝없이 출력해 중단했습니다.\n${n.detail}`,
  stuck: (n) =>
    `실행 ${n.run}의 진행 상황을 저장하지 못하고 있습니다. 계속 시도하며, 원인은 로그에 있습니다.\n${n.detail}`,
}

const SCRAMS: Record<Scram['cause'], true> = {
  chairman: true,
  budget: true,
  action: true,
  memory: true,
  disk: true,
}

const UNTIL_LIFTED = {
  en: 'The work so far is kept, and nothing starts until you lift it.',
  ko: '지금까지의 작업은 보존되며, 해제하실 때까지 아무것도 시작하지 않습니다.',
}

export function noticeText(language: Language, facts: Notice): string {
  const text = ({ en, ko }[language][facts.cause] as (facts: Notice) => string)(facts)
  return alertKindOf(facts) === 'scram' ? `${text}\n${UNTIL_LIFTED[language]}` : text
}

/** The control `retry` ends these waits. It never allows spending past a plan or a cap. */
export function canTryNow({ cause }: Hold): boolean {
  return cause === 'rate_limit' || cause === 'overloaded' || cause === 'auth'
}

export function alertKindOf(facts: Notice): 'scram' | 'andon' | 'error' {
  if (facts.cause in SCRAMS) return 'scram'
  return facts.cause === 'daily_cap' ? 'andon' : 'error'
}
