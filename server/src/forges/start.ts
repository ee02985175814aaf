// Does all work with forges in one loop, so that a poll never meets a push. The rest is loaded when it is first needed.
import type { QuoteIssues } from '../runtime/projects/issues.ts'
import { projectsOn } from '../store/projects.ts'
import { followedPullRequests, prRequestsOn } from '../store/pull-requests.ts'
import { coalesce, warning } from '../system/coalesce.ts'
import { mentionsIn } from './mentions.ts'
import type { PublishParts } from './publish.ts'
import type { ForgeWork } from './work.ts'

export interface OpenForges {
  quoteIssues: QuoteIssues
  /** Once SCRAM is known. `wake` has the inbox read. */
  start(wake: () => void): AsyncDisposable
}

export function openForges(parts: Omit<PublishParts, 'findForge' | 'closing'>): OpenForges {
  const { core, scram } = parts
  const { config, database, host, log, signals } = core
  const stopping = new AbortController()
  let loading: Promise<ForgeWork> | undefined
  const load = (): Promise<ForgeWork> =>
    (loading ??= import('./work.ts').then(({ openForgeWork }) =>
      openForgeWork({ ...parts, closing: stopping.signal }),
    ))

  function start(wake: () => void): AsyncDisposable {
    let [isPollDue, isFollowing] = [true, false]
    const rounds = coalesce(
      async (closing) => {
        const polls = isPollDue
        isPollDue = false
        for (const request of await prRequestsOn(database, host.name)) await (await load()).answer(request)
        const followed = await followedPullRequests(database, host.name)
        isFollowing = followed.length > 0
        const projects = polls ? await projectsOn(database, host.name, { labelled: true }) : []
        const steps = [
          ...followed.map((row) => async () => (await load()).follow(row, polls)),
          ...projects.map(
            (project) => async () => (await load()).takeLabelled(project, project.issue_label ?? ''),
          ),
        ]
        for (const step of steps) if (!closing.aborted && !scram.isOn()) await step()
        if (steps.length > 0) wake()
      },
      warning(log, 'Pull requests wait for the database'),
    )

    const timer = setInterval(() => {
      isPollDue = true
      rounds.request()
    }, config.forges.pollMs)
    signals.on('pr', rounds.request)
    for (const signal of ['permission', 'tidy'] as const)
      signals.on(signal, () => isFollowing && rounds.request())
    rounds.request()
    return {
      async [Symbol.asyncDispose]() {
        clearInterval(timer)
        stopping.abort()
        await rounds.close()
      },
    }
  }

  return {
    start,
    async quoteIssues(words, projects) {
      const named = mentionsIn(words.join('\n'))
      if (named.length === 0) return []
      const candidates = await projects()
      const quotes = []
      for (const project of candidates) {
        // Among several projects, only a link says which is meant.
        const mentions = named.filter(
          ({ repository }) => candidates.length === 1 || (repository && project.remote?.includes(repository)),
        )
        if (mentions.length > 0) quotes.push(...(await (await load()).quote(project, mentions)))
      }
      return quotes
    },
  }
}
