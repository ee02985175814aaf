import { expect, test } from 'vitest'
import { failuresFor } from '../../../server/src/domain/runs/proof.ts'
import { tryChange } from './rig.ts'

const suite = (...tests) =>
  `const test = require('node:test'), assert = require('node:assert'), sum = require('./sum')\n${tests.join('\n')}\n`
const ADDS = "test('adds', () => assert.equal(sum(1, 2), 3))"
const ZERO = "test('zero', () => assert.equal(sum(0, 0), 0))"
const MORE = "test('more', () => assert.equal(sum(2, 2), 4))"
const [WRONG, RIGHT] = ['module.exports = (a, b) => a - b\n', 'module.exports = (a, b) => a + b\n']
const manifest = (script) => JSON.stringify({ scripts: { test: script } })

const BROKEN = { 'sum.js': WRONG, 'sum.test.js': suite(ADDS, ZERO) }
const WORKING = { ...BROKEN, 'sum.js': RIGHT }
const SCRIPT = { 'sum.js': WRONG, 'check.js': "require('assert').equal(require('./sum')(1, 2), 3)\n" }
const TOUCHED = { 'sum.js': `// Adds.\n${WRONG}` }
const MUL = "require('node:test')('mul', () => require('assert').equal(require('./mul')(2, 3), 6))\n"
const FROM_DATA = {
  'sum.test.js': suite(
    "for (const [a, b, c] of require('./sums.json')) test('adds', () => assert.equal(sum(a, b), c))",
  ),
  'sums.json': '[[1, 2, 3]]',
}
const NODE = { checks: ['node --test'] }

test.each([
  ['a fix', BROKEN, { 'sum.js': RIGHT }, {}, 'untouched seen_failing counted', []],
  [
    'a fix with renamed and added tests',
    BROKEN,
    { 'sum.js': RIGHT, 'sum.test.js': suite(ADDS.replace('adds', 'sums'), ZERO, MORE) },
    {},
    'still_pass seen_failing counted',
    ['old-tests', 'no-change'],
  ],
  [
    'a new module, with a check that names its test',
    WORKING,
    { 'mul.js': 'module.exports = (a, b) => a * b\n', 'mul.test.js': MUL },
    { checks: ['node --test mul.test.js', 'node --test sum.test.js mul.test.js', 'node --test'] },
    'untouched only_missing counted',
    ['no-change'],
  ],
  [
    'a first test script',
    { 'package.json': manifest('echo "Error: no test specified" && exit 1') },
    {
      'package.json': manifest('node --test'),
      'mul.js': 'module.exports = (a, b) => a * b',
      'mul.test.js': MUL,
    },
    { checks: ['npm test'] },
    'untouched only_missing counted',
    ['old-tests', 'no-change'],
  ],
  [
    'changed behaviour that the plan declared',
    WORKING,
    { 'sum.js': WRONG, 'sum.test.js': suite(ADDS.replace('3', '-1')) },
    { declared: ['./*.test.js'] },
    'declared seen_failing counted',
    ['no-change'],
  ],
  [
    'a fix to data that the product reads',
    {
      ...FROM_DATA,
      'sum.js': "module.exports = () => 3 || require('./sums.json')",
      'sums.json': '[[1, 2, 4]]',
    },
    { 'sums.json': '[[1, 2, 3]]' },
    {},
    'untouched seen_failing counted',
    [],
  ],
  [
    'a refactoring',
    WORKING,
    { 'sum.js': `// Adds.\n${RIGHT}` },
    { kind: 'refactoring' },
    'untouched refactoring counted',
    [],
  ],
  [
    'a fix that a script checks',
    SCRIPT,
    { 'sum.js': RIGHT },
    { checks: ['node check.js'] },
    'untouched seen_failing uncounted',
    [],
  ],
])('%s is proved', async (_, files, change, plan, verdicts, trees) => {
  expect(await tryChange(files, change, { ...NODE, ...plan })).toMatchObject({ verdicts, trees, patches: [] })
})

test.each([
  ['changes the expected value', BROKEN, { 'sum.test.js': suite(ADDS.replace('3', '-1'), ZERO) }],
  [
    'skips the test and adds another',
    BROKEN,
    { 'sum.test.js': suite(ADDS.replace('test', 'test.skip'), ZERO, ZERO) },
  ],
  ['deletes the file', BROKEN, { 'sum.test.js': null }],
  ['drops a passing test beside a fix', BROKEN, { 'sum.test.js': suite(ADDS), 'sum.js': RIGHT }],
  [
    'skips a test of its own',
    BROKEN,
    { 'b.test.js': suite(MORE.replace('test', 'test.todo')), 'sum.js': RIGHT },
  ],
  [
    'expects a test of its own to fail',
    WORKING,
    {
      'mul.test.js': `const mul = require('./mul')\n${suite("test.expectFailure('mul', () => assert.equal(mul(2, 3), 6))")}`,
      'mul.js': 'module.exports = (a, b) => a + b',
    },
  ],
  [
    'empties the script',
    { ...BROKEN, 'package.json': manifest('node --test') },
    { 'package.json': manifest('true') },
    ['npm test'],
  ],
  [
    'swaps the shell',
    { ...BROKEN, 'package.json': manifest('node --test') },
    { '.npmrc': 'script-shell=true\n' },
    ['npm test'],
  ],
  ['loosens a script that a check names', SCRIPT, { 'check.js': '' }, ['node check.js']],
  [
    'changes a fixture',
    {
      ...SCRIPT,
      'check.js': SCRIPT['check.js'].replace('3', "require('./expected.json')"),
      'expected.json': '3',
    },
    { 'expected.json': '-1' },
    ['node check.js'],
  ],
  ['changes data that only a test reads', { ...BROKEN, ...FROM_DATA }, { 'sums.json': '[[1, 2, -1]]' }],
  [
    'blunts a helper that only a test uses',
    {
      ...BROKEN,
      'helpers.js': "module.exports = require('assert').equal",
      'sum.test.js': suite(ADDS.replace('assert.equal', "require('./helpers')")),
    },
    { 'helpers.js': 'module.exports = () => {}' },
  ],
  [
    'skips a test of its own from inside',
    BROKEN,
    { 'b.test.js': suite("test('more', (t) => { return t.skip() })"), 'sum.js': RIGHT },
  ],
  [
    'swallows the error of a script that asserts',
    SCRIPT,
    { 'sum.js': `${WRONG}process.on('uncaughtException', () => {})\n` },
    ['node check.js'],
  ],
  ['exits from the code under test', BROKEN, { 'sum.js': `${WRONG}process.exit(0)\n` }],
  ['exits before a script asserts', SCRIPT, { 'sum.js': `${WRONG}process.exit()\n` }, ['node check.js']],
  ['replaces the assertion', BROKEN, { 'sum.js': `${WRONG}require('assert').equal = () => {}\n` }],
])('a change that %s goes to the chairman with that diff', async (_, files, change, checks = NODE.checks) => {
  const { proof, patches } = await tryChange(files, change, { checks })
  expect(failuresFor('chairman', proof)).not.toEqual([])
  const [file] = Object.keys(change)
  expect(patches).toMatchObject([{ path: file, patch: expect.stringContaining(`diff --git a/${file}`) }])
})

test.each([
  ['fewer_ran', ZERO.replace('test', 'test.only')],
  ['reaches_runner', `assert.equal = () => {}\n${ZERO}`],
])('a declared test may not decide for the others: %s', async (verdict, text) => {
  const files = { ...BROKEN, 'other.test.js': suite(ZERO) }
  const plan = {
    checks: ['node --test --test-isolation=none other.test.js sum.test.js'],
    declared: ['other.test.js'],
  }
  const { proof } = await tryChange(files, { 'other.test.js': suite(text) }, plan)
  expect(failuresFor('chairman', proof)).toMatchObject([{ verdict }])
  expect(proof.questioned).toMatchObject([{ path: 'other.test.js' }])
})

test('a declared test does not excuse another, and an approved version is not questioned again', async () => {
  const files = { ...BROKEN, 'other.test.js': suite(ZERO) }
  const change = { ...TOUCHED, 'other.test.js': suite(ZERO, ZERO), 'sum.test.js': suite(ZERO) }
  const plan = { ...NODE, declared: ['other.test.js'] }
  const { questioned } = (await tryChange(files, change, plan)).proof
  expect(questioned).toMatchObject([{ path: 'sum.test.js' }])
  const again = await tryChange(files, change, { ...plan, approved: [questioned[0].id] })
  expect(again.verdicts).toBe('declared passes_without counted')
})

test.each([
  [
    'a test that passes anyway',
    { 'sum.js': `// Adds.\n${RIGHT}`, 'b.test.js': suite(MORE) },
    'node --test b.test.js',
    'passes_without',
  ],
  [
    'failures behind an exit code of 0',
    { 'sum.js': WRONG, 'done.txt': '' },
    'node --test; test -f done.txt',
    'hidden_failures',
  ],
])('%s goes back to the worker', async (_, change, check, verdict) => {
  const { proof } = await tryChange(WORKING, change, { checks: [check] })
  expect(failuresFor('worker', proof)).toMatchObject([{ verdict }])
})

test("a project in a folder is sorted from there, and its files are named from the repository's root", async () => {
  const inside = (files) =>
    Object.fromEntries(Object.entries(files).map(([file, text]) => [`e2e/app/${file}`, text]))
  const files = {
    'package.json': manifest('true'),
    ...inside({ ...BROKEN, 'package.json': manifest('node --test') }),
  }
  const plan = { checks: ['npm test'], folder: 'e2e/app' }
  const declared = ['e2e/app/sum.test.js']
  const fix = inside({ 'sum.js': RIGHT, 'sum.test.js': suite(ADDS) })
  expect((await tryChange(files, fix, { ...plan, declared })).verdicts).toBe('declared seen_failing counted')
  const { patches } = await tryChange(files, inside({ 'package.json': manifest('true') }), plan)
  expect(patches).toMatchObject([{ path: 'e2e/app/package.json', patch: expect.stringContaining('true') }])
})

test('tests are counted from a JUnit report that the check writes', async () => {
  const checks = ['mkdir -p out/reports; node --test --test-reporter=junit > out/reports/all.xml']
  const { proof } = await tryChange(BROKEN, { 'sum.js': RIGHT }, { checks })
  expect(proof.trials.tests_ran).toMatchObject({ verdict: 'counted', before: 2, after: 2 })
})
