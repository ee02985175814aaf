// The plan as the leaders have left it: what the chairman is shown, and what an approval adopts.
import type { PlanCard } from '../../domain/company/messages.ts'
import { NO_SETTINGS, type ProjectSettings } from '../../domain/projects/project.ts'
import { unseenPaths } from '../../domain/runs/caution.ts'
import type { Reply, TaskSpec } from '../../domain/runs/replies.ts'
import type { Approval, Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { unique } from '../../domain/unique.ts'
import { runBudget, taskBudget } from '../core/budget.ts'
import { isSame } from '../core/turn.ts'
import { standingChecks } from '../tasks/checks.ts'
import { bugfixFacts } from '../tasks/regression.ts'

export type PlannedTask = Pick<Task, 'spec' | 'domain' | 'leader' | 'worker'>

/** Every shell command in a leader's reply. */
export function commandsOfPlan({ tasks, settings, actions, proof }: Reply<'plan'>): string[] {
  return unique([
    ...tasks.flatMap(({ checks }) => checks),
    ...(settings?.checks ?? []),
    ...actions.map(({ command }) => command),
    settings?.setup,
    proof?.regression?.command,
    proof?.typecheck,
  ]).filter((command) => typeof command === 'string')
}

/** Leaders add to a project's settings. Only the chairman takes a standing check away. */
export function proposedSettings(run: Run): ProjectSettings | null {
  const layers = [run.project?.settings, ...run.sections.map(({ settings }) => settings)].filter(
    (layer) => !!layer,
  )
  if (layers.length === 0) return null
  return {
    setup: layers.findLast(({ setup }) => setup)?.setup ?? null,
    copy: unique(layers.flatMap(({ copy }) => copy)),
    read: unique(layers.flatMap(({ read }) => read)),
    hosts: unique(layers.flatMap(({ hosts }) => hosts)),
    ports: unique(layers.flatMap(({ ports }) => ports)),
    checks: unique(layers.flatMap(({ checks }) => checks)),
    run: layers.findLast((layer) => layer.run)?.run ?? null,
  }
}

/** The leaders' tasks, after any merged ones that they left out: merged work stays, and so do its checks. */
export function plannedTasks(run: Run): PlannedTask[] {
  const listed = run.sections.flatMap(({ tasks, domain, leader, worker }) =>
    tasks.map((spec) => ({ spec, domain, leader, worker })),
  )
  const ids = new Set(listed.map(({ spec }) => spec.id))
  return [...run.tasks.filter(({ stage, spec }) => stage === 'merged' && !ids.has(spec.id)), ...listed]
}

/** The task already under way that this one would go on with. */
export function sameTask(run: Run, spec: TaskSpec): Task | undefined {
  return run.tasks.find((task) => task.spec.id === spec.id && isSame(task.spec, spec))
}

export function proposal(run: Run): Approval {
  const tasks = plannedTasks(run)
  const settings = run.settings ?? NO_SETTINGS
  const checks = unique([...standingChecks(settings), ...tasks.flatMap(({ spec }) => spec.checks)])
  return {
    settings,
    domains: unique(tasks.map(({ domain }) => domain)),
    checks,
    sil: run.sil,
    proof: run.bugfix?.proof ?? null,
    unseen: unseenPaths(run.cautions),
    // A command that is none of the plan's checks never runs, so it covers nothing.
    requirements: run.sections
      .flatMap(({ requirements }) => requirements)
      .map(({ text, check }) => ({ text, check: check !== null && checks.includes(check) ? check : null })),
    changesTests: unique(tasks.flatMap(({ spec }) => spec.changes_tests ?? [])),
    kinds: tasks.flatMap(({ spec }) => (spec.kind ? `${spec.id} ${spec.kind}` : [])),
    taskTokens: tasks.reduce((sum, { spec }) => sum + taskBudget(run, spec), 0),
  }
}

export function planCard(run: Run): Omit<PlanCard, 'amendment'> {
  const { settings, checks, sil, taskTokens, requirements } = proposal(run)
  const setup = run.project?.settings?.setup ?? null
  return {
    kind: 'plan',
    title: run.title,
    project: run.projectName ?? '',
    new_project: run.project?.empty ?? true,
    sil,
    budget_tokens: runBudget(run, taskTokens),
    tasks: plannedTasks(run).map(({ spec, domain, leader, worker }) => ({
      ...spec,
      domain,
      leader,
      owner: worker,
      budget_tokens: taskBudget(run, spec),
      merged: sameTask(run, spec)?.stage === 'merged',
    })),
    settings,
    replaces_setup: setup === settings.setup ? null : setup,
    checks,
    requirements,
    cannot_run: run.missingTools.filter(({ command }) => checks.includes(command)),
    bugfix: bugfixFacts(run),
    no_sandbox: run.noSandbox,
    cautions: run.cautions,
    actions: run.sections.flatMap(({ actions }) => actions),
  }
}
