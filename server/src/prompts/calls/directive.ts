import { GENERAL_DOMAIN } from '../../domain/agents/agent.ts'
import type { StepOf } from '../../domain/runs/job.ts'
import type { Briefing, Request } from '../parts/briefing.ts'
import {
  delegations,
  knownDomains,
  namedDomains,
  operationsOrder,
  ruling,
  whyReplan,
} from '../parts/delegation.ts'
import { bullets } from '../parts/layout.ts'
import { repositoryFiles } from '../parts/repository.ts'

export function directiveRequest(briefing: Briefing, { agent }: StepOf<'directive'>): Request {
  const { run } = briefing
  return {
    title: 'Say what each domain must deliver',
    background: [knownDomains(run)],
    facts: [operationsOrder(run), ruling(run), delegations(run), whyReplan(run), repositoryFiles(briefing)],
    notes: [namedDomains(run)],
    duty: [
      `The CEO hands you the objective marked ${agent}. Divide it into sections, one for each domain that has something to deliver.`,
      bullets(
        'Say WHAT must be true at the end. The system picks WHO does it, and the leader plans the tasks, so name no agents and list no steps.',
        `Use the domains below, and as few as will do. Any other domain goes to the leader of \`${GENERAL_DOMAIN}\`.`,
        'Leaders plan in the order you give, and each can depend only on those before. Put first what the others build on.',
        'Where two sections meet, write the same interface into both objectives.',
        run.delegations.length > 1 &&
          "Leave the other officers' objectives to them. If yours needs nothing built or written, accept it with no sections.",
      ),
    ],
    reply: bullets(
      "`accept`: false only if the objective is impossible or goes against the chairman's words.",
      '`reason`: one line on your approach, or what must change before you can accept.',
      '`sections`: each a `domain` and an `objective` that is complete in itself. Empty when you reject.',
    ),
  }
}
