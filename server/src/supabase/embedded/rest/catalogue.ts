// The tables, views and functions that REST serves. Only names found here are written into a statement.
import pg from 'pg'
import type { Sql } from '../../../store/database.ts'
import { Unknown } from './refusal.ts'

const TABLES = `
  with keys as (
    select conname, contype, conrelid, confrelid,
      array(select attname::text from unnest(conkey) with ordinality key (number, position)
        join pg_attribute on attrelid = conrelid and attnum = number order by position) as columns,
      array(select attname::text from unnest(confkey) with ordinality key (number, position)
        join pg_attribute on attrelid = confrelid and attnum = number order by position) as targets,
      exists (select from pg_constraint other
        where other.conrelid = own.conrelid and other.contype in ('p', 'u') and other.conkey <@ own.conkey) as is_unique
    from pg_constraint own where connamespace = 'public'::regnamespace)
  select relname as name,
    (select coalesce(jsonb_agg(jsonb_build_object('name', attname, 'type', format_type(atttypid, atttypmod),
        'fallback', pg_get_expr(adbin, adrelid)) order by attnum), '[]')
      from pg_attribute left join pg_attrdef on adrelid = attrelid and adnum = attnum
      where attrelid = class.oid and attnum > 0 and not attisdropped) as columns,
    coalesce((select columns from keys where conrelid = class.oid and contype = 'p'), '{}') as "primaryKey",
    (select coalesce(jsonb_agg(jsonb_build_object('name', conname, 'columns', columns, 'table', target.relname,
        'targets', targets, 'isUnique', is_unique)), '[]')
      from keys join pg_class target on target.oid = confrelid and target.relnamespace = class.relnamespace
      where conrelid = class.oid) as "foreignKeys"
  from pg_class class where relnamespace = 'public'::regnamespace and relkind in ('r', 'p', 'v', 'm')`

const ROUTINES = `
  select proname as name, proretset as "returnsSet", prorettype = 'void'::regtype as "returnsVoid",
    (select coalesce(jsonb_agg(jsonb_build_object('name', proargnames[position], 'type', type::regtype,
        'isOptional', position > pronargs - pronargdefaults)), '[]')
      from unnest(proargtypes) with ordinality input (type, position)) as inputs
  from pg_proc where pronamespace = 'public'::regnamespace and prokind = 'f'`

export interface Catalogue {
  tables: Table[]
  routines: Routine[]
}

export interface Routine {
  name: string
  inputs: { name: string; type: string; isOptional: boolean }[]
  returnsSet: boolean
  returnsVoid: boolean
}

export interface Column {
  name: string
  type: string
  /** The SQL of its default. */
  fallback?: string | null
}

export interface Table {
  name: string
  columns: Column[]
  primaryKey: string[]
  foreignKeys: { name: string; columns: string[]; table: string; targets: string[]; isUnique: boolean }[]
}

export const quote = pg.escapeIdentifier

export async function readCatalogue(sql: Sql): Promise<Catalogue> {
  return { tables: await sql.query<Table>(TABLES), routines: await sql.query<Routine>(ROUTINES) }
}

export function tableOf(tables: Table[], name: string): Table {
  const table = tables.find((each) => each.name === name)
  if (table) return table
  throw new Unknown(404, 'PGRST205', `There is no table or view "${name}". docs/api.md lists them.`)
}

export function columnOf(table: Pick<Table, 'name' | 'columns'>, name: string, code = '42703'): Column {
  const column = table.columns.find((each) => each.name === name)
  if (column) return column
  throw new Unknown(400, code, `${table.name} has no column "${name}". docs/api.md lists the columns.`)
}
