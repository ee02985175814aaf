import type { StepOf } from '../../domain/runs/job.ts'
import type { Briefing, Request } from '../parts/briefing.ts'
import { argumentsMade, delegations, officers, operationsOrder, whyReplan } from '../parts/delegation.ts'
import { bullets } from '../parts/layout.ts'
import { agenda } from './council.ts'

/** An opinion sees no other opinion and a rebuttal no other rebuttal, so who answers first makes no difference. */
export function debateRequest({ run }: Briefing, { round }: StepOf<'debate'>): Request {
  const inCouncil = run.route === 'council'
  const facts = inCouncil ? [agenda(run)] : [operationsOrder(run), delegations(run), whyReplan(run)]
  const reply = bullets(
    '`agree`: true if the objectives should go ahead as the CEO wrote them.',
    '`argument`: your reason, in under 150 words. If you disagree, name the change you want.',
  )
  if (round === 'opinion') {
    return {
      title: `Give your opinion of the ${inCouncil ? 'direction' : 'delegation'}`,
      facts,
      duty: [
        inCouncil
          ? 'The Council is sitting. Judge from your own role whether this is the right direction, and whether each proposal is worth its cost and in the right place. Each officer answers alone.'
          : "Judge from your own role whether these objectives will give the chairman what they asked for. Look for a gap, an overlap, needless work or a risk that nobody owns. Each officer answers alone, without seeing the others' opinions.",
        'Disagree only when an objective should change. That starts a round of rebuttals and a ruling by the CEO.',
      ],
      reply,
    }
  }
  return {
    title: 'Answer the other officers',
    facts: [...facts, argumentsMade("The officers' opinions, yours among them", run.debate.opinions)],
    duty: [
      'The officers do not all agree. Answer the strongest point made against your view: concede it if it is right, or show why it is not. Do not repeat your opinion. This is the only round, and the CEO rules after it.',
    ],
    reply,
  }
}

export function rulingRequest({ run }: Briefing): Request {
  return {
    title: "Rule on the officers' debate",
    facts: [
      operationsOrder(run),
      delegations(run),
      argumentsMade('Opinions', run.debate.opinions),
      argumentsMade('Rebuttals', run.debate.rebuttals),
      officers(run),
    ],
    duty: [
      "Keep your delegation or change it, by what best serves the chairman's words. Settle each disputed point. The ruling is final, and cannot drop anything that the chairman asked for.",
    ],
    reply: bullets(
      '`decision`: what you decide and why, in a few sentences. Officers and leaders will read it without the debate.',
      '`delegations`: the whole list, unchanged objectives included, because it replaces the one below. `officer` is an id from the list of officers.',
    ),
  }
}
