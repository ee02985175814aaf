// A host's work with forges. It makes no model call.
import { messageOf } from '../domain/problem.ts'
import type { PullRequestRow } from '../domain/projects/pull-request.ts'
import { prInBoth } from '../domain/text/pull-request.ts'
import type { ProjectRow } from '../domain/company/rows.ts'
import { tell } from '../runtime/tell.ts'
import { Outage } from '../store/database.ts'
import { pullRequestOf } from '../store/pull-requests.ts'
import { ForgeError } from './api.ts'
import { forgeFinder } from './find.ts'
import { lookAt } from './follow.ts'
import { quoteIssues, takeLabelled } from './issues.ts'
import type { PublishParts } from './publish.ts'
import { answerRequest } from './requests.ts'
import { pushRevision, takeAnswer } from './revisions.ts'
import type { Quote } from '../domain/runs/quote.ts'
import type { Mention } from './mentions.ts'

export interface ForgeWork {
  answer(request: number): Promise<void>
  /** With `polls`, the forge is asked too. */
  follow(row: PullRequestRow, polls: boolean): Promise<void>
  takeLabelled(project: ProjectRow, label: string): Promise<void>
  quote(project: ProjectRow, mentions: Mention[]): Promise<Quote[]>
}

export function openForgeWork(given: Omit<PublishParts, 'findForge'>): ForgeWork {
  const { core } = given
  const parts = { ...given, findForge: forgeFinder(core.config.forges) }
  const looked = new Set<string>()

  /** A fault that will not mend itself is told once a day. */
  async function report(what: string, run: number | null, error: unknown): Promise<void> {
    if (error instanceof Outage || parts.closing.aborted) throw error
    const why = core.redact(messageOf(error))
    if (error instanceof ForgeError && error.isPassing)
      return core.log.debug({ what, why }, 'A forge is asked later')
    const texts = prInBoth((say) => say.unfollowed(what, why))
    await tell(core, core.database, {
      run,
      texts,
      isFault: true,
      once: `${what} ${new Date().toDateString()}`,
    })
  }

  async function follow(row: PullRequestRow, polls: boolean): Promise<void> {
    if (row.request !== null) await takeAnswer(parts, row, row.request)
    // Also before a push, so that none goes to a pull request that has ended.
    const now = polls || row.revising !== null ? await pullRequestOf(core.database, row.run_id) : undefined
    if (now?.state === 'open' || now?.state === 'closed') await lookAt(parts, now)
    const then = await pullRequestOf(core.database, row.run_id)
    if (then?.revising) await pushRevision(parts, then, then.revising)
  }

  return {
    answer: (request) => answerRequest(parts, request),
    follow: (row, polls) => follow(row, polls).catch(report.bind(null, row.url ?? '', row.run_id)),
    takeLabelled: (project, label) =>
      takeLabelled(parts, project, label, looked).catch(
        report.bind(null, `${project.name} (${label})`, null),
      ),
    quote: (project, mentions) => quoteIssues(parts, project, mentions),
  }
}
