// What one `.on('postgres_changes', …)` of a client asks for.
import { z } from 'zod'
import type { Change, Table } from './changes.ts'

export const Wanted = z.looseObject({
  event: z.string(),
  schema: z.string(),
  table: z.string().optional(),
  filter: z.string().optional(),
})
export type Wanted = z.infer<typeof Wanted>

const compare = (value: unknown, text: string): number =>
  typeof value === 'number'
    ? value - Number(text)
    : Number(String(value) > text) - Number(String(value) < text)

const OPERATORS = new Map<string, (value: unknown, text: string) => boolean>([
  ['eq', (value, text) => compare(value, text) === 0],
  ['neq', (value, text) => compare(value, text) !== 0],
  ['lt', (value, text) => compare(value, text) < 0],
  ['lte', (value, text) => compare(value, text) <= 0],
  ['gt', (value, text) => compare(value, text) > 0],
  ['gte', (value, text) => compare(value, text) >= 0],
  [
    'in',
    (value, list) =>
      list
        .slice(1, -1)
        .split(',')
        .some((text) => compare(value, text.trim()) === 0),
  ],
])

/** Throws, in words for the subscriber, when the request could never match. */
export function matcherFor(wanted: Wanted, tables: Table[]): (change: Change) => boolean {
  const fits = (pattern: string | undefined, name: string): boolean =>
    pattern === undefined || pattern === '*' || pattern === name
  const covered = tables.filter(({ schema, name }) => fits(wanted.schema, schema) && fits(wanted.table, name))
  if (covered.length === 0) {
    const names = tables.map(({ schema, name }) => `${schema}.${name}`).join(', ')
    throw new Error(`${wanted.schema}.${wanted.table} sends no changes. These tables do: ${names}.`)
  }
  const passes = wanted.filter ? filterFor(wanted.filter, covered) : () => true
  return (change) =>
    fits(wanted.schema, change.schema) &&
    fits(wanted.table, change.table) &&
    fits(wanted.event.toUpperCase(), change.type) &&
    passes(change)
}

function filterFor(filter: string, tables: Table[]): (change: Change) => boolean {
  const [, column = '', operator = '', text = ''] = /^(\w+)=(\w+)\.(.*)$/s.exec(filter) ?? []
  const test = OPERATORS.get(operator)
  if (!test || !tables.some(({ columns }) => columns.some(({ name }) => name === column))) {
    const operators = [...OPERATORS.keys()].join(', ')
    throw new Error(`Cannot filter by "${filter}". Write column=operator.value, with one of ${operators}.`)
  }
  return ({ record, old_record }) => {
    const value = (record ?? old_record)?.[column] ?? null
    return value !== null && test(value, text)
  }
}
