import { CEO } from '../../domain/agents/agent.ts'
import { ROUTE_NAMES, routeRules } from '../../domain/runs/routes.ts'
import { wordsOf } from '../../pipeline/core/chairman-words.ts'
import { WAIVES } from '../../pipeline/phases/1-intake.ts'
import type { Briefing, Request } from '../parts/briefing.ts'
import { companyFacts } from '../parts/company.ts'
import { knownDomains, namedDomains, toolHolders } from '../parts/delegation.ts'
import { earlierScope } from '../parts/earlier.ts'
import { bullets, named } from '../parts/layout.ts'

const ROUTES = bullets(...ROUTE_NAMES.map((name) => `\`${name}\`: ${routeRules(name).when}`))

const FIELDS = bullets(
  '`title`: the outcome, in a few words that stand alone: say what "it" is.',
  '`wants`: `change` if the order, even vaguely, needs a file changed.',
  '`sil`: 1 only reads, 2 changes files, 3 touches dependencies, schemas, auth or much else, 4 is outward or irreversible (deploy, publish, push, pay, send).',
  '`text`: your answer or question, or say that a plan follows.',
  '`domain`: for work, one from below.',
  '`defect`: true if one is reported.',
  '`standing`: the exact sentence, if one sets a rule for all later work.',
)

export function intakeRequest(briefing: Briefing): Request {
  const { run, company } = briefing
  const { project, to, wantsChange } = run.order
  const mayWaive = wordsOf(run).some((words) => WAIVES.test(words))
  return {
    title: "Route the chairman's order",
    duty: [`Choose the shortest \`route\` that does the job:\n${ROUTES}`],
    reply: FIELDS,
    background: [knownDomains(run), toolHolders(briefing)],
    facts: [company && companyFacts(run, company), earlierScope(run)],
    notes: [
      namedDomains(run),
      to !== CEO && 'The chairman wrote to you directly, so answer in your own role.',
      wantsChange &&
        'The chairman wants a change, not an answer. Choose a route for work, or ask what is to change.',
      project === null
        ? '`project`: the exact name, or the given path, of the one meant. A follow-up continues the last one talked about. Only something new gets a new, short name.'
        : `The order is for the project ${named(project)}.`,
      run.earlier &&
        'To have the earlier change altered, pushed or deployed, choose a route for work. Give the `relation` to it. `adjusts`: a small alteration that its checks still suit, which may start with no plan. `extends`: a question, larger work, work that needs other checks, or a push or deploy of it. `unrelated`: the chairman would take or leave this apart from it.',
      mayWaive && '`waiver`: only if the chairman says to skip the bugfix protocol, those exact words.',
    ],
    unused: [project !== null && 'project', !run.earlier && 'relation', !mayWaive && 'waiver'],
  }
}
