// A name that no project has makes a new, empty one. Where the chairman may have meant a repository, they are asked first.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { ProjectRow } from '../../domain/company/rows.ts'
import { plainName } from '../../domain/names.ts'
import {
  answersNew,
  asksForNewProject,
  isAddress,
  isSlipFor,
  lastPartOf,
  looksLikePath,
  pathsIn,
} from '../../domain/projects/naming.ts'
import type { Reply } from '../../domain/runs/replies.ts'
import { routeRules } from '../../domain/runs/routes.ts'
import type { Run } from '../../domain/runs/run.ts'
import { projectTexts, type ProjectWording } from '../../domain/text/project.ts'
import { wordsOf } from '../../pipeline/core/chairman-words.ts'
import { withFittingRoute } from '../../pipeline/routes/answer.ts'
import { listProjects } from '../../store/projects.ts'
import { expandHome } from '../../system/paths.ts'
import type { Core } from '../context.ts'
import { projectAt } from './at-path.ts'

type Intake = Reply<'intake'>

const HOW_TO_ANSWER = Object.values(projectTexts((say) => say.howToAnswer))

export async function vetProjectName({ database, config }: Core, run: Run, reply: Intake): Promise<Intake> {
  const { route } = withFittingRoute(run, reply)
  const isWork = routeRules(route).work === 'build'
  if (run.order.project !== null || !(isWork || route === 'research')) return reply
  const vetted = vetAmong(await listProjects(database), run, reply, config.env.HOME)
  // Research makes no project, and has a question of its own.
  return isWork || vetted.route !== 'clarify' ? vetted : reply
}

/** The CEO's reply, with the project that was meant, or turned into a question. */
export function vetAmong(projects: ProjectRow[], run: Run, reply: Intake, home?: string): Intake {
  const wanted = reply.project?.trim() ?? ''
  const find = (name: string): ProjectRow | undefined =>
    (looksLikePath(name) ? projectAt(projects, name, home) : undefined) ??
    projects.find((project) => name !== '' && plainName(project.name) === plainName(name))
  const ask = (doubt: ProjectWording): Intake => {
    const text = projectTexts((say) => `${doubt(say)}\n\n${say.howToAnswer}`)[run.language]
    return { ...reply, route: 'clarify', text }
  }

  const answer = run.decisions.findLast(({ question }) =>
    HOW_TO_ANSWER.some((end) => question?.endsWith(end)),
  )?.text
  const chosen = find(answer?.trim() ?? '')
  if (chosen) return { ...reply, project: chosen.name }
  const named = find(wanted)
  if (named) return { ...reply, project: named.name }
  if (answer && answersNew(answer))
    return { ...reply, project: looksLikePath(wanted) ? lastPartOf(wanted) : wanted }
  if (looksLikePath(wanted)) return ask((say) => say.notAdded(wanted))

  const words = wordsOf(run).join('\n')
  const isNew = asksForNewProject(words)
  for (const given of pathsIn(words)) {
    const isNamesake = plainName(lastPartOf(given)) === plainName(wanted)
    const there = projectAt(projects, given, home)
    if (there && !isNew)
      return isNamesake || !wanted
        ? { ...reply, project: there.name }
        : ask((say) => say.meant(`"${there.name}"`))
    const mayBeMeant = isNamesake || reply.route === 'bugfix' || reply.defect === true
    if ((!isNew && isInRepository(given, home)) || (mayBeMeant && isPlace(given)))
      return ask((say) => say.notAdded(given))
  }
  const near = isNew ? [] : projects.filter(({ name }) => isSlipFor(wanted, name))
  return near.length > 0 ? ask((say) => say.meant(near.map(({ name }) => `"${name}"`).join(' / '))) : reply
}

/** A home folder may be a repository of settings, which makes no project of all that is in it. */
function isInRepository(given: string, home: string | undefined): boolean {
  let folder = expandHome(given, home)
  if (!path.isAbsolute(folder)) return false
  for (; folder !== home && folder !== path.dirname(folder); folder = path.dirname(folder))
    if (existsSync(path.join(folder, '.git'))) return true
  return false
}

/** Unlike an app's own route, such as /api/todos. It may be on another host, or misspelt. */
function isPlace(given: string): boolean {
  if (isAddress(given)) return /github|gitlab|bitbucket|codeberg|^git@|\.git$/i.test(given)
  const [, top] = /^\/([^/]+)\/./.exec(given) ?? []
  return (
    !given.startsWith('/') ||
    (top !== undefined && (['Users', 'home'].includes(top) || existsSync(`/${top}`)))
  )
}
