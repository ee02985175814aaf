import { dictionary } from '../../i18n.ts'

export const t = dictionary({
  en: {
    title: 'Board',
    summary: (merged: number, all: number) => `${merged} of ${all} ${all === 1 ? 'task' : 'tasks'} merged`,
    empty: 'No tasks yet',
    emptyText: 'When the leaders plan an order, its tasks appear here and move from stage to stage.',
    run: 'Run',
    open: 'All open runs',
    andon: 'Andon',
    fixes: (count: number) => `${count} ${count === 1 ? 'auto-fix' : 'auto-fixes'}`,
    after: (titles: string) => `After: ${titles}`,
    tokens: 'Tokens against budget',
  },
  ko: {
    title: '보드',
    summary: (merged, all) => `작업 ${all}개 중 ${merged}개 병합됨`,
    empty: '아직 작업이 없습니다',
    emptyText: '팀장이 계획을 세우면 작업이 여기에 나타나 단계별로 이동합니다.',
    run: '실행',
    open: '진행 중인 실행 전체',
    andon: '안돈',
    fixes: (count) => `자동 수정 ${count}회`,
    after: (titles) => `선행 작업: ${titles}`,
    tokens: '예산 대비 토큰',
  },
})
