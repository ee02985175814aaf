// How a run came out, as its row or its report says, and what has become of its change since.
import type { RunRow } from '../company/rows.ts'
import type { ChangeRow } from '../projects/change.ts'
import { onlyAnswers } from '../runs/routes.ts'
import type { OutwardAction } from '../runs/outward-action.ts'
import type { EndStatus, Language } from '../runs/run.ts'
import { type Shown, shown, WORDS } from './words.ts'

export type EndState =
  | EndStatus
  | 'answered'
  | 'only_answered'
  | 'action_declined'
  | 'action_cancelled'
  | 'action_failed'
  | 'action_unknown'
  | 'discarded'
  | 'undone'

export type ChangeFate = Pick<ChangeRow, 'run_id' | 'latest_run_id' | 'state' | 'obstacle'>

interface Ending {
  status: EndStatus
  route?: string | null
  actions?: OutwardAction['outcome'][]
}

export function endStateOf(
  { status, route = null, actions = [] }: Ending,
  change?: Pick<ChangeRow, 'state'>,
): EndState {
  if (status === 'cancelled') return status
  if (actions.includes('failed')) return 'action_failed'
  if (actions.includes('unknown')) return 'action_unknown'
  if (status === 'failed') return status
  if (change?.state === 'discarded' || change?.state === 'undone') return change.state
  if (onlyAnswers(route)) return status === 'done' ? 'answered' : 'only_answered'
  if (status === 'unverified') return status
  // With no action failed, only a cancel or the removal of its work skips one.
  if (actions.includes('skipped')) return 'action_cancelled'
  return actions.includes('declined') ? 'action_declined' : 'done'
}

/** For a sentence about a run that has ended, such as "It ended as answered". */
export function endWord(run: Ending): string {
  return shown('en', endStateOf(run)).label.toLowerCase()
}

/** The heading of a report, or the verdict on an outward action's card. */
export function showEnding(
  language: Language,
  card: { status: EndStatus; actions?: Pick<OutwardAction, 'outcome'>[] },
  change?: Pick<ChangeRow, 'state'>,
): Shown<EndState> {
  const actions = card.actions?.map(({ outcome }) => outcome)
  return shown(language, endStateOf({ status: card.status, actions }, change))
}

/** The change that a run delivered or revised. One from before there were changes does not name its own. */
export function changeOfRun<Change extends ChangeFate>(
  run: Pick<RunRow, 'id' | 'change_id'>,
  changes: Change[],
): Change | undefined {
  return changes.find(({ run_id }) => run_id === (run.change_id ?? run.id))
}

/** Where the run's work stands now. */
export function fateText(language: Language, run: number, change: ChangeFate): string {
  const { fate, revisedBy } = WORDS[language]
  const now = fate[change.state === 'pending' && change.obstacle ? 'blocked' : change.state]
  return change.latest_run_id > run ? `${revisedBy(change.latest_run_id)} ${now}` : now
}

/** That the change of a run that waits at an outward action has been revised, while its commit stays as it was. */
export function revisedSince(
  language: Language,
  run: Pick<RunRow, 'id' | 'change_id'>,
  changes: ChangeFate[],
): { fact: string; effect: string } | null {
  const latest = changeOfRun(run, changes)?.latest_run_id ?? 0
  return latest > run.id ? WORDS[language].revisedSince(latest) : null
}
