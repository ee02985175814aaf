import type { Leaving } from '../projects/pull-request.ts'
import type { Language, Said } from '../runs/run.ts'
import { counted } from './numbers.ts'

const en = {
  push: ({ branch, remote }: Leaving) => `Pushes ${branch} to ${remote}.`,
  opens: (repository: string, base: string) => `Opens a pull request into ${base} of ${repository}.`,
  of: { change: '', needed: 'of a change that it needs', yours: 'yours, not pushed yet' },
  more: (count: number) => `And ${count} more of yours.`,
  mustAgree: (run: number) =>
    `Nothing was sent, because more than change ${run} would leave, or it would go to a repository that you did not name. Look at it, and agree with: echelon pr ${run} --yes`,
  movedSince: 'Nothing was sent, because this is no longer what you agreed to. Look at it again.',
  opened: (url: string) => `The pull request is open: ${url}`,
  updated: (url: string) => `The new revision is pushed to ${url}`,
  upToDate: (where: string) => `${where} has this revision already.`,
  pushedOnly: (branch: string, remote: string) =>
    `Pushed ${branch} to ${remote}. That is not GitHub or Gitea, so no pull request was opened.`,
  withOthers: 'It was merged with commits that others pushed there, and the checks ran on the two together.',
  rounds: (count: number) =>
    `Up to ${counted(count, 'revision')} will be made and pushed without asking you.`,
  usesRound: (url: string, left: number) =>
    `${url} is being revised, as you allowed (rounds left: ${left}), for:`,
  whoMayWrite: (issue: number, login: string) =>
    `The forge does not tell this token whether ${login}, who labelled issue #${issue}, may write. Use a token of the repository's admin, or order it yourself.`,
  noRemote: (folder: string) =>
    `${folder} has no remote. Add one with "git remote add origin URL", then try again.`,
  noSuchRemote: (name: string) => `The repository has no remote "${name}". "git remote" lists them.`,
  noToken: (host: string) =>
    `Nothing was sent, because there is no token for ${host}. For GitHub, sign in with "gh auth login". Or set ECHELON_FORGE_TOKENS=${host}=TOKEN, and start Echelon again.`,
  branchTaken: (branch: string, remote: string) =>
    `${remote} has another branch named ${branch}, and Echelon overwrites nobody's commits. Delete or rename it there, then try again.`,
  conflicts: (files: string, branch: string) =>
    `The revision was not pushed, because it conflicts with commits that others pushed to the pull request: ${files}. Merge your local ${branch} into the remote one by hand, and push that.`,
  fails: (run: number) =>
    `Nothing was pushed, because these checks fail on change ${run} as it stands now. Have it mended: echelon rework ${run}`,
  failsWithOthers: (run: number, branch: string) =>
    `The revision was not pushed, because these checks fail once it is merged with commits that others pushed there. Cherry-pick those onto your local ${branch}, and have the two mended together: echelon rework ${run}`,
  halted: 'Nothing goes outward under SCRAM. Lift it, then try again.',
  merged: (run: number, url: string, branch: string) =>
    `${url} was merged, so change ${run} is accepted. Pull it into ${branch}, since new orders start from there.`,
  pullFirst: 'Until then, the changes that need it may not apply. They need no rework.',
  mergedEarlier: (run: number, url: string) =>
    `${url} was merged without the latest revision of change ${run}, which stays pending.`,
  notPushed: (run: number, change: number) =>
    `Run ${run} did not end done, so nothing was pushed. To push change ${change} as it is: echelon pr ${change}`,
  unfollowed: (what: string, why: string) => `${what} cannot be followed, and is tried again: ${why}`,
  reviseOrder: (number: number) =>
    `Revise this change for the feedback on its PR ${number}, which is quoted. Mend each failure and each comment that is right, and say why you leave any other.`,
  issueOrder: (number: number) => `Resolve issue #${number}.`,
}
export type PrWords = typeof en

const ko: PrWords = {
  push: ({ branch, remote }) => `${branch} 브랜치를 ${remote}에 푸시합니다.`,
  opens: (repository, base) => `${repository}의 ${base} 브랜치로 풀 리퀘스트를 엽니다.`,
  of: { change: '', needed: '이 변경에 필요한 변경의 커밋', yours: '아직 푸시하지 않은 회장님의 커밋' },
  more: (count) => `그 밖에 회장님의 커밋 ${count}개.`,
  mustAgree: (run) =>
    `변경 ${run} 외의 커밋이 함께 나가거나 지정하지 않은 저장소로 가게 되어 아무것도 보내지 않았습니다. 확인하신 뒤 동의해 주세요: echelon pr ${run} --yes`,
  movedSince: '동의하신 내용과 달라져 아무것도 보내지 않았습니다. 다시 확인해 주세요.',
  opened: (url) => `풀 리퀘스트를 열었습니다: ${url}`,
  updated: (url) => `새 리비전을 푸시했습니다: ${url}`,
  upToDate: (where) => `이 리비전은 이미 올라가 있습니다: ${where}`,
  pushedOnly: (branch, remote) =>
    `${branch} 브랜치를 ${remote}에 푸시했습니다. GitHub나 Gitea가 아니어서 풀 리퀘스트는 열지 않았습니다.`,
  withOthers: '다른 사람이 푸시한 커밋과 병합했으며, 둘을 합친 상태로 검사를 실행했습니다.',
  rounds: (count) => `최대 ${count}번까지 묻지 않고 수정해 푸시합니다.`,
  usesRound: (url, left) => `허용하신 대로 ${url} 풀 리퀘스트를 수정합니다(남은 횟수: ${left}). 이유:`,
  whoMayWrite: (issue, login) =>
    `이슈 #${issue}에 라벨을 붙인 ${login}에게 쓰기 권한이 있는지 이 토큰으로는 알 수 없습니다. 저장소 관리자의 토큰을 쓰시거나 직접 지시해 주세요.`,
  noRemote: (folder) =>
    `${folder}에 원격 저장소가 없습니다. "git remote add origin URL"로 추가한 뒤 다시 시도해 주세요.`,
  noSuchRemote: (name) => `"${name}" 원격 저장소가 없습니다. "git remote"로 목록을 볼 수 있습니다.`,
  noToken: (host) =>
    `${host}의 토큰이 없어 아무것도 보내지 않았습니다. GitHub라면 "gh auth login"으로 로그인해 주세요. 또는 ECHELON_FORGE_TOKENS=${host}=TOKEN을 설정하고 Echelon을 다시 시작해 주세요.`,
  branchTaken: (branch, remote) =>
    `${remote}에 이름이 같은 다른 ${branch} 브랜치가 있으며, Echelon은 남의 커밋을 덮어쓰지 않습니다. 그 브랜치를 지우거나 이름을 바꾼 뒤 다시 시도해 주세요.`,
  conflicts: (files, branch) =>
    `다른 사람이 풀 리퀘스트에 푸시한 커밋과 충돌해 리비전을 푸시하지 않았습니다: ${files}. 로컬 ${branch} 브랜치를 원격 브랜치에 직접 병합한 뒤 푸시해 주세요.`,
  fails: (run) =>
    `지금의 변경 ${run}에서 아래 검사가 실패해 아무것도 푸시하지 않았습니다. 고치려면: echelon rework ${run}`,
  failsWithOthers: (run, branch) =>
    `다른 사람이 푸시한 커밋과 병합하면 아래 검사가 실패해 리비전을 푸시하지 않았습니다. 그 커밋을 로컬 ${branch} 브랜치에 cherry-pick한 뒤 함께 고치게 해 주세요: echelon rework ${run}`,
  halted: 'SCRAM 중에는 아무것도 내보내지 않습니다. 해제한 뒤 다시 시도해 주세요.',
  merged: (run, url, branch) =>
    `${url} 병합으로 변경 ${run}을(를) 수락했습니다. 새 지시는 ${branch} 브랜치에서 시작하므로 pull해 주세요.`,
  pullFirst: '그때까지는 이 변경이 필요한 다른 변경이 적용되지 않을 수 있지만, 재작업할 필요는 없습니다.',
  mergedEarlier: (run, url) =>
    `${url} 병합에는 변경 ${run}의 최신 리비전이 빠져 있어, 이 변경은 대기 상태로 남습니다.`,
  notPushed: (run, change) =>
    `실행 ${run}이(가) 완료로 끝나지 않아 푸시하지 않았습니다. 변경 ${change}을(를) 그대로 푸시하려면: echelon pr ${change}`,
  unfollowed: (what, why) => `${what} 상태를 확인하지 못해 다시 시도합니다: ${why}`,
  reviseOrder: (number) =>
    `인용된 PR ${number}의 피드백에 맞게 이 변경을 수정해 주세요. 실패한 것과 타당한 의견은 모두 고치고, 반영하지 않은 것은 이유를 알려 주세요.`,
  issueOrder: (number) => `이슈 #${number}을(를) 해결해 주세요.`,
}

export const PR_WORDS: Record<Language, PrWords> = { en, ko }

export type PrWording = (say: PrWords) => string

export const prInBoth = (wording: PrWording): Said => ({ en: wording(en), ko: wording(ko) })

export function leavingText(say: PrWords, leaving: Leaving): string {
  const { opens, commits, more } = leaving
  return [
    say.push(leaving),
    ...(opens ? [say.opens(opens.repository, opens.base)] : []),
    ...commits.map(
      ({ id, subject, of }) => `  ${id.slice(0, 7)} ${subject}${say.of[of] && ` (${say.of[of]})`}`,
    ),
    ...(more > 0 ? [say.more(more)] : []),
  ].join('\n')
}
