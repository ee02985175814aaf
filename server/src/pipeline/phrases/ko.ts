import { figure } from '../../domain/text/numbers.ts'
import type { Phrases } from './en.ts'

export const ko: Phrases = {
  language: 'ko',
  accepted: '수락합니다.',
  confirmed: (agent) => `확인: ${agent} 담당입니다.`,
  rejectedTwice: (agent) => `${agent} 측에서 두 번 거부해 한 단계 위로 올립니다.`,

  planHeading: (title, project, sil, tokens) =>
    `계획: ${title}\n프로젝트 ${project}, SIL ${sil}, 예산 ${figure(tokens)} 토큰.`,
  checksHeading: '검사로 실행할 명령:',
  lacksTool: (tool) => `실행 불가: 이 호스트에 ${tool} 없음`,
  approvedAlready: {
    unchanged: '알겠습니다. 승인하신 계획은 그대로이며, 말씀을 반영해 계속 진행합니다.',
    inside: '승인하신 범위, 검사, 예산 안에서 계획을 다시 세웠습니다.',
    standing: '상시 승인 범위 안의 계획이어서 작업을 시작했습니다.',
    earlier: '이 변경에 대해 승인하신 범위, 검사, 예산 안이어서 작업을 시작했습니다.',
  },
  planKept: '변경은 버리고, 승인하신 계획대로 계속합니다.',
  heard: {
    action:
      '이 카드에서는 에이전트가 답하지 않습니다. 명령은 실행하지 않았고, 카드는 그대로 결정을 기다립니다. 다르게 실행하려면 실행 안 함을 고른 뒤 말씀을 후속 지시로 보내 주세요. 먼저 물어보실 것은 새 지시로 보내 주세요.',
    delivered:
      '이 카드에서는 에이전트가 답하지 않습니다. 명령은 실행하지 않았고, 카드는 그대로 결정을 기다립니다. 작업물은 이미 전달되었으므로, 먼저 고치려면 실행 안 함을 고른 뒤 말씀을 후속 지시로 보내 주세요. 먼저 물어보실 것은 새 지시로 보내 주세요.',
    budget:
      '말씀을 지시에 덧붙였으며, 예산은 그대로입니다. 카드는 그대로 결정을 기다리고, 거기서 예산을 늘리셔야 에이전트가 말씀을 반영합니다. 먼저 물어보실 것은 새 지시로 보내 주세요.',
    paused: '알겠습니다. 실행이 일시 정지 중이며, 재개하시면 말씀을 반영해 계속합니다.',
  },
  revision: {
    rework: (title) => `재작업: ${title}`.slice(0, 300).toWellFormed(),
    criteria: [
      '회장님이 이번에 요청한 내용이 반영되어 있다.',
      '회장님이 나중에 달리 말한 부분을 빼고, 이전에 지시한 내용이 모두 유지된다.',
    ],
    needsPlan: (why) => `이번 수정에는 별도의 계획이 필요합니다. ${why}`,
    dropped: (change) => `그 사이 변경 ${change}을(를) 빼셨으므로, 이 실행은 아무것도 전달하지 않습니다.`,
    delivered: (change, revision) => `변경 ${change}의 리비전 ${revision}입니다.`,
    unaltered: (change) => `이 실행은 변경 ${change}을(를) 바꾸지 않았습니다.`,
  },

  actionRequest: ({ by, command, reason, commit, reasons, tool }) =>
    `SIL 4: ${by} 요청입니다. ${commit ? `커밋 ${commit.slice(0, 10)}` : tool ? '도구 서버' : '빈 폴더'}에서 회장님의 자격 증명으로 다음 명령을 한 번 실행합니다.\n$ ${command}\n${reason}\n\n${reasons.ko}`,
  action: {
    drafted: (agent) => `메일에 답하며 작성한 초안입니다(${agent}).`,
    toolUse: ({ server, name }) => `${server}의 도구 ${name} 사용 건입니다.`,
    toolWanted: (agent, { server, name }, run) =>
      `${server}의 도구 ${name} 사용 요청입니다(${agent}${run === null ? '' : `, 실행 ${run}`}).`,
    succeeded: (command) => `승인대로 실행했습니다: ${command}`,
    failed: (command) => `외부 작업이 실패했습니다: ${command}`,
    unknown: (command) =>
      `실행 도중 끊겨 반영 여부를 알 수 없으며, 다시 실행하지 않았습니다. 직접 확인해 주세요: ${command}`,
    declined: (command) => `승인되지 않아 실행하지 않았습니다: ${command}`,
    cancelled: '회장님이 남은 외부 작업을 취소했습니다.',
  },
  strayFiles: (files) =>
    `문서 담당 작업자가 문서가 아니거나 작업 경로 밖에 있는 파일을 바꿨습니다: ${files.join(', ')}`,
  staffing: {
    hire: (name) => `${name} 채용을 마쳤습니다.`,
    edit: (name) => `${name} 수정을 마쳤습니다.`,
    retire: (name) => `${name} 퇴직 처리를 마쳤습니다.`,
    restore: (name) => `${name} 복원을 마쳤습니다.`,
    rejected: '회장님이 변경을 거부했습니다.',
    notApplied: (problem) => `직접 작성하신 내용은 적용되지 않았습니다. ${problem}`,
    retiredSince: (name) => `${name} 퇴직으로 수정안을 철회했습니다.`,
    takesOver: (from, to) => `인사 변동으로 담당이 바뀌었습니다: ${from} → ${to}`,
    imported: ({ made, refused }) =>
      `에이전트 ${made}명을 가져왔습니다.${refused > 0 ? ` ${refused}명은 거부되었습니다.` : ''}`,
    officerHired: (name, role) => `이번 지시를 위해 ${name} 임원을 채용했습니다: ${role}`,
    overCapacity: ({ staff, capacity }) =>
      `직원은 이제 ${staff}명이고, 이 호스트의 메모리로는 ${capacity}명이 동시에 일할 수 있습니다.`,
  },
  council: {
    convenes: (project) => `${project} 임원 회의`,
    adjourned: '임원 회의를 마쳤습니다.',
    cutShort: '임원 회의를 도중에 끝냈습니다.',
  },
  bugfix: {
    noRemedy:
      '네 가지 검증을 통과한 해결책이 없습니다. 바꿔도 되는 것을 메모로 알려 주시거나, 절차를 생략하라고 다시 지시해 주세요.',
  },
  failingAlready:
    '작업 전부터 실패하는 상시 검사입니다. 실행은 계속하지만, 이 검사가 실패하는 동안에는 완료로 끝나지 않습니다. 명령이 잘못되었다면 "echelon project set"으로 고쳐 주세요.',

  andon: {
    fixes: (subject) => `"${subject}" 막힘: 작업자가 고쳐 보았지만 여전히 통과하지 못합니다.`,
    rejections: (subject) => `"${subject}" 막힘: 에이전트가 맡기를 두 번 거절했습니다.`,
    errors: (subject) => `"${subject}" 막힘: 오류가 3번 연속 발생했습니다.`,
    timeouts: (subject) => `"${subject}" 막힘: 제한 시간을 2번 연속 넘겼습니다.`,
    problem: (subject) => `"${subject}" 막힘: 다음 문제를 해결해야 진행할 수 있습니다.`,
    task_budget: (subject) => `"${subject}" 멈춤: 이 작업이 토큰 예산의 150%를 썼습니다.`,
    run_budget: (subject) => `"${subject}" 멈춤: 실행 전체가 토큰 예산의 150%에 도달했습니다.`,
    held: (subject) => `"${subject}" 작업자가 보류된 파일을 커밋하려고 합니다.`,
    tests: (subject) => `"${subject}" 작업이 계획에 없던 방식으로 테스트를 바꿉니다.`,
  },
  judged: { retry: '다시 시도:', replan: '계획 변경:', escalate: '상부에 보고:' },
  spent: (tokens, budget) => `예산 ${figure(budget)} 토큰 중 ${figure(tokens)} 토큰을 썼습니다.`,
  emptyDiff: '작업자가 아무것도 바꾸지 않았습니다.',
  findingsHeading: '평가자의 지적 사항:',
  evaluatorRefused: '평가자가 작업을 통과시키지 않았습니다.',
  conflictIn: (files) => `병합 충돌이 남아 있습니다: ${files.join(', ')}`,
  projectKeepsMoving: '전달하려 할 때마다 프로젝트가 바뀌어 있었습니다.',

  waiting: {
    staffing: 'PM의 제안에 대한 결정을 기다립니다.',
    proposal: '임원 회의의 제안이 있습니다.',
    action: '외부 작업 승인을 기다립니다.',
    plan: '계획 승인을 기다립니다.',
    question: 'CEO의 질문에 대한 답을 기다립니다.',
  },
  pausedByChairman: '회장님이 일시 정지했습니다.',
  requestClosed: '이미 철회된 요청이어서 결정이 반영되지 않았습니다. 가장 최근 요청에 답해 주세요.',
  tooLateToCancel: '이미 결과가 확정된 실행이어서 취소할 수 없습니다.',

  status: { done: '완료.', unverified: '미검증.', failed: '실패.', cancelled: '취소됨.' },
  answered: '답변했습니다. 바뀐 파일은 없고, 답변은 검증하지 않았습니다.',
  onlyAnswered: '바뀐 파일은 없습니다. 변경을 요청하신 지시로 보이지만 답변만 드렸습니다.',
  proved: (count) =>
    count > 0
      ? `평가자가 모든 작업을 통과시켰고, 최종 커밋에서 검사 ${count}개가 통과했습니다.`
      : '평가자가 모든 작업을 통과시켰습니다. 실행할 검사는 없었습니다.',
  noTasks: (count) =>
    `이 실행은 파일을 바꾸지 않습니다.${count > 0 ? ` 해당 커밋에서 검사 ${count}개가 통과했습니다.` : ''}`,
  couldNotRun: (count, tools) =>
    `이 호스트에 없는 도구(${tools.join(', ')}) 때문에 ${count > 0 ? `검사 ${count}개를` : '준비 명령을'} 실행하지 못했습니다.`,
  stillFailing: (commands) => `이번 실행 전부터 실패했고 지금도 실패하는 검사: ${commands.join('; ')}`,
  nothingChanged: '작업을 모두 합쳐 보니 바뀐 것이 없습니다.',
  planRejected: (note) => `회장님이 계획을 거부했습니다.${note ? ` ${note}` : ''}`,
  cancelledByChairman: '회장님이 실행을 취소했습니다.',
  gaveUp: (andon) => `회장님이 실행을 종료했습니다. ${andon}`,
  pendingChange: (run, needs) =>
    `${needs.length > 0 ? `이 변경에 필요한 대기 중 작업도 브랜치에 들어 있습니다: ${needs.map((need) => `실행 ${need}`).join(', ')}.\n` : ''}수락하려면: echelon accept ${[...needs, run].join(' ')}`,
  acceptedAtOnce: (run) => `프로젝트 폴더에 반영했습니다. 되돌리려면: echelon undo ${run}`,
  leftPending: (why) => `변경을 전달했으며, 회장님의 수락을 기다립니다.\n${why}`,
  mergeWith: (command) => `병합 명령: ${command}`,
  keptOnEach: '지금까지의 작업은 다음 브랜치에 있습니다.',
  keptOn: (branch) => `지금까지의 작업은 ${branch} 브랜치에 있습니다.`,
}
