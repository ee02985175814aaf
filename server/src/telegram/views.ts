// What the chat shows for a message, and how its cards stand now.
import { PlanCard, ReportCard } from '../domain/company/messages.ts'
import { Notice } from '../domain/company/notices.ts'
import { PermissionCard } from '../domain/company/permission.ts'
import type { MessageRow } from '../domain/company/rows.ts'
import { AnswerPayload } from '../domain/runs/answer.ts'
import { Said } from '../domain/runs/run.ts'
import { showOutcome } from '../domain/shown/decided.ts'
import { requestState } from '../domain/shown/request.ts'
import { caveatOf, controlsOf, isLive, showRun } from '../domain/shown/run.ts'
import { showTask } from '../domain/shown/task.ts'
import { ANSWER_WORDS, doubtAbout } from '../domain/text/answer.ts'
import { choicesOf, choicesText, listChoices } from '../domain/text/choices.ts'
import { noticeText } from '../domain/text/notices.ts'
import { permissionText } from '../domain/text/permission.ts'
import { changeOfRun } from '../store/changes.ts'
import { isHalted } from '../store/company.ts'
import { findMessage } from '../store/messages.ts'
import type { Buttons } from './bot.ts'
import { cardButtons, controlButtons } from './buttons.ts'
import type { Talk } from './context.ts'
import { requestFacts, type RunFacts, runFacts } from './facts.ts'
import type { Post } from './store.ts'

const TASKS_SHOWN = 15

/** `footer` goes under the post's text. Once `isFinal`, the post is left alone. */
export interface Standing {
  footer: string
  buttons: Buttons
  isFinal: boolean
}

const SETTLED: Standing = { footer: '', buttons: [], isFinal: true }

export function messageText({ language, say }: Talk, message: MessageRow): string {
  const { msg_type, run_id, content, payload } = message
  const notice = msg_type === 'alert' ? Notice.safeParse(payload).data : undefined
  const permission = PermissionCard.safeParse(payload).data
  const own = notice
    ? noticeText(language, notice)
    : permission
      ? Object.values(permissionText(language, permission)).join('\n\n')
      : (Said.safeParse(payload.texts).data?.[language] ?? content)
  const plan = PlanCard.safeParse(payload).data
  const answer = AnswerPayload.safeParse(payload).data
  const choices = msg_type === 'approval_request' ? listChoices(choicesOf(language, payload)) : []
  return [
    run_id !== null && say.run(run_id),
    // The buttons' own words take the place of those for a reader who has none.
    choices.length > 0 ? own.replace(choicesText(language, payload), '').trimEnd() : own,
    ...(plan ? planExtras(say, plan) : []),
    payload.kind === 'tests' && typeof payload.output === 'string' && payload.output,
    answer?.sources && doubtAbout(language, answer.sources),
    answer && ANSWER_WORDS[language].unchanged,
    choices.map(({ label, effect }) => `${label}: ${effect}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** A plan's text has its checks. These are the other things that approving it lets run or opens. */
function planExtras(
  say: Talk['say'],
  { settings: { setup, copy, read, hosts, ports }, actions }: PlanCard,
): string[] {
  const lists = Object.entries({ copy, read, hosts, ports }).filter(([, list]) => list.length > 0)
  const settings = [
    ...(setup ? [`setup: $ ${setup}`] : []),
    ...lists.map(([name, list]) => `${name}: ${list.join(', ')}`),
  ]
  const headed = (heading: string, lines: string[]): string =>
    lines.length > 0 ? [heading, ...lines].join('\n') : ''
  return [
    headed(say.settings, settings),
    headed(
      say.actions,
      actions.map(({ command }) => `$ ${command}`),
    ),
  ]
}

export function progressText({ language, say }: Talk, facts: RunFacts): string {
  const { run, tasks } = facts
  const { label, detail } = showRun(language, run, facts)
  const lines = tasks
    .slice(0, TASKS_SHOWN)
    .map((task) => `- ${task.title.slice(0, 100)}: ${showTask(language, task, { run, tasks }, facts).label}`)
  const state = `${label}${isLive(run) && tasks.length > 0 ? ` ${run.progress}%` : ''}${detail && `: ${detail.slice(0, 500)}`}`
  return [`${say.run(run.id)}: ${run.title}`, state, ...lines].join('\n')
}

export async function standingOf(
  talk: Talk,
  post: Pick<Post, 'kind' | 'message_id' | 'run_id'>,
): Promise<Standing> {
  const { core, language, say } = talk
  const { database } = core
  if (post.kind === 'progress') {
    const facts = await runFacts(database, post.run_id)
    if (!facts) return SETTLED
    const buttons = controlButtons(say, controlsOf(facts.run, facts), facts.run.id)
    return { footer: progressText(talk, facts), buttons, isFinal: !isLive(facts.run) }
  }
  if (post.kind === 'lift')
    return (await isHalted(database))
      ? { footer: '', buttons: controlButtons(say, ['lift'], 0), isFinal: false }
      : SETTLED
  const message = await findMessage(database, post.message_id)
  if (message && post.kind === 'card') {
    const facts = await requestFacts(database, message)
    const state = requestState(message, facts)
    if (state === 'open') {
      const around = await runFacts(database, message.run_id)
      const footer = around ? caveatOf(language, message, around.run, around) : ''
      return { footer, buttons: cardButtons(language, message), isFinal: false }
    }
    return {
      footer: `→ ${showOutcome(language, message, facts).text}`,
      buttons: [],
      isFinal: state !== 'sent',
    }
  }
  const shown = post.kind === 'change' && ReportCard.safeParse(message?.payload).data?.change
  const change = shown && (await changeOfRun(database, shown.run_id))
  if (!shown || !change) return SETTLED
  if (change.state !== 'pending' || change.revision !== shown.revision)
    return { ...SETTLED, footer: `→ ${say.change[change.state]}` }
  return {
    footer: '',
    buttons: controlButtons(say, ['accept', 'discard'], change.run_id, change.revision),
    isFinal: false,
  }
}
