// The facts that go up with a report. They come from the run, never from an agent's prose.
import type { ReportCard } from '../../domain/company/messages.ts'
import type { CheckResult, FileChange } from '../../domain/runs/check.ts'
import type { FileNote } from '../../domain/runs/file-note.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { mergeCommand } from '../../domain/text/change-answers.ts'
import { unique } from '../../domain/unique.ts'
import { isOnlySetup } from './checks.ts'
import { openFindings } from './findings.ts'
import { bugfixFacts } from './regression.ts'

export function deliveredCommit(run: Run): string | null {
  return run.isDelivered ? run.head : null
}

export function taskFacts(tasks: Task[]): Record<string, unknown> {
  return {
    tasks: tasks.map(({ spec }) => spec.id),
    files: unique(tasks.flatMap(({ files }) => files.map(({ path }) => path))),
    checks: latestResults(tasks).map(({ command, outcome }) => ({ command, outcome })),
    auto_fixes: tasks.reduce((sum, task) => sum + task.autoFixes, 0),
    tokens: tasks.reduce((sum, task) => sum + task.tokens, 0),
  }
}

export function reportCard(
  run: Run,
  ending: NonNullable<Run['ending']>,
  summary: string,
): Omit<ReportCard, 'opening' | 'proofs' | 'requirements'> {
  const commit = deliveredCommit(run)
  const changes = commit ? run.files : undeliveredFiles(run)
  const { project, branch } = run
  return {
    ...ending,
    reason: ending.reasons[run.language],
    summary,
    project: project?.name ?? null,
    workspace: project?.path ?? null,
    commit,
    branch,
    merge_command: project && commit && branch ? mergeCommand(project, branch) : null,
    change: run.change,
    run_command: commit ? (run.approval?.settings.run ?? null) : null,
    files: unique(changes.map(({ path }) => path)),
    changes,
    file_notes: fileNotes(run.tasks),
    kept: run.kept ?? [],
    ...checkedFacts(run),
    actions: run.actions.map(({ request: _request, outgoing: _outgoing, ...action }) => action),
    bugfix: bugfixFacts(run),
    auto_fixes: run.autoFixes,
    calls: run.calls,
    tokens: run.tokens,
    cost_usd: run.costUsd,
    unpriced: run.unpriced,
    estimated: run.estimated,
    seconds: Math.round((run.now - run.startedAt) / 1000),
  }
}

export function checkedFacts(run: Run): Pick<ReportCard, 'launch' | 'findings' | 'checks'> {
  const results = deliveredCommit(run) ? run.results : latestResults(run.tasks, run.results)
  return {
    launch: run.launch && { output: run.launch.output, screenshots: run.launch.screenshots },
    findings: openFindings(run.tasks),
    checks: results.map(({ left: _left, ...result }) => ({
      ...result,
      ...(isOnlySetup(run, result.command) && { is_setup: true }),
      baseline: run.baseline.find(({ command }) => command === result.command)?.outcome ?? null,
    })),
  }
}

/** Each path once, as the first branch has it. Where the work could not be kept, as its tasks last committed it. */
function undeliveredFiles({ kept, tasks }: Run): FileChange[] {
  const all = kept?.flatMap(({ changes }) => changes) ?? tasks.flatMap(({ files }) => files)
  return [...Map.groupBy(all, ({ path }) => path).values()].flatMap((same) => same.slice(0, 1))
}

function fileNotes(tasks: Task[]): FileNote[] {
  const notes = tasks
    .flatMap((task) => task.notes)
    .map(({ path, reason, detail }) => ({ path, reason, detail }))
  return [...new Map(notes.map((note) => [`${note.reason} ${note.path}`, note])).values()]
}

/** One result for each command. Where tasks differ, a failure is the one that is shown. */
function latestResults(tasks: Task[], others: CheckResult[] = []): CheckResult[] {
  const byCommand = new Map<string, CheckResult>()
  for (const result of [...tasks.flatMap(({ results }) => results), ...others]) {
    if (byCommand.get(result.command)?.outcome !== 'failed') byCommand.set(result.command, result)
  }
  return [...byCommand.values()]
}
