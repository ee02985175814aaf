import type { ComponentType } from 'preact'
import { Chat } from '../chat/Chat.tsx'
import { RequestPage } from '../chat/RequestPage.tsx'
import { RunPage } from '../chat/RunPage.tsx'
import type { Said } from '../../../src/domain/runs/run.ts'
import type { IconName } from '../ui/Icon.tsx'
import { lazy } from '../ui/lazy.tsx'

interface Route {
  /** Its place in the navigation, if it has one. */
  tab?: Said & { icon: IconName }
  /** The tab that it is reached from, if it has none. */
  under?: string
  View: ComponentType
}

/** By the name in `#/name`. */
export const ROUTES: Record<string, Route> = {
  chat: { tab: { icon: 'chat', en: 'Chat', ko: '대화' }, View: Chat },
  changes: {
    tab: { icon: 'changes', en: 'Changes', ko: '변경' },
    View: lazy(async () => (await import('../views/changes/index.tsx')).Changes),
  },
  board: {
    tab: { icon: 'board', en: 'Board', ko: '보드' },
    View: lazy(async () => (await import('../views/board/index.tsx')).Board),
  },
  org: {
    tab: { icon: 'org', en: 'Org', ko: '조직도' },
    View: lazy(async () => (await import('../views/org/index.tsx')).Org),
  },
  mail: {
    tab: { icon: 'mail', en: 'Mail', ko: '메일' },
    View: lazy(async () => (await import('../views/mail/index.tsx')).Mail),
  },
  costs: {
    tab: { icon: 'costs', en: 'Costs', ko: '비용' },
    View: lazy(async () => (await import('../views/costs/index.tsx')).Costs),
  },
  projects: {
    tab: { icon: 'projects', en: 'Projects', ko: '프로젝트' },
    View: lazy(async () => (await import('../views/projects/index.tsx')).Projects),
  },
  history: {
    tab: { icon: 'history', en: 'History', ko: '기록' },
    View: lazy(async () => (await import('../views/history/index.tsx')).History),
  },
  agents: { under: 'org', View: lazy(async () => (await import('../views/agents/index.tsx')).Agents) },
  logs: { View: lazy(async () => (await import('../views/logs/index.tsx')).Logs) },
  run: { View: RunPage },
  request: { View: RequestPage },
}
