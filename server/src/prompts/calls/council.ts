import type { Run } from '../../domain/runs/run.ts'
import type { Briefing, Request } from '../parts/briefing.ts'
import { companyFacts } from '../parts/company.ts'
import { argumentsMade } from '../parts/delegation.ts'
import { bullets, headed, quote, quoteEach } from '../parts/layout.ts'

export function agenda({ council }: Run): string {
  return headed(
    "The CEO's draft of the direction, and the next orders to propose",
    quote(council?.direction ?? ''),
    quoteEach(
      council?.proposals.map(({ title, order, reason }) => ({
        label: title,
        text: `${order}\nWhy: ${reason}`,
      })) ?? [],
    ),
  )
}

export function councilRequest({ run, company }: Briefing): Request {
  const closed = run.council?.closed.map(({ title, order }) => ({ label: title, text: order })) ?? []
  return {
    title: 'Chair the Council',
    facts: [
      company && companyFacts(run, company),
      headed(
        'Proposals that the chairman has rejected or has before them. Make none of them again, in any words',
        quoteEach(closed),
      ),
      agenda(run),
      argumentsMade("The officers' opinions", run.debate.opinions),
      argumentsMade('Rebuttals', run.debate.rebuttals),
    ],
    duty: [
      run.debate.rebuttals.length > 0
        ? 'The officers disagreed with your draft. Settle each point, and give the final direction and proposals.'
        : 'Say where the work stands and what matters most now. The officers will debate your draft.',
      "Propose an order only when the facts below call for it and it is worth the chairman's tokens and attention. None is often right.",
    ],
    reply: bullets(
      '`direction`: the direction and priorities, in a few sentences for the chairman.',
      '`proposals`: at most three, most important first, each with a `title`, the `order` itself, the `reason` and its `project`.',
    ),
  }
}
