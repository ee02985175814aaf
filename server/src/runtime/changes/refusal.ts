import { BilingualProblem } from '../../domain/problem.ts'
import type { ChangeRow, Named } from '../../domain/projects/change.ts'
import { type Answer, answerInBoth } from '../../domain/text/change-answers.ts'
import { changesById } from '../../store/changes.ts'
import type { Sql } from '../../store/database.ts'

/** A request about changes was not carried out, and nothing was altered. */
export class Refusal extends BilingualProblem {
  /** The changes that an accept would have had to take along. */
  readonly needs: number[]

  constructor(answer: Answer, needs: number[] = []) {
    super(answerInBoth(answer))
    this.needs = needs
  }
}

/** Oldest first. Refuses a revision that is no longer the latest. */
export async function findNamed(sql: Sql, named: Named[]): Promise<ChangeRow[]> {
  const changes = await changesById(
    sql,
    named.map(({ run_id }) => run_id),
  )
  for (const { run_id, revision } of named) {
    const change = changes.find((each) => each.run_id === run_id)
    if (!change) throw new Refusal((say) => say.noChange(run_id))
    if (revision && revision !== change.revision) throw new Refusal((say) => say.revised(change, revision))
  }
  return changes
}

/** For a change whose state does not allow what was asked. */
export function wrongState(change: ChangeRow): Refusal {
  return new Refusal((say) => {
    const { run_id, state } = change
    if (state === 'discarded') return say.isDiscarded(change)
    return { pending: say.isPending, accepted: say.isAccepted, undone: say.isUndone }[state](run_id)
  })
}

export const runsOf = (changes: ChangeRow[]): number[] => changes.map(({ run_id }) => run_id)
