import type { MessageRow } from '../../domain/company/rows.ts'
import { AnswerPayload } from '../../domain/runs/answer.ts'
import { ANSWER_WORDS, doubtAbout, readAt } from '../../domain/text/answer.ts'
import { clean } from '../terminal/clean.ts'

/** The lines under an answer. Empty for any other message. */
export function answerFooter({ payload, run_id }: MessageRow): string {
  const answer = AnswerPayload.safeParse(payload).data
  if (!answer) return ''
  const { sources } = answer
  const lines = [
    sources && readAt('en', sources),
    sources && doubtAbout('en', sources),
    `${ANSWER_WORDS.en.unchanged} To have this done as a change: echelon implement ${run_id}`,
  ]
  return `\n\n${clean(lines.filter(Boolean).join('\n'))}`
}
