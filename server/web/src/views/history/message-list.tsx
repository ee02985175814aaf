import type { VNode } from 'preact'
import { formatDateTime } from '../../i18n.ts'
import { nameOf } from '../../words.ts'
import { excerpt, marked } from './marks.tsx'
import type { Found } from './search.ts'
import { t } from './words.ts'

export function MessageList({ rows, words }: { rows: Found[]; words: string[] }): VNode {
  return (
    <ul class="v-rows">
      {rows.map(({ id, run_id, agent_id, msg_type, content, created_at }) => (
        <li key={id}>
          <a href={run_id === null ? undefined : `#/run/${run_id}`}>
            <strong>{msg_type === 'user_message' ? t().you : nameOf(agent_id)}</strong>
            <span class="chip">{t().types[msg_type]}</span>
            <p>{marked(excerpt(content, words), words)}</p>
            <span class="v-facts num">
              {run_id !== null && <span>#{run_id}</span>}
              <time dateTime={created_at}>{formatDateTime(created_at)}</time>
            </span>
          </a>
        </li>
      ))}
    </ul>
  )
}
