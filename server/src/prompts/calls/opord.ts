import type { Briefing, Request } from '../parts/briefing.ts'
import { officers, operationsOrder, whyReplan } from '../parts/delegation.ts'
import { bullets, named } from '../parts/layout.ts'
import { repositoryFiles } from '../parts/repository.ts'

export function opordRequest(briefing: Briefing): Request {
  const { run } = briefing
  return {
    title: 'Write the operations order',
    background: [officers(run)],
    facts: [repositoryFiles(briefing), operationsOrder(run), whyReplan(run)],
    notes: [
      `You took this order as ${named(run.title)}, at SIL ${run.sil}.`,
      run.opord && 'Your new operations order replaces the one above. Change what made it fail.',
    ],
    duty: [
      'Turn the order into five short paragraphs, and an objective for each officer who is needed.',
      bullets(
        'Carry over every name, version and limit that the chairman gave, exactly.',
        'State results, not methods. Officers decide what each domain delivers, and leaders plan the tasks.',
        'Involve an officer only when the order touches their role. Two or more will debate your delegation, which costs calls and pays off when there is a real trade-off, such as scope against cost.',
      ),
    ],
    reply: bullets(
      '`situation`: what exists now, and what you assume.',
      '`mission`: in a sentence or two, what the chairman will have at the end.',
      '`execution`: the priorities, what is left out, and how success will be seen.',
      '`sustainment`: the tools, data and services needed. Nothing paid, unless the chairman said so.',
      '`command`: who answers for what, and what must go back to the chairman.',
      "`delegations`: one for each officer involved. `officer` is an id from the list below, and `objective` is that officer's result. If the order needs an officer whom the company lacks, hire one: give a C-level id such as `cmo` or `ciso`, and its `role`.",
    ),
  }
}
