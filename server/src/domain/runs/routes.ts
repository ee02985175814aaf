// Each way that an order can go. Imports no zod, because the page's first load includes it.
import { HEADROOM } from './budget.ts'

interface RouteRules {
  /** Tells the CEO when to choose it. */
  when: string
  /**
   * `reply`: the CEO's text is all that happens. `build`: leaders plan tasks in a project.
   * `own`: it has steps of its own, in pipeline/routes/.
   */
  work: 'reply' | 'build' | 'own'
  /** It ends with an answer and changes nothing, so its run reads "Answered". */
  answers?: true
  /** The budget for all calls that belong to no task. */
  tokens: number
  /** What the page marks its runs with. */
  label?: { en: string; ko: string }
}

const ROUTES = {
  answer: {
    when: "status, small talk, or a question that needs no project's files. Nothing follows your text.",
    work: 'reply',
    answers: true,
    tokens: 200_000,
  },
  research: {
    when: "a question about a project's files, or a review of them. Never guess at them.",
    work: 'own',
    answers: true,
    tokens: HEADROOM * 150_000,
  },
  clarify: {
    when: 'a wrong guess at the aim or the project would waste the work. Ask one question, and none about details.',
    work: 'reply',
    tokens: 200_000,
  },
  direct: {
    when: 'a change, small tool or document in one domain, or a push or deploy, which Echelon runs once approved.',
    work: 'build',
    tokens: HEADROOM * 200_000,
  },
  bugfix: {
    when: 'something that exists is broken.',
    work: 'build',
    tokens: HEADROOM * 500_000,
    label: { en: 'Bugfix', ko: '버그 수정' },
  },
  staffing: {
    when: 'hire, change or retire an agent.',
    work: 'own',
    tokens: 200_000,
    label: { en: 'Staffing', ko: '인사' },
  },
  council: {
    when: 'advice on what to do next.',
    work: 'own',
    tokens: 200_000,
    label: { en: 'Council', ko: '임원 회의' },
  },
  operation: {
    when: 'a new product, or work across domains. It is costly.',
    work: 'build',
    tokens: HEADROOM * 500_000,
  },
} as const satisfies Record<string, RouteRules>

export type Route = keyof typeof ROUTES
export type RouteWith<Work extends RouteRules['work']> = {
  [Name in Route]: (typeof ROUTES)[Name]['work'] extends Work ? Name : never
}[Route]

export const ROUTE_NAMES = Object.keys(ROUTES) as Route[]
export const BUILDING_ROUTES: string[] = ROUTE_NAMES.filter((name) => ROUTES[name].work === 'build')

/** A run that has no route yet is treated as an answer: only the CEO's call has been made. */
export function routeRules(name: string | null): RouteRules {
  return ROUTES[ROUTE_NAMES.find((route) => route === name) ?? 'answer']
}

export function hasOwnSteps(name: string | null): name is RouteWith<'own'> {
  return routeRules(name).work === 'own'
}

export function onlyAnswers(name: string | null): boolean {
  return name !== null && routeRules(name).answers === true
}
