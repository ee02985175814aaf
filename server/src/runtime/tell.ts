// What the server tells the chairman outside any run's pipeline, stored in each language and with secrets masked.
import { CEO } from '../domain/agents/agent.ts'
import { mapStrings, storable } from '../domain/clean.ts'
import type { MessageRow } from '../domain/company/rows.ts'
import type { Said } from '../domain/runs/run.ts'
import type { Core } from './context.ts'
import { chairmansLanguage } from '../store/company.ts'
import type { Sql } from '../store/database.ts'
import { insertAlert, insertAgentMessage } from '../store/messages.ts'

interface News {
  texts: Said
  run: number | null
  /** The request that it answers. */
  parent?: Pick<MessageRow, 'id' | 'run_id'>
  payload?: object
  isFault?: boolean
  /** A fault with this name is told only once. */
  once?: string
}

export async function tell({ redact }: Core, sql: Sql, news: News): Promise<void> {
  const { run, parent, isFault, once } = news
  const payload = mapStrings({ ...news.payload, texts: news.texts }, (text) => storable(redact(text)))
  const content = payload.texts[await chairmansLanguage(sql)]
  if (!isFault)
    await insertAgentMessage(sql, { parent: parent?.id ?? null, run, from: CEO, content, payload })
  else {
    const key = once && `echelon:fault:${once}`
    await insertAlert(sql, {
      parent,
      run: run ?? undefined,
      content,
      payload: { ...payload, kind: 'error' },
      key,
    })
  }
}
