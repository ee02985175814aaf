// What one `.on('postgres_changes', …)` of a client asks for.
import { z } from 'zod'
import { readFilter } from './change-filter.ts'
import type { Table } from './changes.ts'

const EVENTS = ['*', 'INSERT', 'UPDATE', 'DELETE']

export const Wanted = z.looseObject({
  event: z.string(),
  schema: z.string(),
  table: z.string().optional(),
  filter: z.string().optional(),
})
export type Wanted = z.infer<typeof Wanted>

export interface Binding {
  id: number
  event: string
  tables: Table[]
  /** SQL about the row `item`. All of them must hold. */
  conditions: string[]
}

/** Throws, in words for the subscriber, when the request could never match. */
export function bindingOf(wanted: Wanted & { id: number }, published: Table[]): Binding {
  const event = wanted.event.toUpperCase()
  if (!EVENTS.includes(event))
    throw new Error(`There is no event "${wanted.event}". Write one of ${EVENTS.join(', ')}.`)
  const fits = (pattern: string | undefined, name: string): boolean =>
    pattern === undefined || pattern === '*' || pattern === name
  let tables = published.filter(({ schema, name }) => fits(wanted.schema, schema) && fits(wanted.table, name))
  if (tables.length === 0) {
    const names = published.map(({ schema, name }) => `${schema}.${name}`).join(', ')
    throw new Error(`${wanted.schema}.${wanted.table} sends no changes. These tables do: ${names}.`)
  }
  const conditions = readFilter(wanted.filter ?? '')
  for (const { column } of conditions) {
    tables = tables.filter(({ columns }) => columns.some(({ name }) => name === column))
    if (tables.length === 0)
      throw new Error(`There is no column "${column}" to filter by. docs/api.md lists the columns.`)
  }
  return { id: wanted.id, event, tables, conditions: conditions.map(({ sql }) => sql) }
}
