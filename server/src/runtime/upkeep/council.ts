// Convenes the Council when a project has news. Looking for news calls no model.
import { CEO } from '../../domain/agents/agent.ts'
import { storable } from '../../domain/clean.ts'
import { ANDON_AT } from '../../domain/runs/budget.ts'
import { inBoth } from '../../pipeline/phrases/language.ts'
import { chairmansLanguage } from '../../store/company.ts'
import { councilTokens, listMarks, type Mark, newsSince, saveMark } from '../../store/council.ts'
import { insertAgentMessage } from '../../store/messages.ts'
import { projectById } from '../../store/projects.ts'
import { type Coalesced, repeat, warning } from '../../system/coalesce.ts'
import { foreignCommits } from '../../workspace/user/foreign-commits.ts'
import type { Core } from '../context.ts'
import { startOfToday } from '../limits/meters.ts'
import type { Runs } from '../runs/transition.ts'

const ROUND_MS = 60_000

/** A project that is never quiet still has its Council once a day. */
const SCHEDULE_MS = 86_400_000

/** The Council is not convened with less than one meeting takes. */
const LEAST_TOKENS = 30_000

export function openCouncil(core: Core, runs: Runs, mayCall: () => boolean): Coalesced {
  const { config, database, log } = core
  const note = (error: unknown): void => log.debug({ err: error }, 'The Council could not look for news')
  async function considerAll(): Promise<void> {
    if (config.council.tokens === 0 || !mayCall()) return
    for (const mark of await listMarks(database)) await consider(core, runs, mark).catch(note)
  }
  const everyMs = Math.min(ROUND_MS, config.council.quietMs)
  return repeat(everyMs, considerAll, warning(log, 'The Council could not list the projects'))
}

async function consider({ config, database, host, redact }: Core, runs: Runs, mark: Mark): Promise<void> {
  const project = await projectById(database, mark.project_id)
  if (project?.host !== host.name) return
  const { tip, commits } = await foreignCommits(project, config.env, mark.tip)
  const stored = await newsSince(database, mark)
  const news = [...stored, ...commits]
  if (commits.length === 0 && tip !== mark.tip) await saveMark(database, { ...mark, tip })
  const ages = news.map(({ at }) => Math.abs(Date.now() - Date.parse(at)))
  if (news.length === 0 || (Math.min(...ages) < config.council.quietMs && Math.max(...ages) < SCHEDULE_MS))
    return

  const left = config.council.tokens - (await councilTokens(database, startOfToday()))
  if (left < LEAST_TOKENS) return
  const text = storable(redact(news.map((item) => `- ${item.text.replaceAll('\n', ' ')}`).join('\n')))
  await database.transaction(async (sql) => {
    const language = await chairmansLanguage(sql)
    const texts = inBoth((say) => say.council.convenes(project.name))
    // The database keeps microseconds, and a JavaScript date only milliseconds.
    const at = stored[0] ? new Date(Date.parse(stored[0].at) + 1).toISOString() : mark.at
    await saveMark(sql, { ...mark, at, tip })
    // A call is cut at the andon, so this budget is what keeps the meeting inside the cap.
    const order = {
      text,
      project: project.name,
      budget: Math.floor(left / ANDON_AT),
      route: 'council',
      convened: true,
    } as const
    const said = { from: CEO, content: texts[language], payload: { council: true, texts } }
    await runs.start(sql, await insertAgentMessage(sql, said), order, { language })
  })
}
