// What a bugfix's plan must name: a test that fails without the fix, and a type check.
import type { BugfixFacts, FixProof } from '../../domain/runs/bugfix.ts'
import type { TaskSpec } from '../../domain/runs/replies.ts'
import type { Run } from '../../domain/runs/run.ts'
import { unique } from '../../domain/unique.ts'

/** Of a bugfix's sections, the first holds the fix. */
export function mustProve(run: Run, domain: string): boolean {
  return run.bugfix !== null && run.sections[0]?.domain === domain
}

export function proofProblems(proof: FixProof | null | undefined, tasks: TaskSpec[]): string[] {
  if (!proof) return ['This is a bugfix, so the reply needs `proof`.']
  const { regression, typecheck } = proof
  return [
    tasks.length === 0 && 'A bugfix needs a task.',
    !regression &&
      !proof.why_no_regression.trim() &&
      'Give `proof.regression`, or say in `why_no_regression` why none is possible.',
    !typecheck &&
      !proof.why_no_typecheck.trim() &&
      'Give `proof.typecheck`, or say in `why_no_typecheck` why the project has none.',
    regression &&
      !tasks.some(({ id }) => id === regression.task) &&
      '`proof.regression.task` must be the id of one of your tasks.',
  ].filter((problem) => typeof problem === 'string')
}

/** They become the task's own checks, so the chairman approves them and no baseline excuses them. */
export function withProof(tasks: TaskSpec[], { regression, typecheck }: FixProof): TaskSpec[] {
  const owner = regression?.task ?? tasks.at(-1)?.id
  const added = [regression?.command, typecheck].filter((command) => typeof command === 'string')
  return tasks.map((task) =>
    task.id === owner ? { ...task, checks: unique([...task.checks, ...added]) } : task,
  )
}

export function bugfixFacts({ bugfix }: Run): BugfixFacts | null {
  if (!bugfix?.diagnosis || !bugfix.chosen || !bugfix.proof) return null
  return {
    cause: bugfix.diagnosis.cause,
    remedy: bugfix.chosen.title,
    proof: bugfix.proof,
    seen_failing: bugfix.seenFailing,
  }
}
