import type { FileNote, HeldFile } from '../runs/file-note.ts'
import { isLeftOut, LEFT_OUT_DAYS } from '../runs/left-out.ts'
import type { Language } from '../runs/run.ts'

type Reasons = Record<FileNote['reason'], (detail: string) => string>

const FETCH_SUBMODULES = 'git submodule update --init --recursive'

const REASONS: Record<Language, Reasons> = {
  en: {
    secret: (line) =>
      line
        ? `held back: line ${line} holds what looks like a secret`
        : 'held back: it looks like a store of private keys',
    copy: (source) => `held back: it holds content of the private file ${source}`,
    from_attachment: (name) =>
      `held back: it holds much of the attachment ${name}. A few lines may be quoted`,
    large: (size) => `held back: too large (${size})`,
    flood: (size) => `held back: too many new files, or too much in all (files and size: ${size})`,
    venv: () => 'held back: it is a Python virtual environment',
    repository: () =>
      'held back: it brings in another git repository. Only the user can add a submodule, and "git mv" moves one. To commit plain files, remove their .git and their entry in .gitmodules',
    link: () =>
      'held back: it is a link to a folder that only this machine has. Make it relative, within the repository',
    overwrite: () => "held back: merging it would overwrite an ignored file in the user's checkout",
    unreadable: (filter) =>
      `held back: it would replace a file stored through the filter ${filter}, which agents cannot read`,
    filter_removed: (filter) =>
      `held back: .gitattributes would no longer store it through the filter ${filter}`,
    filter_missing: (filter) =>
      `held back: it needs the filter ${filter}, which the user's git does not have`,
    filter_failed: (filter) => `held back: the user's filter ${filter} failed on it`,
    ignored: () => 'not committed: git ignores it',
    output: (names) => `not committed: git ignores it, and it looks like build output (${names})`,
    submodule: (folder) => `not committed: a change to the submodule ${folder}`,
    setup: () => 'not committed: the setup command wrote it',
    attachment: (name) => `not committed: a copy of the attachment ${name}`,
    no_submodule: () =>
      `an empty folder: the user's checkout lacks this submodule's commit, which "${FETCH_SUBMODULES}" fetches`,
    no_lfs: (count) =>
      `only a pointer: the user's checkout lacks its LFS content (${count} in all), which "git lfs pull" fetches`,
    filtered: (filter) => `committed through the filter ${filter}, so the diff shows its stored form`,
    one_side: (side) =>
      `a conflict, settled by dropping ${side === 'current' ? "this task's" : "the other work's"} version`,
  },
  ko: {
    secret: (line) =>
      line ? `보류: ${line}번째 줄에 비밀 값으로 보이는 내용이 있습니다` : '보류: 개인 키 저장소로 보입니다',
    copy: (source) => `보류: 비공개 파일 ${source}의 내용이 들어 있습니다`,
    from_attachment: (name) =>
      `보류: 첨부 파일 ${name}의 상당 부분이 들어 있습니다. 몇 줄은 인용할 수 있습니다`,
    large: (size) => `보류: 너무 큽니다 (${size})`,
    flood: (size) => `보류: 새 파일이 너무 많거나 전체 크기가 너무 큽니다 (${size})`,
    venv: () => '보류: Python 가상 환경입니다',
    repository: () =>
      '보류: 다른 git 저장소를 들여옵니다. 서브모듈은 사용자만 추가할 수 있고, 옮길 때는 "git mv"를 씁니다. 일반 파일로 커밋하려면 그 .git과 .gitmodules의 항목을 지우세요',
    link: () => '보류: 이 컴퓨터에만 있는 폴더를 가리키는 링크입니다. 저장소 안의 상대 경로로 바꾸세요',
    overwrite: () => '보류: 병합하면 사용자 체크아웃에 있는, git이 무시하는 파일을 덮어씁니다',
    unreadable: (filter) => `보류: ${filter} 필터로 저장되어 에이전트가 읽을 수 없는 파일을 대체합니다`,
    filter_removed: (filter) => `보류: .gitattributes가 바뀌어 ${filter} 필터를 거치지 않게 됩니다`,
    filter_missing: (filter) => `보류: ${filter} 필터가 필요하지만 사용자의 git에 설정되어 있지 않습니다`,
    filter_failed: (filter) => `보류: 사용자의 ${filter} 필터가 실패했습니다`,
    ignored: () => '커밋되지 않음: git이 무시하는 파일입니다',
    output: (names) => `커밋되지 않음: git이 무시하며, 빌드 결과물로 보입니다 (${names})`,
    submodule: (folder) => `커밋되지 않음: 서브모듈 ${folder}의 변경입니다`,
    setup: () => '커밋되지 않음: 준비 명령이 만든 파일입니다',
    attachment: (name) => `커밋되지 않음: 첨부 파일 ${name}의 사본입니다`,
    no_submodule: () =>
      `빈 폴더: 사용자 체크아웃에 이 서브모듈의 커밋이 없습니다. "${FETCH_SUBMODULES}"로 받을 수 있습니다`,
    no_lfs: (count) =>
      `포인터만 있음: 사용자 체크아웃에 LFS 내용이 없습니다 (모두 ${count}개). "git lfs pull"로 받을 수 있습니다`,
    filtered: (filter) => `${filter} 필터를 거쳐 커밋되어, diff에는 저장된 형태가 보입니다`,
    one_side: (side) => `충돌을 ${side === 'current' ? '이 작업' : '다른 작업'}의 버전을 버려서 해결했습니다`,
  },
}

function reasonText(language: Language, { reason, detail }: FileNote): string {
  return REASONS[language][reason](detail)
}

/** One line, whatever the file is called. */
export function noteText(language: Language, note: FileNote): string {
  return `${note.path}: ${reasonText(language, note)}`.replaceAll(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, '\uFFFD')
}

const NEVER: Record<Language, string> = {
  en: 'It stays out even if approved.',
  ko: '승인해도 커밋되지 않습니다.',
}

export function heldText(language: Language, file: HeldFile): string {
  return file.never ? `${noteText(language, file)}. ${NEVER[language]}` : noteText(language, file)
}

const SAVED: Record<Language, string> = {
  en: `The worker's files that no commit holds are kept for ${LEFT_OUT_DAYS} days in the data folder, under left-out/.`,
  ko: `커밋되지 않은 작업자의 파일은 데이터 폴더의 left-out/에 ${LEFT_OUT_DAYS}일 동안 보관됩니다.`,
}

export function reportLines(language: Language, notes: FileNote[]): string[] {
  return [
    ...notes.map((note) => noteText(language, note)),
    ...(notes.some(isLeftOut) ? [SAVED[language]] : []),
  ]
}
