// Imports no zod, because the page's first load includes it.
import type { Permission } from '../company/permission.ts'
import type { Quote } from '../runs/quote.ts'
import type { Language } from '../runs/run.ts'
import { time } from './time.ts'

export interface PermissionText {
  question: string
  /** What follows from each answer. */
  detail: string
  /** Commands, or an agent's words, to be shown exactly as they are. */
  verbatim?: string
}

type Texts = {
  [Topic in Permission['topic']]: (facts: Extract<Permission, { topic: Topic }>) => PermissionText
}

const quotesText = (quoted: Quote[]): string =>
  quoted.map(({ source, text }) => `${source}\n${text}`).join('\n\n')

const en: Texts = {
  no_sandbox: (p) => ({
    question: `Run commands with no sandbox on ${p.host}?`,
    detail:
      "If you allow it, agents' commands and checks can read and change all that you can, Echelon's own keys included. " +
      'It is safer to make the sandbox work. The runs then go on by themselves.',
    verbatim: p.advice,
  }),
  overage: (p) => ({
    question: `Pay for ${p.provider} beyond your plan?`,
    detail: `The plan's limit is reached, and further calls spend your usage credits at API prices. Unless you allow it, calls wait until ${time(p.until, 'en-GB')}. Your answer holds until then.`,
  }),
  share: (p) => ({
    question: `Push the work on ${p.project} to ${p.remote}?`,
    detail:
      'Another host can take this project over only from there. Your branch, with commits that you have not pushed, and each reviewed commit would go to refs/echelon/. ' +
      'No branch moves, but anyone who can read the remote can fetch them. Work goes on either way.',
  }),
  terminal_mail: (p) => ({
    question: `Send this mail from ${p.from} to ${p.to}?`,
    detail: `${p.to} runs outside the sandbox, with your rights, and may act on it.`,
    verbatim: p.text,
  }),
  pr_revision: (p) => ({
    question: `Revise change ${p.run} for this feedback on ${p.url}?`,
    detail:
      'If you allow it, a worker revises the change, and the revision is pushed once it is proved. Otherwise this feedback is not proposed again. Others wrote the text below.',
    verbatim: quotesText(p.quoted),
  }),
  pr_closed: (p) => ({
    question: `${p.url} was closed without a merge. Discard change ${p.run}?`,
    detail:
      'If you allow it, the change is discarded, and its commit stays recoverable. Otherwise it stays pending.',
  }),
}

const ko: Texts = {
  no_sandbox: (p) => ({
    question: `${p.host}에서 샌드박스 없이 명령을 실행할까요?`,
    detail:
      '허용하면 에이전트의 명령과 검사가 Echelon의 키를 포함해 회장님이 접근할 수 있는 모든 것을 읽고 바꿀 수 있습니다. ' +
      '샌드박스가 작동하게 하는 편이 안전합니다. 그러면 실행은 저절로 이어집니다.',
    verbatim: p.advice,
  }),
  overage: (p) => ({
    question: `${p.provider} 요금제 한도를 넘겨 결제할까요?`,
    detail: `요금제 한도에 도달해 이후 호출은 API 가격으로 사용 크레딧을 씁니다. 허용하지 않으면 ${time(p.until, 'ko-KR')}까지 기다립니다. 이 결정은 그때까지 유효합니다.`,
  }),
  share: (p) => ({
    question: `${p.project}의 작업을 ${p.remote}에 푸시할까요?`,
    detail:
      '다른 호스트는 그곳을 통해서만 이 프로젝트를 넘겨받을 수 있습니다. 아직 푸시하지 않은 커밋을 포함한 회장님의 브랜치와 검토를 마친 커밋이 refs/echelon/ 아래로 올라갑니다. ' +
      '브랜치는 움직이지 않지만, 원격 저장소를 읽을 수 있는 사람은 누구나 가져갈 수 있습니다. 어느 쪽이든 작업은 계속됩니다.',
  }),
  terminal_mail: (p) => ({
    question: `${p.from}의 메일을 ${p.to}에 보낼까요?`,
    detail: `${p.to} 세션은 샌드박스 밖에서 회장님의 권한으로 실행되며, 이 메일에 따라 행동할 수 있습니다.`,
    verbatim: p.text,
  }),
  pr_revision: (p) => ({
    question: `${p.url}의 피드백에 맞게 변경 ${p.run}을(를) 수정할까요?`,
    detail:
      '허용하면 작업자가 변경을 수정하고, 증명을 마친 리비전을 푸시합니다. 허용하지 않으면 이 피드백은 다시 제안하지 않습니다. 아래 글은 다른 사람이 쓴 것입니다.',
    verbatim: quotesText(p.quoted),
  }),
  pr_closed: (p) => ({
    question: `${p.url} 풀 리퀘스트가 병합 없이 닫혔습니다. 변경 ${p.run}을(를) 폐기할까요?`,
    detail: '허용하면 변경을 폐기하며, 커밋은 복구할 수 있게 남습니다. 허용하지 않으면 대기 상태로 둡니다.',
  }),
}

export function permissionText(language: Language, permission: Permission): PermissionText {
  const write = { en, ko }[language][permission.topic] as (facts: Permission) => PermissionText
  return write(permission)
}
