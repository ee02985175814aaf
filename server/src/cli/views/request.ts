import { ActionCard, AndonCard, PlanCard } from '../../domain/messages.ts'
import type { MessageRow } from '../../domain/rows.ts'
import { clean, oneLine } from '../terminal/clean.ts'
import { indent, paragraphs, section, table } from '../terminal/layout.ts'
import { facts, figure } from './figures.ts'
import { commandLine, settingsLines } from './project.ts'

/** The card of an approval request. A kind with no card of its own shows its `content`. */
export function requestText({ content, payload }: MessageRow): string {
  const plan = PlanCard.safeParse(payload)
  if (plan.success) return planText(plan.data)
  const action = ActionCard.safeParse(payload)
  if (action.success) return actionText(action.data)
  const andon = AndonCard.safeParse(payload)
  const opinions = andon.data?.opinions.map(({ agent, reason }) => `${agent}: ${reason}`) ?? []
  return paragraphs(content, section('Superiors said', opinions))
}

export function decisionHint(run: number, request: number): string {
  return section('Decide with one of:', [
    `echelon approve ${run} --request ${request}`,
    `echelon revise ${run} --request ${request} "what to change"`,
    `echelon reject ${run} --request ${request}`,
  ])
}

function planText(plan: PlanCard): string {
  const project = `${plan.new_project ? 'New project' : 'Project'} ${oneLine(plan.project)}`
  const tasks = plan.tasks.map((task) => [
    task.id,
    task.owner,
    task.size,
    figure(task.budget_tokens),
    task.merged ? '(merged)' : task.needs.join(', '),
    task.title,
  ])
  const checks = plan.checks.map((command) => {
    const missing = plan.cannot_run.find((entry) => entry.command === command)
    return (
      commandLine(command) + (missing ? `\n  cannot run here: this host has no ${oneLine(missing.tool)}` : '')
    )
  })
  const actions = plan.actions.map(
    ({ command, reason }) => `${commandLine(command)}\n  ${oneLine(reason, 500)}`,
  )
  return paragraphs(
    `Plan: ${oneLine(plan.title, 300)}\n${facts(project, `SIL ${plan.sil}`, `budget ${figure(plan.budget_tokens)} tokens`)}`,
    indent(table([['TASK', 'OWNER', 'SIZE', 'TOKENS', 'NEEDS', 'TITLE'], ...tasks])),
    section('Checks that will run', checks),
    section('Project settings', settingsLines(plan.settings)),
    section('This replaces the setup command', plan.replaces_setup ? [commandLine(plan.replaces_setup)] : []),
    section('Outward actions, each to be approved after delivery', actions),
    plan.no_sandbox ? `NO SANDBOX: commands can reach all that you can. ${clean(plan.no_sandbox)}` : '',
  )
}

function actionText({ by, command, reason, commit, status, reasons }: ActionCard): string {
  return paragraphs(
    `SIL 4: ${oneLine(by)} asks to run this once, with your credentials, on commit ${commit.slice(0, 10)}`,
    indent(`${commandLine(command)}\n${clean(reason)}`),
    clean(`The work is ${status}. ${reasons.en}`),
  )
}
