// What a call is told of the answers and the change that the order is about.
import { isDropped } from '../../domain/projects/change.ts'
import type { Earlier } from '../../domain/runs/revision.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Briefing } from './briefing.ts'
import { quoteDiff } from './diff.ts'
import { BOUNDS, fence, headed, named, oneLine, paragraphs, quote, quoteList } from './layout.ts'

/** Intake needs only enough of an answer to route what follows it. */
const ANSWER_CHARS = { intake: { latest: 1500, older: 200 }, other: { latest: BOUNDS.list, older: 2000 } }

const STATES: Record<Earlier['state'], string> = {
  pending:
    'It is pending, and work on it becomes its next revision. These words still bind you, except where later ones, or the order above, say otherwise.',
  accepted: 'It is accepted, so work on it is a new change.',
  discarded: 'The chairman discarded it. Bring back none of it that the order above does not ask for.',
  undone: 'The chairman undid it. Bring back none of it that the order above does not ask for.',
}

export function earlierAnswers({ run: { answered }, call }: Briefing): string {
  const { latest, older } = ANSWER_CHARS[call.kind === 'intake' ? 'intake' : 'other']
  return headed(
    'Questions that were answered just before this order, oldest first',
    answered.length > 0 && 'The order may refer to them. They changed no file, and order nothing themselves.',
    ...answered.map(({ said, answer }, index) => {
      const bound = index === answered.length - 1 ? latest : older
      return paragraphs(
        'Asked:',
        ...said.map((text) => quote(text, bound)),
        'Answered:',
        quote(answer, bound),
      )
    }),
  )
}

export function earlierConversation({ earlier }: Run): string {
  if (!earlier) return ''
  const { run_id, title, state, conversation, obstacle } = earlier
  return paragraphs(
    headed(
      "The chairman's earlier words",
      `The order was sent about change ${run_id}, ${named(title)}. ${STATES[state]}`,
      ...conversation.map(({ said, summary }) =>
        paragraphs(
          'The chairman said:',
          ...said.map(fence),
          summary.trim() && `Its workers reported, not speaking for the chairman:\n\n${quote(summary, 2000)}`,
        ),
      ),
    ),
    obstacle?.cause === 'checks' &&
      headed(
        'Why that change could not be accepted',
        "These checks passed when it was delivered, and fail with it on the chairman's branch as that is now. They must pass.",
        quoteList(obstacle.names.map((command) => `$ ${command}`)),
      ),
  )
}

/** For those who decide how it is revised. */
export function earlierScope({ earlier }: Run): string {
  if (!earlier || isDropped(earlier)) return ''
  return headed(
    "The earlier change's files, and the checks that were approved for it",
    quoteList(earlier.files.map(oneLine), BOUNDS.files),
    quoteList(earlier.approved.checks.map((command) => `$ ${command}`)),
  )
}

export function earlierDiffs({ run, earlierDiff = [], revisionDiff = [] }: Briefing): string {
  return paragraphs(
    headed(
      "The earlier change's diff",
      earlierDiff.length > 0 &&
        run.revision?.carry &&
        'It conflicts with what has been done since. The first task to start is given it, with its conflicts, and no other folder holds it until that task is merged.',
      quoteDiff(earlierDiff),
    ),
    headed(
      'What this revision altered in the earlier change',
      revisionDiff.length > 0 &&
        'The diff further down is the whole change as it now stands. Judge all of it.',
      quoteDiff(revisionDiff),
    ),
  )
}
