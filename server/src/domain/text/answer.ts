import type { Citation, Sources } from '../runs/answer.ts'
import type { Language } from '../runs/run.ts'

const en = {
  /** The order that has an answer carried out. */
  implement: 'Make the change that this answer describes.',
  /** Under every answer, since its text may claim otherwise. */
  unchanged: 'This is only an answer. No file was changed.',
  whichProject: (names: string) => `Which project is this about? There are: ${names}.`,
  noProject:
    'There is no project to look in yet. Add your repository under Projects, or with "echelon project add PATH", and then answer here.',
  readAt: (commit: string, pending: string) =>
    `Read at ${commit}${pending && `, with the pending changes ${pending}`}.`,
  uncited: 'The answer cites no line of the code.',
  unfound: (places: string) => `The answer cites lines that do not exist there: ${places}.`,
}

export const ANSWER_WORDS: Record<Language, typeof en> = {
  en,
  ko: {
    implement: '이 답변에서 설명한 대로 변경해 주세요.',
    unchanged: '답변만 드렸으며, 바뀐 파일은 없습니다.',
    whichProject: (names) => `어느 프로젝트에 관한 질문입니까? 등록된 프로젝트: ${names}.`,
    noProject:
      '아직 살펴볼 프로젝트가 없습니다. 프로젝트 화면이나 "echelon project add PATH"로 저장소를 추가하신 뒤 여기에 답해 주세요.',
    readAt: (commit, pending) =>
      `${commit} 기준으로 읽었습니다${pending && ` (대기 중인 변경 ${pending} 포함)`}.`,
    uncited: '답변에 코드의 줄을 인용한 곳이 없습니다.',
    unfound: (places) => `답변이 인용한 다음 줄은 존재하지 않습니다: ${places}.`,
  },
}

export const placeOf = ({ path, line }: Citation): string => `${path}:${line}`

export function readAt(language: Language, { commit, pending }: Sources): string {
  return ANSWER_WORDS[language].readAt(commit.slice(0, 7), pending.join(', '))
}

/** Why the answer's sources should be doubted, if they should. */
export function doubtAbout(language: Language, { cited }: Sources): string | null {
  const unfound = cited.filter(({ text }) => text === null)
  if (unfound.length > 0) return ANSWER_WORDS[language].unfound(unfound.map(placeOf).join(', '))
  return cited.length === 0 ? ANSWER_WORDS[language].uncited : null
}
