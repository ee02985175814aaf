import { globSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'

const SOURCE = path.resolve(import.meta.dirname, '../server/src')

/** A folder may import from its own row and the rows below. Loose files beside them are plumbing for all. */
const LAYERS = [
  ['cli'],
  ['supabase', 'http', 'backup', 'push'],
  ['runtime', 'office'],
  ['store', 'runner', 'adapters', 'workspace', 'staff', 'memory', 'sandbox', 'terminals'],
  ['prompts', 'guards'],
  ['pipeline'],
  ['domain'],
]
const PURE = ['prompts', 'guards', 'pipeline', 'domain']

const files = globSync('**/*.ts', { cwd: SOURCE }).map((file) => {
  const text = readFileSync(path.join(SOURCE, file), 'utf8')
  const imports = [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) =>
    name.startsWith('.') ? `./${path.join(path.dirname(file), name)}` : name,
  )
  return { file, folder: file.split('/')[0], text, imports }
})
const rowOf = (folder: string) => LAYERS.findIndex((row) => row.includes(folder))
const where = (found: (file: (typeof files)[0]) => unknown) => files.filter(found).map(({ file }) => file)

test('every folder has a layer, and imports run one way', () => {
  expect(where(({ file, folder }) => file.includes('/') && rowOf(folder) < 0)).toEqual([])
  const upwards = (folder: string) => (name: string) => {
    const row = name.startsWith('./') ? rowOf(name.split('/')[1]) : -1
    return row >= 0 && row < rowOf(folder)
  }
  expect(where(({ folder, imports }) => imports.some(upwards(folder)))).toEqual([])
})

test('the pipeline, the prompts and the guards touch no I/O, clock or randomness', () => {
  const allowed = new RegExp(
    `^(\\./(${PURE.join('|')})/|zod|xstate|immer|shell-quote|unbash|fastest-levenshtein|node:(util|path))`,
  )
  const pure = ({ folder }) => PURE.includes(folder)
  expect(where((file) => pure(file) && !file.imports.every((name) => allowed.test(name)))).toEqual([])
  expect(
    where((file) => pure(file) && /Date\.now|new Date\(\)|Math\.random|randomUUID/.test(file.text)),
  ).toEqual([])
})

test('the page imports nothing of the server but its domain', () => {
  const web = path.resolve(SOURCE, '../web')
  const imported = globSync('src/**/*.{ts,tsx}', { cwd: web }).flatMap((file) =>
    [...readFileSync(path.join(web, file), 'utf8').matchAll(/(?:from |import[ (])'(\.[^']+)'/g)].map(
      ([, name]) => path.join(path.dirname(file), name),
    ),
  )
  expect(imported.length).toBeGreaterThan(0)
  expect(imported.filter((name) => !/^(src|\.\.\/src\/domain)\//.test(name))).toEqual([])
})

test('only the store imports pg-boss', () => {
  expect(where(({ imports }) => imports.includes('pg-boss'))).toEqual(['store/jobs.ts'])
})
