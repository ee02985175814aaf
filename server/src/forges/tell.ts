// What the chairman is told about pull requests, in each language.
import { CEO } from '../domain/agents/agent.ts'
import { mapStrings, storable } from '../domain/clean.ts'
import type { MessageRow } from '../domain/company/rows.ts'
import type { Said } from '../domain/runs/run.ts'
import type { Core } from '../runtime/context.ts'
import { chairmansLanguage } from '../store/company.ts'
import type { Sql } from '../store/database.ts'
import { insertAlert, insertOfficeMessage } from '../store/messages.ts'

interface News {
  texts: Said
  run: number | null
  /** The request that it answers. */
  parent?: MessageRow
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
    await insertOfficeMessage(sql, { parent: parent?.id ?? null, run, from: CEO, content, payload })
  else {
    const key = once && `echelon:forge:${once}`
    await insertAlert(sql, {
      parent,
      run: run ?? undefined,
      content,
      payload: { ...payload, kind: 'error' },
      key,
    })
  }
}
