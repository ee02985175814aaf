import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { NO_SETTINGS } from '../../../server/src/domain/projects/project.ts'
import { dependenciesOf } from '../../../server/src/proof/depends.ts'
import { watchLeftovers } from '../../../server/src/runner/leftovers.ts'
import { rowsOf, sortOut } from '../../../server/src/runtime/proofs/reuse.ts'
import { scratchFolder } from '../../support/scratch.ts'

const NO_FILES = { paths: [], texts: new Map() }
const keyed = (commands) =>
  commands.map((command) => ({ command, key: command, ...dependenciesOf(command, NO_FILES) }))
const passed = (command, more = {}) => ({
  command,
  outcome: 'passed',
  exit: 0,
  left: 'nothing',
  output: '',
  ms: 1,
  ...more,
})
const failed = (command, more = {}) => passed(command, { outcome: 'failed', exit: 1, ...more })

function asking({ id = 1, judgesWork = true, isLive = true, baseline = [], ...settings } = {}) {
  const approval = { settings: { ...NO_SETTINGS, setup: 'setup', checks: ['build', 'suite'], ...settings } }
  return { run: { id, approval, baseline, tasks: [], fixedChecks: [] }, judgesWork, isLive }
}

function kept(results, how = {}, age_ms = 0) {
  const all = results[0].command === 'setup' ? results : [passed('setup'), ...results]
  const rows = rowsOf(asking(how), keyed(all.map(({ command }) => command)), all, true)
  return rows.map((row) => ({ ...row, age_ms }))
}

const toRun = (rows, commands, how = {}) =>
  sortOut(asking(how), keyed(['setup', ...commands]), rows)
    .toRun.map(({ command }) => command)
    .join(' ')

test('only what is not known runs, after the setup and whatever it may use', () => {
  const rows = kept([passed('build', { left: 'files' }), passed('suite', { left: 'coverage' })])
  expect(toRun(rows, ['build', 'suite'])).toBe('')
  expect(toRun(rows, ['build', 'suite', 'own'])).toBe('setup build own')
  expect(toRun(rows, ['build', 'suite', 'coverage report'])).toBe('setup build suite coverage report')
  expect(toRun(kept([passed('suite')], { ports: [5432] }), ['suite', 'own'], { ports: [5432] })).toBe(
    'setup suite own',
  )
})

test('a result does not stand with other preparations than it had', () => {
  expect(toRun(kept([passed('build', { left: 'files' }), passed('suite')]), ['suite'])).toBe('setup suite')
  expect(toRun(kept([passed('suite')]), ['build', 'suite'])).toBe('setup build suite')
  expect(toRun(kept([passed('b')]), ['a', 'b'])).toBe('setup a')
  const atBase = { judgesWork: false }
  expect(toRun(kept([failed('b')], atBase), ['a', 'b'], atBase)).toBe('setup a b')
})

test("a failure that may be the machine's does not stick", () => {
  const atBase = { judgesWork: false }
  const rows = kept([failed('suite')], atBase)
  expect(rows.map(({ shared_ms }) => shared_ms > 0)).toEqual([true, false])
  expect(toRun(rows, ['suite'], atBase)).toBe('')
  expect(toRun(rows, ['suite'])).toBe('setup suite')
  expect(toRun(rows, ['suite'], { ...atBase, isLive: false })).toBe('setup suite')
  expect(toRun(kept([failed('suite')], atBase, 2 * 3_600_000), ['suite'], atBase)).toBe('setup suite')
  expect(toRun(kept([failed('suite', { exit: 'timeout' })], atBase), ['suite'], atBase)).toBe('setup suite')
  expect(toRun(kept([failed('suite')]), ['suite'])).toBe('setup suite')
  expect(toRun(kept([failed('suite')]), ['suite'], { baseline: [failed('suite')] })).toBe('')
  expect(kept([failed('setup'), passed('suite')])).toHaveLength(1)
})

test('a check that rewrote files is judged again on work that it was not judged on', () => {
  const rewrote = [passed('suite', { rewrote: ['app.js'] })]
  expect(toRun(kept(rewrote), ['suite'])).toBe('')
  expect(toRun(kept(rewrote), ['suite'], { id: 2, judgesWork: false })).toBe('')
  expect(toRun(kept(rewrote), ['suite'], { id: 2 })).toBe('setup suite')
  expect(toRun(kept(rewrote, { judgesWork: false }), ['suite'])).toBe('setup suite')
})

test.for([
  ['npm run lint', true],
  ['npx commitlint --from main', true],
  ['test "$(git describe --tags)" = v1', true],
  ['git -C . diff --check origin/main', true],
  ['npx vitest run --changed main', true],
  ['npm test', false],
  ['make all && git diff --exit-code', false],
  ['git rev-parse HEAD^{tree} && git log -1 --format=%T', false],
  ['node --test test/affected.test.js', false],
])('whether %s reads history', ([command, readsHistory]) => {
  const scripts = { lint: 'eslint . && git log -1 --format=%s | grep -q :', test: 'node --test' }
  const texts = new Map([['package.json', JSON.stringify({ scripts })]])
  expect(dependenciesOf(command, { paths: [...texts.keys()], texts })).toMatchObject({ readsHistory })
})

test('what a check leaves is told from caches', () => {
  const root = scratchFolder()
  function write(...files) {
    for (const file of files.map((each) => path.join(root, each))) {
      mkdirSync(path.dirname(file), { recursive: true })
      writeFileSync(file, 'x', { flag: 'a' })
    }
  }
  write('src/a.py', 'dist/a.js', 'node_modules/x/index.js')
  const leftBy = watchLeftovers(root)
  const after = (...files) => (write(...files), leftBy())

  expect(after('src/__pycache__/a.pyc', '.pytest_cache/v', 'node_modules/.cache/x')).toBe('caches')
  expect(after('coverage/lcov.info', '.coverage')).toBe('coverage')
  expect(after('dist/a.js')).toBe('files')
  expect(after('node_modules/.prisma/client.js')).toBe('files')
  expect(after()).toBe('nothing')
})

test.for([
  ['pip install -e .', true],
  ['npm run types', true],
  ['node --test install.test.js', false],
])('whether %s prepares something out of sight', ([command, prepares]) => {
  const texts = new Map([['package.json', JSON.stringify({ scripts: { types: 'prisma generate' } })]])
  expect(dependenciesOf(command, { paths: [...texts.keys()], texts })).toMatchObject({ prepares })
})
