// An answer ends its run with no file changed, so it must not stand in for a change that was ordered.
import type { Job } from '../../domain/runs/job.ts'
import type { Reply } from '../../domain/runs/replies.ts'
import { onlyAnswers } from '../../domain/runs/routes.ts'
import type { Run } from '../../domain/runs/run.ts'
import { ownWordsOf } from '../core/chairman-words.ts'
import { conclude, issue } from '../core/jobs.ts'
import { post, type Turn } from '../core/turn.ts'
import { asksForChange } from './change-words.ts'

const ONLY_ANSWERED =
  'The route that you chose ends the run with no file changed, and the order asks for a change. To have it made, give `wants` as `change` and a route for work, such as `direct`. Choose the same again only if nothing is to change.'

export const needsChange = (run: Run): boolean => run.order.wantsChange || asksForChange(ownWordsOf(run))

/** Where the route contradicts `wants`, `wants` decides. The text, often "I have done it" or a guess, is then dropped. */
export function withFittingRoute(run: Run, reply: Reply<'intake'>): Reply<'intake'> {
  const { route, wants, sil } = reply
  if (onlyAnswers(route) && (wants === 'change' || run.order.wantsChange))
    return { ...reply, route: 'direct', sil: Math.max(sil, 2), text: '' }
  const isLook = route === 'direct' && wants === 'information' && sil === 1 && !needsChange(run)
  return isLook || route === 'research' ? { ...reply, route: 'research', text: '' } : reply
}

/** True when the order reads as a change, and the CEO has been asked a second time. That counts as no error. */
export function challengeAnswer(turn: Turn, job: Job): boolean {
  if (job.rejections > 0 || !needsChange(turn.run)) return false
  issue(turn, job.step, { rejections: 1, again: { cause: 'invalid', detail: ONLY_ANSWERED } })
  return true
}

/** An order for a change that got only an answer ends `unverified`, since the answer may claim that it is done. */
export function endWithAnswer(turn: Turn): void {
  const { run } = turn
  if (!needsChange(run)) return conclude(run, 'done', (say) => say.answered)
  post(turn, { from: run.order.to, type: 'agent_message', content: (say) => say.onlyAnswered })
  conclude(run, 'unverified', (say) => say.onlyAnswered)
}
