// What the chairman is told when a change is accepted, discarded or undone, or that is refused.
import type { ChangeRow } from '../projects/change.ts'
import type { Project } from '../projects/project.ts'
import type { Language, Said } from '../runs/run.ts'
import { shellWords } from './shell-words.ts'

const MOST_FILES = 10

const files = (names: string[]): string =>
  `${names.slice(0, MOST_FILES).join(', ')}${names.length > MOST_FILES ? ', …' : ''}`
const runs = (ids: number[]): string => `${ids.length > 1 ? 'runs' : 'run'} ${ids.join(', ')}`
const restoreCommand = ({ run_id, commit, onto, head }: ChangeRow): string =>
  `git branch restored-${run_id} ${(commit === onto ? head : commit).slice(0, 12)}`

export function mergeCommand({ path }: Pick<Project, 'path'>, branch: string): string {
  return shellWords(['git', '-C', path, 'merge', branch])
}

const en = {
  accepted: (ids: number[], branch: string, commit: string) =>
    `Accepted ${runs(ids)}. ${branch} is at ${commit.slice(0, 7)}.`,
  acceptedAlready: (ids: number[], branch: string) => `${branch} already has ${runs(ids)}.`,
  discarded: (change: ChangeRow) =>
    `Discarded run ${change.run_id}. To get its commit back: ${restoreCommand(change)}`,
  wasNeededBy: (ids: number[]) =>
    `It was needed by ${runs(ids)}, which may no longer apply or pass. See: echelon changes`,
  undone: (ids: number[], branch: string, commit: string) =>
    `Undid ${runs(ids)}. ${branch} is at ${commit.slice(0, 7)}.`,
  undoneAlready: (ids: number[], branch: string) => `${branch} no longer has ${runs(ids)}.`,

  noChange: (run: number) =>
    `Run ${run} has delivered no change. "echelon changes" lists those that are pending.`,
  twoProjects: "These changes belong to different projects. Name one project's changes at a time.",
  away: (project: string, host: string) =>
    `${project} is away on the host ${host}. Try again once it has returned to its own.`,
  revised: ({ run_id, revision }: ChangeRow, shown: number) =>
    `Run ${run_id}'s change is at revision ${revision}, not ${shown}. Look at it again: echelon diff ${run_id}`,
  needs: (needs: number[], all: number[]) =>
    `This needs the pending work of ${runs(needs)}. To take that along: echelon accept ${all.join(' ')}`,
  reworkAlone: (run: number) =>
    `Run ${run}'s change is reworked in its own project. Send payload.revises with no other project, route or staffing.`,
  beingRevised: (change: number, run: number) =>
    `Run ${run} is revising change ${change} already. To add to it: echelon reply ${run} TEXT`,
  isPending: (run: number) => `Run ${run}'s change has not been accepted. To drop it: echelon discard ${run}`,
  isAccepted: (run: number) => `Run ${run}'s change is accepted. To take it out: echelon undo ${run}`,
  isDiscarded: (change: ChangeRow) =>
    `Run ${change.run_id}'s change was discarded. To get its commit back: ${restoreCommand(change)}`,
  isUndone: (run: number) => `Run ${run}'s change was undone. To have it again, revert the undo in git.`,
  wasRemoved: (change: ChangeRow, branch: string) =>
    `Run ${change.run_id}'s change was accepted, and has since been taken off ${branch}. To get its commit back: ${restoreCommand(change)}`,
  conflicts: (run: number, names: string[]) =>
    `Run ${run}'s change no longer applies: it conflicts in ${files(names)}. To have it reworked: echelon rework ${run}`,
  cannotRevert: (run: number, names: string[]) =>
    `Later work has edited ${files(names)}, so run ${run}'s change cannot be taken out by itself. Undo that work first, or give an order to remove it.`,
  failsWith: (ids: number[], branch: string, outputs: string) =>
    `With ${runs(ids)} on ${branch}, a check fails, so nothing was accepted. To have it reworked: echelon rework ${ids.at(-1)}\n\n${outputs}`,
  failsWithout: (ids: number[], branch: string, outputs: string) =>
    `Without ${runs(ids)} on ${branch}, a check fails, so nothing was undone. Undo what builds on it too, or give an order to remove it.\n\n${outputs}`,
  halted: 'Checks must run first, and SCRAM holds them. Lift it, then try again.',
  keepsMoving: (branch: string) => `${branch} moved each time that the checks had passed. Try again.`,
  holdsRemovedChange: (run: number) =>
    `The command was not run, because its commit holds run ${run}'s change, which you have since removed. Order it again.`,
  holdsRemovedCommit: (branch: string, commit: string) =>
    `The command was not run, because it stands on ${commit.slice(0, 7)}, which you have since taken off ${branch}. Order it again.`,

  branchDeleted: (change: ChangeRow) =>
    `You removed run ${change.run_id}'s work from Echelon's branches, so its change is discarded. To get its commit back: ${restoreCommand(change)}`,
  branchEdited: ({ branch, revision }: ChangeRow) =>
    `Your commits on ${branch} are now part of its change, as revision ${revision}.`,
  setAside: (integration: string, branch: string) =>
    `${integration} holds pending changes alone, so the other commits that were on it are now on ${branch}.`,
}

type Answers = typeof en

const ko: Answers = {
  accepted: (ids, branch, commit) =>
    `실행 ${ids.join(', ')}의 변경을 수락했습니다. ${branch}: ${commit.slice(0, 7)}`,
  acceptedAlready: (ids, branch) => `실행 ${ids.join(', ')}의 변경은 이미 ${branch}에 있습니다.`,
  discarded: (change) =>
    `실행 ${change.run_id}의 변경을 폐기했습니다. 커밋을 되찾으려면: ${restoreCommand(change)}`,
  wasNeededBy: (ids) =>
    `실행 ${ids.join(', ')}의 변경에 필요했으므로, 이제 적용되지 않거나 검사에 실패할 수 있습니다. 확인: echelon changes`,
  undone: (ids, branch, commit) =>
    `실행 ${ids.join(', ')}의 변경을 되돌렸습니다. ${branch}: ${commit.slice(0, 7)}`,
  undoneAlready: (ids, branch) => `실행 ${ids.join(', ')}의 변경은 이미 ${branch}에 없습니다.`,

  noChange: (run) => `실행 ${run}에서 전달된 변경이 없습니다. 대기 중인 변경 보기: echelon changes`,
  twoProjects: '서로 다른 프로젝트의 변경입니다. 한 번에 한 프로젝트의 변경만 지정해 주세요.',
  away: (project, host) =>
    `${project}은(는) 지금 호스트 ${host}에 있습니다. 원래 호스트로 돌아온 뒤 다시 시도해 주세요.`,
  revised: ({ run_id, revision }, shown) =>
    `실행 ${run_id}의 변경은 리비전 ${shown}이(가) 아니라 ${revision}입니다. 다시 확인해 주세요: echelon diff ${run_id}`,
  needs: (needs, all) =>
    `대기 중인 실행 ${needs.join(', ')}의 변경이 필요합니다. 함께 수락하려면: echelon accept ${all.join(' ')}`,
  reworkAlone: (run) =>
    `실행 ${run}의 변경은 그 프로젝트에서만 재작업합니다. payload.revises는 다른 project, route, staffing 없이 보내 주세요.`,
  beingRevised: (change, run) =>
    `실행 ${run}에서 이미 변경 ${change}을(를) 수정하고 있습니다. 덧붙이려면: echelon reply ${run} TEXT`,
  isPending: (run) => `실행 ${run}의 변경은 아직 수락되지 않았습니다. 폐기하려면: echelon discard ${run}`,
  isAccepted: (run) => `실행 ${run}의 변경은 이미 수락되었습니다. 되돌리려면: echelon undo ${run}`,
  isDiscarded: (change) =>
    `실행 ${change.run_id}의 변경은 폐기되었습니다. 커밋을 되찾으려면: ${restoreCommand(change)}`,
  isUndone: (run) =>
    `실행 ${run}의 변경은 되돌려졌습니다. 다시 넣으려면 git에서 그 되돌림을 revert해 주세요.`,
  wasRemoved: (change, branch) =>
    `실행 ${change.run_id}의 변경은 수락된 뒤 ${branch}에서 제거되었습니다. 커밋을 되찾으려면: ${restoreCommand(change)}`,
  conflicts: (run, names) =>
    `실행 ${run}의 변경이 더는 적용되지 않습니다. 충돌: ${files(names)}. 다시 작업하게 하려면: echelon rework ${run}`,
  cannotRevert: (run, names) =>
    `이후 작업이 ${files(names)}을(를) 고쳐, 실행 ${run}의 변경만 되돌릴 수 없습니다. 그 작업을 먼저 되돌리거나, 제거하라고 지시해 주세요.`,
  failsWith: (ids, branch, outputs) =>
    `${branch}에 실행 ${ids.join(', ')}의 변경을 넣으면 검사가 실패해 수락하지 않았습니다. 다시 작업하게 하려면: echelon rework ${ids.at(-1)}\n\n${outputs}`,
  failsWithout: (ids, branch, outputs) =>
    `${branch}에서 실행 ${ids.join(', ')}의 변경을 빼면 검사가 실패해 되돌리지 않았습니다. 그 위에 쌓인 변경도 함께 되돌리거나, 제거하라고 지시해 주세요.\n\n${outputs}`,
  halted: '먼저 검사를 실행해야 하지만 SCRAM 중입니다. 해제한 뒤 다시 시도해 주세요.',
  keepsMoving: (branch) => `검사가 끝날 때마다 ${branch}이(가) 바뀌어 있었습니다. 다시 시도해 주세요.`,
  holdsRemovedChange: (run) =>
    `그사이 제거하신 실행 ${run}의 변경이 커밋에 들어 있어 명령을 실행하지 않았습니다. 다시 지시해 주세요.`,
  holdsRemovedCommit: (branch, commit) =>
    `그사이 ${branch}에서 제거하신 ${commit.slice(0, 7)} 위의 커밋이어서 명령을 실행하지 않았습니다. 다시 지시해 주세요.`,

  branchDeleted: (change) =>
    `Echelon 브랜치에서 실행 ${change.run_id}의 작업을 지우셔서 변경을 폐기했습니다. 커밋을 되찾으려면: ${restoreCommand(change)}`,
  branchEdited: ({ branch, revision }) =>
    `${branch}에 하신 커밋을 리비전 ${revision}(으)로 변경에 포함했습니다.`,
  setAside: (integration, branch) =>
    `${integration}에는 대기 중인 변경만 담기므로, 그곳에 있던 다른 커밋을 ${branch}(으)로 옮겼습니다.`,
}

export type Answer = (say: Answers) => string

export function answerInBoth(answer: Answer): Said {
  return { en: answer(en), ko: answer(ko) } satisfies Record<Language, string>
}
