// A change's preview as the page knows it. It is read only while the conversation holds a request for it.
import type { ChangeRow } from '../../../src/domain/projects/change.ts'
import type { PreviewLink, PreviewRow } from '../../../src/domain/projects/preview.ts'
import { replyTo } from '../data/answers.ts'
import { db } from '../data/client.ts'
import { logPace } from '../data/logs.ts'
import { messages } from '../data/messages.ts'
import { rowsOf } from '../data/pages.ts'
import { usePolling } from '../data/polling.ts'

const ANSWER_MS = 700
/** How much less often one that runs is read than a log. */
const RUNNING_SLOWER = 2

export interface Preview {
  /** Undefined until the server has answered the latest request. */
  row: PreviewRow | undefined
  isStarting: boolean
}

export function usePreview({ run_id, latest_run_id }: ChangeRow): Preview {
  const asked = messages.rows.value.findLast(
    (row) =>
      row.msg_type === 'control' &&
      /^(stop_)?try$/.test(row.content) &&
      [run_id, latest_run_id].includes(row.run_id ?? 0),
  )
  const isRefused = replyTo(asked) !== undefined
  const isAnswered = (row: PreviewRow | null | undefined): boolean =>
    !asked ||
    isRefused ||
    (asked.content === 'try'
      ? (row?.message_id ?? 0) >= asked.id
      : row !== undefined && (row?.state ?? 'stopped') === 'stopped')

  const { value } = usePolling<PreviewRow | null>(
    async () =>
      (asked && (await rowsOf<PreviewRow>(db.from('previews').select().eq('run_id', run_id)))[0]) ?? null,
    (row) => {
      if (!isAnswered(row)) return ANSWER_MS
      if (row?.state === 'starting') return logPace()
      return row?.state === 'running' ? RUNNING_SLOWER * logPace() : null
    },
    [run_id, asked?.id, isRefused],
  )
  const isPending = asked?.content === 'try' && !isAnswered(value) && value?.state !== 'running'
  // A host that dies cannot say that its preview has stopped.
  const isOver = value?.state === 'running' && Date.parse(value.ends_at ?? '') < Date.now()
  const row = isPending || isOver ? undefined : (value ?? undefined)
  return { row, isStarting: isPending || row?.state === 'starting' }
}

export const isOnHost = (): boolean => ['127.0.0.1', 'localhost', '[::1]'].includes(location.hostname)

/** The way that this page came by goes first. */
export function inOrderOfUse(links: PreviewLink[]): PreviewLink[] {
  const own = isOnHost() ? 'local' : location.protocol === 'http:' ? 'lan' : 'public'
  const rank = ({ way, url }: PreviewLink): number =>
    way !== own ? 2 : Number(new URL(url).hostname !== location.hostname)
  return links.toSorted((a, b) => rank(a) - rank(b))
}
