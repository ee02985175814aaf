import type { VNode } from 'preact'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import { startReply } from '../data/draft.ts'
import { runsById } from '../data/live.ts'
import { writeReply } from '../data/replies.ts'
import { dictionary } from '../i18n.ts'
import { Icon } from '../ui/Icon.tsx'
import { words } from '../words.ts'

const t = dictionary({
  en: {
    reply: 'Reply',
    to: (run: number) => `Reply to run ${run}`,
    followUp: 'Send my words as a follow-up',
  },
  ko: { reply: '답장', to: (run) => `실행 ${run}에 답장`, followUp: '후속 지시로 보내기' },
})

/** Names the run that a report or an answer is from, and replies to it. */
export function ReplyLine({ message }: { message: MessageRow }): VNode | null {
  const run = runsById.value.get(message.run_id ?? 0)
  if (!run) return null
  const { unused } = message.payload
  return (
    <footer class="reply-line">
      <a class="clipped" href={`#/run/${run.id}`}>
        {[words().run(run.id), run.title].filter(Boolean).join(' · ')}
      </a>
      <button class="button small quiet" aria-label={t().to(run.id)} onClick={() => startReply(run)}>
        <Icon name="reply" />
        {t().reply}
      </button>
      {typeof unused === 'string' && run.requests.length === 0 && (
        <button class="button small" onClick={() => writeReply(unused, run.id)}>
          {t().followUp}
        </button>
      )}
    </footer>
  )
}
