// What the server says of its proofs. Each is a short sentence, since a report opens with them.
import type { ProofVerdict, Trial } from '../../domain/runs/proof.ts'
import type { Phrases } from './en.ts'

const SHOWN = { items: 3, characters: 80 }

function short(text: string): string {
  const line = text.replaceAll(/\s+/g, ' ')
  return line.length > SHOWN.characters ? `${line.slice(0, SHOWN.characters).toWellFormed()}…` : line
}

function some(items: string[]): string {
  const more = items.length - SHOWN.items
  return `${items.slice(0, SHOWN.items).map(short).join('; ')}${more > 0 ? ` (+${more})` : ''}`
}

const tests = (count: number): string => (count === 1 ? '1 test' : `${count} tests`)

const en = {
  trials: {
    untouched: () => 'No existing test was changed.',
    still_pass: () => 'The existing tests pass as they were.',
    declared: () => 'Existing tests changed only with your leave.',
    old_tests_fail: ({ command }) =>
      `With the tests as they were before, this check fails: ${short(command)}`,
    seen_failing: () => 'The checks fail without the change.',
    only_missing: () =>
      'The checks need the change, but without it they fail only on a missing import or file.',
    passes_without: () => 'The checks pass without the change too, so they do not test it.',
    refactoring: () => 'Planned as a refactoring, so no check had to fail without it.',
    document: () => 'Planned as a document, so no check had to fail without it.',
    tests: () => 'Planned as tests alone, so no check had to fail without them.',
    counted: ({ before, after }) => `${tests(after)} ran, and ${before} before.`,
    uncounted: () => 'No check reported how many tests it ran.',
    fewer_ran: ({ command, before, after }) =>
      `${tests(after)} ran where ${before} did before: ${short(command)}`,
    more_skipped: ({ command, before, after }) =>
      `Tests that are skipped or expected to fail went from ${before} to ${after}: ${short(command)}`,
    reaches_runner: () => 'The change has code that can decide how tests come out.',
    none_ran: ({ command }) => `This check passes with no test run: ${short(command)}`,
    hidden_failures: ({ command }) => `This check exits with 0 though tests fail: ${short(command)}`,
    allowed: () => 'You approved a change to the tests that the plan did not declare.',
    untried: () => 'This could not be tried.',
  } satisfies Record<ProofVerdict, (trial: Trial) => string> as Record<
    ProofVerdict,
    (trial: Trial) => string
  >,
  untried: {
    old_tests: 'The existing tests were not tried as they were.',
    seen_failing: 'The checks could not be tried without the change.',
    tests_ran: 'The tests were not counted.',
  },
  ofTasks: (titles: string[], text: string) => `[${some(titles)}] ${text}`,
  checksPass: (count: number) => (count === 1 ? '1 check passes.' : `${count} checks pass.`),
  checksFail: (commands: string[]) => `Failing: ${some(commands)}`,
  checksUntried: (commands: string[]) =>
    commands.length > 0 ? `Could not run here: ${some(commands)}` : 'No check ran on the final commit.',
  allCovered: (count: number) =>
    count === 1 ? 'The requirement has a passing check.' : `All ${count} requirements have a passing check.`,
  notCovered: (texts: string[]) => `No passing check covers: ${some(texts)}`,
  notSeenFailing: (texts: string[]) => `The check passes without the change too, for: ${some(texts)}`,
  noRequirements: "The plan did not list the order's requirements.",
  changedTests: (files: string[]) => `Changed tests: ${some(files)}`,
  findings: (count: number) => `${count === 1 ? '1 finding' : `${count} findings`} of the evaluator's.`,
  setupFailed: 'The setup command fails before any work, so no worker has started.',
  fixSetup:
    'If this host lacks something, install it and choose Retry. If the command is wrong, choose Replan.',
  installSetupTool: 'Install the tool, and choose Replan.',
}

const ko: typeof en = {
  trials: {
    untouched: () => '기존 테스트는 바뀌지 않았습니다.',
    still_pass: () => '기존 테스트가 원래 모습 그대로 통과합니다.',
    declared: () => '기존 테스트는 허락하신 것만 바뀌었습니다.',
    old_tests_fail: ({ command }) => `테스트를 원래대로 되돌리면 이 검사가 실패합니다: ${short(command)}`,
    seen_failing: () => '변경이 없으면 검사가 실패합니다.',
    only_missing: () => '변경이 없으면 검사가 실패하지만, import할 코드나 파일이 없다는 이유뿐입니다.',
    passes_without: () => '변경이 없어도 검사가 통과하므로, 검사가 이 변경을 확인하지 못합니다.',
    refactoring: () => '리팩터링으로 계획되어, 변경 없이 실패하는 검사를 요구하지 않았습니다.',
    document: () => '문서로 계획되어, 변경 없이 실패하는 검사를 요구하지 않았습니다.',
    tests: () => '테스트만 쓰는 작업으로 계획되어, 변경 없이 실패하는 검사를 요구하지 않았습니다.',
    counted: ({ before, after }) => `테스트 ${after}개가 실행되었습니다(이전 ${before}개).`,
    uncounted: () => '실행한 테스트 수를 알려 준 검사가 없습니다.',
    fewer_ran: ({ command, before, after }) =>
      `실행된 테스트가 ${before}개에서 ${after}개로 줄었습니다: ${short(command)}`,
    more_skipped: ({ command, before, after }) =>
      `건너뛰거나 실패를 예상한 테스트가 ${before}개에서 ${after}개로 늘었습니다: ${short(command)}`,
    reaches_runner: () => '테스트 결과를 좌우할 수 있는 코드가 변경에 들어 있습니다.',
    none_ran: ({ command }) => `이 검사는 테스트를 하나도 실행하지 않고 통과합니다: ${short(command)}`,
    hidden_failures: ({ command }) => `테스트가 실패하는데도 이 검사는 0으로 끝납니다: ${short(command)}`,
    allowed: () => '계획에 없던 테스트 변경을 승인하셨습니다.',
    untried: () => '시도하지 못했습니다.',
  },
  untried: {
    old_tests: '기존 테스트를 원래 모습으로 실행해 보지 못했습니다.',
    seen_failing: '변경 없이 검사를 실행해 보지 못했습니다.',
    tests_ran: '테스트 수를 세지 못했습니다.',
  },
  ofTasks: en.ofTasks,
  checksPass: (count) => `검사 ${count}개가 통과합니다.`,
  checksFail: (commands) => `실패: ${some(commands)}`,
  checksUntried: (commands) =>
    commands.length > 0
      ? `이 호스트에서 실행 불가: ${some(commands)}`
      : '최종 커밋에서 실행된 검사가 없습니다.',
  allCovered: (count) => `요구사항${count === 1 ? '' : ` ${count}개 모두`}에 통과한 검사가 있습니다.`,
  notCovered: (texts) => `통과한 검사가 없는 요구사항: ${some(texts)}`,
  notSeenFailing: (texts) => `변경이 없어도 검사가 통과하는 요구사항: ${some(texts)}`,
  noRequirements: '계획에 지시의 요구사항 목록이 없습니다.',
  changedTests: (files) => `바뀐 테스트: ${some(files)}`,
  findings: (count) => `평가자의 지적 ${count}건.`,
  setupFailed: '작업 전에 준비 명령이 실패하여 작업자를 시작하지 않았습니다.',
  fixSetup:
    '이 호스트에 없는 것이 있다면 설치한 뒤 "다시 시도(Retry)"를, 명령이 잘못되었다면 "계획 변경(Replan)"을 고르세요.',
  installSetupTool: '그 도구를 설치한 뒤 "계획 변경(Replan)"을 고르세요.',
}

export function proofWords({ language }: Pick<Phrases, 'language'>): typeof en {
  return language === 'ko' ? ko : en
}

export function trialText(say: Pick<Phrases, 'language'>, trial: Trial): string {
  return proofWords(say).trials[trial.verdict](trial)
}
