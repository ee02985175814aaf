// A plan's card has all that the page's has. Nothing is cut, because the chairman approves all of it.
import type { PlanCard } from '../../domain/company/messages.ts'
import type { BugfixFacts } from '../../domain/runs/bugfix.ts'
import { amendmentHeading, amendmentLines } from '../../domain/text/amendment.ts'
import { cautionLines } from '../../domain/text/caution.ts'
import { figure } from '../../domain/text/numbers.ts'
import { PLAN_WORDS } from '../../domain/text/plan.ts'
import { declarationLines, requirementLines } from '../../domain/text/proof.ts'
import { spelledOut } from '../terminal/clean.ts'
import { indent, paragraphs, section } from '../terminal/layout.ts'
import { facts } from './figures.ts'
import { commandLine, settingsLines } from './project.ts'

const say = PLAN_WORDS.en

/** Agents will act on these words, so a control character is shown and not dropped. */
const whole = (text: string): string => spelledOut(text.replaceAll('\r\n', '\n'))

export function planText(plan: PlanCard): string {
  const { amendment } = plan
  const project = `${plan.new_project ? say.newProject : say.project} ${whole(plan.project)}`
  const sil = `SIL ${plan.sil} (${say.sil[plan.sil]})`
  const checks = plan.checks.flatMap((command) => [
    commandLine(command),
    ...plan.cannot_run
      .filter((missing) => missing.command === command)
      .map(({ tool }) => `  cannot run here: this host has no ${whole(tool)}`),
  ])
  const actions = plan.actions.map(
    ({ command, reason }) => `${commandLine(command)}\n${indent(whole(reason))}`,
  )
  return paragraphs(
    `Plan: ${whole(plan.title)}\n${facts(project, sil, `budget ${figure(plan.budget_tokens)} tokens`)}`,
    amendment && section(amendmentHeading('en', amendment), amendmentLines('en', amendment).map(whole)),
    plan.bugfix && bugfixText(plan.bugfix),
    ...plan.tasks.map(taskText),
    section('The plan declares', declarationLines('en', plan).map(whole)),
    section('Requirements', requirementLines('en', plan.requirements).map(whole)),
    section(say.checks, checks),
    plan.cannot_run.length > 0 ? say.unverified : null,
    section('Project settings', settingsLines(plan.settings)),
    section('This replaces the setup command', plan.replaces_setup ? [commandLine(plan.replaces_setup)] : []),
    section('Outward actions, each to be approved after delivery', actions),
    section('Before you approve', cautionLines('en', plan.cautions).map(whole)),
    plan.no_sandbox ? `NO SANDBOX: commands can reach all that you can. ${whole(plan.no_sandbox)}` : '',
  )
}

function taskText(task: PlanCard['tasks'][number]): string {
  const { id, title, owner, leader, size, budget_tokens, merged, needs, paths, brief, criteria, checks } =
    task
  const listed = (label: string, values: string[] = []): string =>
    values.length > 0 ? `${label}: ${whole(values.join(', '))}` : ''
  const lines = [
    facts(
      owner,
      `led by ${leader}`,
      `size ${size}`,
      `${figure(budget_tokens)} tokens`,
      merged ? 'merged' : '',
    ),
    listed('After', needs),
    listed('Documents', paths),
    whole(brief),
    section(
      'Criteria',
      criteria.map((text) => `- ${whole(text)}`),
    ),
    section('Checks', checks.map(commandLine)),
  ]
  return section(`Task ${whole(id)}: ${whole(title)}`, lines.filter(Boolean))
}

function bugfixText({ cause, remedy, proof }: BugfixFacts): string {
  const { regression, typecheck } = proof
  return section('Bugfix', [
    `Cause: ${whole(cause)}`,
    `Remedy: ${whole(remedy)}`,
    regression
      ? `Regression test, which must fail before the fix and pass after: ${commandLine(regression.command)}\n  in ${whole(regression.files.join(', '))}`
      : `No regression test: ${whole(proof.why_no_regression)}`,
    typecheck ? `Type check: ${commandLine(typecheck)}` : `No type check: ${whole(proof.why_no_typecheck)}`,
  ])
}
