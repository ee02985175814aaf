import { dictionary } from '../../i18n.ts'

export const t = dictionary({
  en: {
    title: 'Projects',
    summary: 'The git repositories that the company works in',
    empty: 'No projects yet',
    emptyText:
      'An order for something new creates one. To use a repository of your own, run “echelon project add PATH”.',
    managed: 'Made by Echelon',
    standing: 'Standing approval',
    standingOn: (tokens: string) =>
      `Plans of up to ${tokens} tokens and SIL 2 start without asking, if they change no setting and use only checks that you approved before.`,
    standingOff: 'Off: every plan waits for you.',
    turnOn: 'To turn it on:',
    turnOff: 'To turn it off:',
    approved: 'Checks approved before',
    settings: 'Settings',
    noSettings: 'None yet. The first plan proposes them.',
    names: {
      setup: 'Setup',
      checks: 'Checks',
      run: 'Run',
      copy: 'Copied files',
      hosts: 'Hosts',
      ports: 'Ports',
    },
    runs: 'Latest runs',
    noRuns: 'No runs yet.',
    merge: 'How to merge',
    mergeText: (branch: string) =>
      `Finished work waits on echelon/integration. With ${branch} checked out, run:`,
    managedText: 'A clean checkout follows each delivery by itself. If you have changed it, run:',
    nothingToMerge: 'Nothing has been delivered yet.',
  },
  ko: {
    title: '프로젝트',
    summary: '회사가 작업하는 git 저장소',
    empty: '아직 프로젝트가 없습니다',
    emptyText:
      '새로 만들 것을 지시하면 프로젝트가 생깁니다. 내 저장소를 쓰려면 “echelon project add 경로”를 실행하세요.',
    managed: 'Echelon이 만듦',
    standing: '상시 승인',
    standingOn: (tokens) =>
      `${tokens} 토큰, SIL 2 이하의 계획은 설정을 바꾸지 않고 승인된 검사만 쓰면 묻지 않고 시작합니다.`,
    standingOff: '꺼짐: 모든 계획이 승인을 기다립니다.',
    turnOn: '켜려면:',
    turnOff: '끄려면:',
    approved: '이전에 승인한 검사',
    settings: '설정',
    noSettings: '아직 없습니다. 첫 계획에서 제안합니다.',
    names: {
      setup: '준비',
      checks: '검사',
      run: '실행',
      copy: '복사할 파일',
      hosts: '호스트',
      ports: '포트',
    },
    runs: '최근 실행',
    noRuns: '아직 실행이 없습니다.',
    merge: '병합 방법',
    mergeText: (branch) => `완료된 작업은 echelon/integration에 있습니다. ${branch} 브랜치에서 실행하세요.`,
    managedText: '수정하지 않은 체크아웃에는 결과가 자동으로 반영됩니다. 직접 수정했다면 실행하세요.',
    nothingToMerge: '아직 전달된 결과가 없습니다.',
  },
})
