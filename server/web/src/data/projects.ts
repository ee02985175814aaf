// Realtime does not carry the projects, so the page reads them again when something else shows that they changed.
import { computed } from '@preact/signals'
import { db } from './client.ts'
import { draftOf } from './draft.ts'
import { runs } from './live.ts'
import { messages } from './messages.ts'
import { readRows } from './pages.ts'

/** Changes when the server has added or altered a project, and when a run gains or loses one. */
export const projectsMark = computed(() => {
  const answer = messages.rows.value.findLast(
    ({ payload }) => payload.done === true && 'project_id' in payload,
  )
  return [answer?.id, ...new Set(runs.value.flatMap(({ project_id }) => project_id ?? []))].join()
})

export async function readProjectNames(signal: AbortSignal): Promise<string[]> {
  const rows = await readRows<{ name: string }>(
    () => db.from('projects').select('name').order('name'),
    signal,
  )
  return rows.map(({ name }) => name)
}

/** The name of the project that new orders go to. Empty leaves the choice to the CEO. */
export const orderProject = draftOf('order.project', '')
