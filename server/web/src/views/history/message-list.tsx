import type { VNode } from 'preact'
import { formatDateTime } from '../../i18n.ts'
import { nameOf, sessionName, words as shared } from '../../words.ts'
import { excerpt, marked } from './marks.tsx'
import type { Found } from './search.ts'
import { t } from './words.ts'

/** The `agent_id` of mail is its recipient. */
function authorOf({ msg_type, agent_id, session }: Found): string {
  if (msg_type === 'mail')
    return session ? `@${session}` : `${shared().outside(null)} → ${sessionName(agent_id)}`
  return msg_type === 'user_message' ? t().you : nameOf(agent_id)
}

function linkOf({ run_id, msg_type, mail }: Found): string | undefined {
  if (run_id !== null) return `#/run/${run_id}`
  if (mail) return `#/mail/${mail}`
  return msg_type === 'mail' ? '#/mail' : undefined
}

export function MessageList({ rows, words }: { rows: Found[]; words: string[] }): VNode {
  return (
    <ul class="v-rows">
      {rows.map((row) => (
        <li key={row.id}>
          <a href={linkOf(row)}>
            <strong>{authorOf(row)}</strong>
            <span class="chip">{t().types[row.msg_type]}</span>
            <p>{marked(excerpt(row.content, words), words)}</p>
            <span class="v-facts num">
              {row.run_id !== null && <span>#{row.run_id}</span>}
              <time dateTime={row.created_at}>{formatDateTime(row.created_at)}</time>
            </span>
          </a>
        </li>
      ))}
    </ul>
  )
}
