import { plainText } from '../../domain/excerpt.ts'
import type { CheckResult } from '../../domain/runs/check.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { unique } from '../../domain/unique.ts'
import { ownChecks, withStanding } from '../../pipeline/tasks/checks.ts'
import { BOUNDS, fairShare, fence, headed, named, paragraphs, quoteList, quoteOutput } from './layout.ts'

export function specification({ spec }: Task): string {
  const criteria = spec.criteria.map((criterion, index) => `${index + 1}. ${criterion}`).join('\n')
  return paragraphs(
    headed(`Task ${named(spec.id)}: ${named(spec.title)}`, fence(plainText(spec.brief))),
    headed('Where its documents go. Nothing else may change', quoteList(spec.paths ?? [])),
    spec.kind &&
      `The plan declares that it changes no behaviour (${spec.kind}), so no check has to fail without it.`,
    headed('Existing tests that it may change or remove', quoteList(spec.changes_tests ?? [])),
    headed('Criteria', criteria ? fence(plainText(criteria)) : 'None are listed: go by the brief.'),
  )
}

/** The task's own checks, then the setup command and the standing checks. */
export function allChecks(run: Run, task: Task): string[] {
  return unique([...ownChecks(task), ...withStanding(run, [])])
}

export function baselineOf(run: Run, command: string): CheckResult['outcome'] | undefined {
  return run.baseline.find((check) => check.command === command)?.outcome
}

const OUTPUTS_SHOWN = 10

export function outputsOf(results: CheckResult[], maxChars: number = BOUNDS.output): string {
  const shown = results.slice(0, OUTPUTS_SHOWN)
  const share = Math.min(
    fairShare(
      shown.map(({ output }) => output),
      BOUNDS.outputs,
    ),
    maxChars,
  )
  const rest = results.slice(OUTPUTS_SHOWN).map(({ command }) => `$ ${command}`)
  return paragraphs(
    ...shown.map(({ command, output }) => `Output of ${named(command)}:\n${quoteOutput(output, share)}`),
    rest.length > 0 && `[cut: the output of these is not shown]\n${quoteList(rest)}`,
  )
}
