// What the chairman is told about adding, changing and naming a project.
import { BilingualProblem } from '../problem.ts'
import type { Said } from '../runs/run.ts'
import { shellWords } from './shell-words.ts'

const addCommand = (path: string): string =>
  `echelon project add ${path.startsWith('~/') ? `~/${shellWords([path.slice(2)])}` : shellWords([path])}`

const en = {
  added: (name: string, place: string, branch: string) => `Added ${name}: ${place}, following ${branch}.`,
  changed: (name: string) => `Changed the settings of ${name}.`,
  noFolder: (place: string) => `There is no folder at ${place}. Give the path of a git repository.`,
  noRepository: (folder: string, init: string) =>
    `${folder} is not in a git repository. Run ${init} and make a first commit.`,
  noCommits: (root: string) =>
    `${root} has no commits, and Echelon sees only committed files. Make a first commit there.`,
  detached: (root: string, command: string) =>
    `${root} has a detached HEAD. Switch to the branch that work should follow: ${command}`,
  notWhole: (path: string) => `"${path}" is not a whole path. Start it with / or ~/.`,
  address: (url: string) =>
    `${url} is an address, and Echelon works in a checkout. Clone it on the machine where Echelon runs, and give that folder.`,
  placeTaken: (place: string, name: string) => `${place} is already the project "${name}".`,
  nameTaken: (name: string, place: string) =>
    `The name "${name}" belongs to ${place}. Choose another, on the command line with --name.`,
  badName: "A project's name has 1 to 100 characters, on one line.",
  badSettings: (faults: string) => `${faults}\nNothing was changed.`,
  nothingToSet:
    'The message names nothing to change. Give settings, path, branch, standing_tokens, notes, remote or issue_label.',
  otherHost: (name: string, host: string) =>
    `The repository of "${name}" is on the host ${host}. Run this command there.`,
  hostAway: (host: string) => `No host named ${host} is online. Start Echelon there, and try again.`,
  notAdded: (path: string) =>
    `${path} is not one of the company's projects. Add the repository under Projects, or with: ${addCommand(isLocal(path) ? path : 'PATH')}`,
  removed: (name: string) =>
    `The project "${name}" was removed after the order was given. Cancel this run, and order again.`,
  meant: (names: string) => `Is this for the project ${names}?`,
  howToAnswer: 'Answer with the name of the project to work in, or with "new" to start an empty one.',
}

const ko: typeof en = {
  added: (name, place, branch) => `${name} 프로젝트를 추가했습니다: ${place}, ${branch} 브랜치.`,
  changed: (name) => `${name} 프로젝트의 설정을 바꿨습니다.`,
  noFolder: (place) => `${place} 폴더가 없습니다. git 저장소의 경로를 입력해 주세요.`,
  noRepository: (folder, init) =>
    `${folder} 폴더는 git 저장소가 아닙니다. ${init} 명령을 실행하고 첫 커밋을 만들어 주세요.`,
  noCommits: (root) => `${root}에 커밋이 없습니다. Echelon은 커밋된 파일만 보므로 첫 커밋을 만들어 주세요.`,
  detached: (root, command) => `${root}의 HEAD가 분리되어 있습니다. 작업할 브랜치로 바꿔 주세요: ${command}`,
  notWhole: (path) => `"${path}": 전체 경로가 아닙니다. / 또는 ~/로 시작해 주세요.`,
  address: (url) =>
    `${url}: 주소로는 추가할 수 없습니다. Echelon이 실행 중인 컴퓨터에 클론한 뒤 그 폴더를 입력해 주세요.`,
  placeTaken: (place, name) => `${place} 폴더는 이미 "${name}" 프로젝트입니다.`,
  nameTaken: (name, place) => `"${name}" 이름은 ${place}에서 쓰고 있습니다. 다른 이름을 골라 주세요.`,
  badName: '프로젝트 이름은 한 줄로 1자에서 100자까지입니다.',
  badSettings: (faults) => `${faults}\n아무것도 바꾸지 않았습니다.`,
  nothingToSet:
    '바꿀 내용이 없습니다. settings, path, branch, standing_tokens, notes, remote, issue_label 중 하나를 넣어 주세요.',
  otherHost: (name, host) => `"${name}" 저장소는 ${host} 호스트에 있습니다. 그 호스트에서 실행해 주세요.`,
  hostAway: (host) => `${host} 호스트가 온라인이 아닙니다. 그곳에서 Echelon을 시작한 뒤 다시 시도해 주세요.`,
  notAdded: (path) =>
    `${path}: 등록된 프로젝트가 아닙니다. 프로젝트 화면이나 다음 명령으로 저장소를 추가해 주세요: ${addCommand(isLocal(path) ? path : 'PATH')}`,
  removed: (name) =>
    `지시하신 뒤에 "${name}" 프로젝트가 삭제되었습니다. 이 실행을 취소하고 다시 지시해 주세요.`,
  meant: (names) => `${names} 프로젝트에 대한 지시인가요?`,
  howToAnswer: '작업할 프로젝트의 이름을 답해 주세요. 빈 프로젝트를 새로 만들려면 "새로"라고 답해 주세요.',
}

const isLocal = (path: string): boolean => /^(~$|~?\/)/.test(path)

export type ProjectWording = (say: typeof en) => string

export function projectTexts(wording: ProjectWording): Said {
  return { en: wording(en), ko: wording(ko) }
}

export class ProjectProblem extends BilingualProblem {
  constructor(wording: ProjectWording) {
    super(projectTexts(wording))
  }
}
