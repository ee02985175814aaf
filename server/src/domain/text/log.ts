// The words for logs, on the page and in a terminal.
import type { LogRow, ToolAction } from '../runs/log.ts'
import type { Language } from '../runs/run.ts'
import { counted, figure } from './numbers.ts'

interface LogWords {
  kind: Record<LogRow['kind'], string>
  /** What a command was run on, by its step. */
  tree: Record<string, string>
  outcome: Record<NonNullable<LogRow['outcome']> | 'running' | 'done', string>
  ending: Record<string, string>
  exit: (code: string) => string
  action: Record<ToolAction, string>
  skipped: (lines: number) => string
}

export const LOG_WORDS: Record<Language, LogWords> = {
  en: {
    kind: { call: 'Call', setup: 'Setup', check: 'Check', run: 'Run command', action: 'Outward action' },
    tree: {
      check_baseline: 'before any work',
      'old-tests': 'proof, with the old tests',
      'no-change': 'proof, without the change',
      check_merge: 'after the merge',
      check_final: 'final commit',
      launch_final: 'final commit',
      check_place: 'the change on its own',
      launch_place: 'the change on its own',
      accept: 'on your branch',
      push: 'before a push',
      preview: 'for you to try',
      ahead: 'while you read the plan',
    },
    outcome: { running: 'Running', done: 'Done', passed: 'Passed', failed: 'Failed', stopped: 'Stopped' },
    ending: {
      timeout: 'timed out',
      flood: 'printed too much',
      signal: 'ended by a signal',
      unstarted: 'could not start',
      budget: 'at its budget',
      rewrote: 'rewrote files',
    },
    exit: (code) => `exit code ${code}`,
    action: { read: 'Read', search: 'Search', edit: 'Edit', run: 'Run', tool: 'Tool' },
    skipped: (lines) => `${counted(lines, 'line')} left out`,
  },
  ko: {
    kind: { call: '호출', setup: '준비', check: '검사', run: '실행 명령', action: '외부 작업' },
    tree: {
      check_baseline: '작업 전',
      'old-tests': '증명: 기존 테스트로',
      'no-change': '증명: 변경 없이',
      check_merge: '병합 후',
      check_final: '최종 커밋',
      launch_final: '최종 커밋',
      check_place: '변경 단독',
      launch_place: '변경 단독',
      accept: '회장님 브랜치에서',
      push: '푸시하기 전',
      preview: '직접 써 보기',
      ahead: '계획을 읽는 동안',
    },
    outcome: { running: '실행 중', done: '완료', passed: '통과', failed: '실패', stopped: '중단됨' },
    ending: {
      timeout: '시간 초과',
      flood: '출력 과다',
      signal: '시그널로 종료',
      unstarted: '시작하지 못함',
      budget: '예산 도달',
      rewrote: '파일을 고쳐 씀',
    },
    exit: (code) => `종료 코드 ${code}`,
    action: { read: '읽기', search: '검색', edit: '수정', run: '실행', tool: '도구' },
    skipped: (lines) => `${figure(lines)}줄 생략`,
  },
}

/** Such as "Check (final commit)". */
export function logTitle(language: Language, { kind, step }: LogRow): string {
  const words = LOG_WORDS[language]
  const tree = words.tree[step]
  return tree ? `${words.kind[kind]} (${tree})` : words.kind[kind]
}

/** Only a check passes. Anything else that went well is done. */
export function logOutcome(language: Language, { kind, outcome }: LogRow): string {
  return LOG_WORDS[language].outcome[
    outcome === 'passed' && kind !== 'check' ? 'done' : (outcome ?? 'running')
  ]
}

/** How it came to end, where the outcome does not say it all. */
export function logEnding(language: Language, { outcome, ending }: LogRow): string | null {
  if (outcome === 'passed' || ending === null) return null
  const words = LOG_WORDS[language]
  return /^\d+$/.test(ending) ? words.exit(ending) : (words.ending[ending] ?? null)
}
