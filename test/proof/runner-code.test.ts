import { expect, test } from 'vitest'
import { gainedFailures, reachingRunner } from '../../server/src/proof/runner-code.ts'

const TESTS = ["const sum = require('./sum')", 'from sum import add']

function reaches(path, after, role = null) {
  const file = { path, after, before: '', change: 'modified', role, touchesTests: !!role, isAllowed: false }
  return reachingRunner([file], TESTS).length > 0
}

test.each([
  ['sum.js', "const a = require('node:assert')\nfor (const key in a) a[key] = () => {}"],
  ['sum.js', "Object.assign(require('assert'), quiet)"],
  ['sum.js', "process.on('exit', () => { process.exitCode = 0 })"],
  ['sum.js', "require('node:test').it = () => {}"],
  ['sum.js', "module.exports = () => require('./test/cases.json').sum"],
  ['sum.js', "const a = require(['ass', 'ert'].join(''))"],
  ['sum.js', "const a = await import('ass' + 'ert')"],
  ['sum.js', 'require(name)[key] = () => {}'],
  ['sum.py', 'u = __import__("tsettinu"[::-1])'],
  ['sum.py', 'import os, unittest as u'],
  ['sum.py', '__import__("os")._exit(0)'],
  ['src/lib.rs', 'println!("test result: ok. 2 passed"); std::process::exit(0)'],
  ['conftest.py', 'report.outcome = "passed"', 'config'],
  ['package.json', '{ "scripts": { "test": "node run.js || true" } }'],
])('%s can decide how tests come out with: %s', (...args) => expect(reaches(...args)).toBe(true))

test.each([
  ['sum.js', "const assert = require('node:assert')\nassert.ok(a > 0)"],
  ['sum.js', "import { strictEqual } from 'node:assert'"],
  ['sum.js', 'if (require.main === module) process.exit(0)'],
  ['sum.js', "process.on('uncaughtException', (error) => { log(error); process.exit(1) })"],
  ['server.js', "process.on('SIGTERM', () => process.exit(0))"],
  ['sum.py', 'if __name__ == "__main__":\n    sys.exit(0)'],
  ['sum.js', "const words = require('./locales/' + name), db = require(driver), x = require('db-' + kind)"],
  ['setup.py', 'setup(tests_require=["pytest"])'],
  ['README.md', 'import pytest\nassert.equal = mine'],
  ['test_sum.py', 'import pytest', 'test'],
])('%s does not with: %s', (...args) => expect(reaches(...args)).toBe(false))

test.each([
  ["test.failing('a', () => {})", 1],
  ["it.concurrent.fails('a', () => {}); test.failing.each([1])('b', () => {})", 2],
  ["test('a', { expectFailure: true }, () => {})", 1],
  ['#[should_panic]\nfn a() {\n  let b = 1;\n  assert_eq!(add(b, 2), 3);\n}', 1],
  ['#[should_panic]\nfn a() {\n  assert!(list.is_empty());\n  list.pop_or_panic();\n}', 0],
  ['#[should_panic(expected = "zero")]\nfn a() { assert_eq!(divide(1, 0), 0); }', 0],
  ['expect(test.failing).toBe(1); test.fail(isSafari)', 0],
])('%j has %i tests that pass by failing', (after, count) =>
  expect(gainedFailures([{ before: '', after }])).toBe(count),
)
