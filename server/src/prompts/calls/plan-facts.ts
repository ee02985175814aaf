// What stands already when a leader plans.
import type { TaskSpec } from '../../domain/runs/replies.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Section } from '../../domain/runs/section.ts'
import type { Briefing } from '../parts/briefing.ts'
import { BOUNDS, headed, named, oneLine, quote, quoteEach, quoteList } from '../parts/layout.ts'

function outline(tasks: TaskSpec[]): string {
  return quoteEach(tasks.map(({ id, title, brief }) => ({ label: `${named(id)} (${title})`, text: brief })))
}

export function otherSections(run: Run, own: Section): string[] {
  const others = run.sections.filter(({ domain }) => domain !== own.domain)
  const planned = others.filter((other) => other.planned).flatMap(({ tasks }) => tasks)
  const ownIds = new Set(own.tasks.map(({ id }) => id))
  const reliedOn = new Set(planned.flatMap(({ needs }) => needs).filter((id) => ownIds.has(id)))
  return [
    headed(
      "Other leaders' sections, which are not yours to plan",
      quoteEach(
        others.map(({ domain, objective, planned: done }) => ({
          label: `${domain} (${done ? 'planned' : 'planned after yours'})`,
          text: objective,
        })),
      ),
    ),
    headed('Their tasks so far, by id. Yours may need them, and must not reuse an id', outline(planned)),
    headed('Ids of yours that their tasks need. Keep a task for each', quoteList([...reliedOn].map(oneLine))),
  ]
}

export function earlierWork(run: Run, own: Section): string[] {
  const merged = run.tasks.filter(({ stage }) => stage === 'merged').map(({ spec }) => spec)
  const previous = own.tasks.filter(({ id }) => !merged.some((spec) => spec.id === id))
  const stages = run.tasks
    .filter(({ domain, stage }) => domain === own.domain && stage !== 'merged' && stage !== 'pending')
    .map(({ spec }) => named(spec.id))
  return [
    headed(
      'Tasks that are merged',
      merged.length > 0 &&
        'Their work is in the repository. Leave them out of your reply: they stay, and you may need their ids. Their checks still run at the end. To change what one built, add a task. If that would break its checks, list it again under the same id, with a new brief and new checks.',
      quoteEach(
        merged.map(({ id, title, checks }) => ({
          label: `${named(id)} (${title})`,
          text: checks.map((check) => `$ ${check}`).join('\n'),
        })),
      ),
    ),
    headed(
      'Your previous plan',
      previous.length > 0 &&
        'Your reply replaces it. Copy a task exactly to keep any work done on it. A task that you change starts afresh, and one that you leave out is dropped.',
      quoteList(
        previous.map((spec) => JSON.stringify(spec)),
        BOUNDS.plan,
      ),
      stages.length > 0 && `Under way now: ${oneLine(stages.join(', '))}.`,
      own.actions.length > 0 &&
        `Its actions, to repeat if they still apply:\n${quote(JSON.stringify(own.actions))}`,
    ),
  ]
}

export function projectSettings({ run: { settings, missingTools }, isOffline }: Briefing): string {
  const given = Object.entries(settings ?? {}).filter(([, value]) => value !== null && String(value) !== '')
  const rules = [
    settings
      ? 'Give `settings` only to change them: lists are added to, and `setup` or `run` is replaced.'
      : 'There are none yet, so give `settings`.',
    !settings && !isOffline && '`setup` installs into the checkout, such as `npm ci` or a `.venv`.',
    !settings &&
      'Its `checks` follow every task from now on: the build, all tests and, for an app, one that starts, tries and stops it. `run` starts the result as typed, or is null.',
    isOffline
      ? 'Leave `setup` null.'
      : 'Only if commands need them: ignored files to `copy`, outside paths to `read`, `hosts`, local `ports`.',
  ]
  return headed(
    'Project settings',
    settings && quote(JSON.stringify(Object.fromEntries(given)), BOUNDS.list),
    rules.filter(Boolean).join(' '),
    missingTools.length > 0 &&
      `This host lacks: ${[...new Set(missingTools.map(({ tool }) => named(tool)))].join(', ')}.`,
  )
}
