// What a task's proof is about: its change, its checks' results, and what the plan declared.
import type { Baseline, CheckResult } from '../../domain/runs/check.ts'
import type { TaskKind, Trial } from '../../domain/runs/proof.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { ownChecks } from '../tasks/checks.ts'
import { commitOf } from '../tasks/review.ts'

export interface Subject {
  base: string
  commit: string
  /** Where the checks start, from the repository's root. */
  folder: string
  setup: string | null
  /** Checks reach services of the machine, in which one may prepare something for the next. */
  usesServices: boolean
  /** The checks on `commit`, without the setup command. */
  results: CheckResult[]
  /** The same checks before the task. Unless `isBeforeExact`, some ran on an earlier commit than `base`. */
  before: Baseline[]
  isBeforeExact: boolean
  own: string[]
  /** The checks that cover the order's requirements. */
  required: string[]
  kind: TaskKind | null
  /** The one check that must fail without a fix, and its files. */
  regression: string | null
  tests: string[]
  declared: string[]
  approved: string[]
  /** A repair keeps what the task's first commit showed. */
  earlier: { trial: Trial; failing: string[] } | null
}

function kindOf({ kind, paths }: Task['spec']): TaskKind | null {
  return kind ?? (paths ? 'document' : null)
}

export function subjectOf(run: Run, task: Task): Subject {
  const { base, proof, spec } = task
  if (base === null) throw new Error(`Task ${spec.id} has no base commit`)
  const setup = run.approval?.settings.setup ?? null
  const own = ownChecks(task)
  const regression = run.approval?.proof?.regression
  const isRepair = task.landed !== null && task.carry === null
  return {
    base,
    commit: commitOf(task),
    folder: run.project?.folder ?? '',
    setup,
    usesServices: !!run.approval?.settings.ports.length,
    results: task.results.filter(({ command }) => command !== setup || own.includes(command)),
    before: resultsBefore(run, task),
    isBeforeExact: base === run.base && task.carryFrom === null,
    own,
    required: run.approval?.requirements.flatMap(({ check }) => check ?? []) ?? [],
    kind: kindOf(spec),
    regression: regression?.task === spec.id ? regression.command : null,
    tests: regression?.files ?? [],
    // A task may carry the others' work over a conflict.
    declared: run.tasks.flatMap((each) => each.spec.changes_tests ?? []),
    approved: run.tasks.flatMap((each) => each.approved),
    earlier: isRepair && proof ? { trial: proof.trials.seen_failing, failing: proof.failing } : null,
  }
}

function resultsBefore(run: Run, task: Task): Baseline[] {
  const landed = run.tasks.find((other) => other.stage === 'merged' && other.landed?.commit === task.base)
  if (landed && landed !== task) return [...landed.results, ...run.baseline]
  if (task.base === run.base && task.carryFrom === null) return run.baseline
  // Others have changed the tests since the baseline, and may have removed some.
  const mayBeFewer = task.carryFrom !== null || run.tasks.some(({ proof }) => proof?.changed.length)
  return mayBeFewer ? run.baseline.map(({ counts: _counts, ...rest }) => rest) : run.baseline
}
