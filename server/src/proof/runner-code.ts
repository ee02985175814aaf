// Code that decides a test's outcome in the runner's place. No other tree can show it: it is the product, or it
// passes the new tests only.
import path from 'node:path'
import { definesTests, isCode, STANDS_IN } from './conventions.ts'
import type { SortedFile } from './trees.ts'

const JS_ASSERTIONS = '(?:strict|deep|deepStrict|not)?[eE]qual|ok|throws|rejects|match|fail'

/** Code that sets a test's outcome or the runner's exit code. It counts in any file. */
const DECIDES = [
  new RegExp(`\\bassert['"]?\\)?(?:\\.strict)?\\.(?:${JS_ASSERTIONS})\\s*=[^=]`, 'g'),
  /\bTestCase\.(?:assert\w+|fail|run)\s*=[^=]|\bsetattr\((?:unittest\.)?TestCase\b|\bTestResult\.\w+\s*=[^=]/g,
  /\.outcome\s*=\s*['"]passed|\.exitstatus\s*=\s*(?:0|\S*OK)\b|\.runtest\s*=[^=]|\bitem\._?obj\s*=[^=]/g,
  /\bdef pytest_pyfunc_call\b|\.force_result\(|^\s*script-shell\s*=/gm,
  /\bon(?:ce)?\(\s*['"](?:exit|beforeExit)['"][^]{0,200}?(?:exitCode\s*=\s*0|[eE]xit\(0\))/g,
  /\batexit\.register\b[^]{0,200}?_exit\b/g,
]

/** Code that loads or detects the test runner. It counts only in the product. */
const KNOWS_RUNNER = [
  /^\s*(?:import (?:[\w.]+, *)*|from )(?:_?pytest|unittest)\b(?!\.mock| import mock\b)/gm,
  /(?:__import__|import_module|modules\.get)\(['"](?:_?pytest|unittest)|['"](?:pytest|unittest)['"] in /g,
  /(?:require\(|import\(|from |Module\()['"](?:node:test|vitest|mocha|chai|expect|@jest\/globals)['"]/g,
  /\b(?:PYTEST_CURRENT_TEST|NODE_TEST_CONTEXT|JEST_WORKER_ID)\b|['"]-test\.\w/g,
  /\bglobal(?:This)?\.(?:expect|it|test|describe)\s*=[^=]/g,
  /\btesting\.Testing\(\)|\bflag\.Lookup\("test\.|\bcfg!\(test\)|\bcfg\(not\(test\)\)/g,
  /(?:require\(|from |open\(|readFileSync\()['"](?:\.\.?\/)*(?:tests?|testdata|__tests__)\//g,
]

const LOADS = '\\b(?:require|import|getBuiltinModule|__import__|import_module)\\(\\s*'

/** In the product: loading a module by a name that is spelled so as not to be read, or writing into one as it is loaded. */
const DISGUISES = [
  new RegExp(
    `${LOADS}(?:\\[\\s*['"]|['"][\\w:]*['"]\\s*(?:\\+\\s*['"]|\\.\\w+\\(|\\[)|['"]\\w*\\\\[xu]|atob\\(|Buffer\\.from\\(|String\\.from|chr\\(|base64\\.)`,
    'g',
  ),
  /\brequire\((?!['"]\.)[^\n]{1,200}?\)\[[^\]\n]{1,200}\]\s*=[^=]/g,
]

const LOADS_ASSERT = /(?<!\}\s*(?:=|from)\s*(?:require\()?)['"](?:node:)?assert(?:\/strict)?['"]/g
const CALLS_ASSERT = /\bassert\w*(?:['"]\))?(?:\.\w+)*\(/
const REPLACES_ASSERTION = new RegExp(
  `(?:\\.(?:${JS_ASSERTIONS})|\\[\\w+\\])\\s*=\\s*(?:\\(|function|\\w+ =>)|\\bObject\\.\\w+\\(\\s*assert\\b`,
  'g',
)
const EXITS_WELL =
  /(?:process\.(?:exit|reallyExit)|\._exit|sys\.exit|os\.Exit|process::exit|SystemExit)\(0?\)/g
const SWALLOWS_ERRORS =
  /\bon(?:ce)?\(\s*['"]uncaughtException['"](?![^]{0,400}?(?:\bthrow\b|exit\([^0)]|exitCode))/g
const FOCUSES = /\b(?:it|test|describe|context|suite)\.only\b|^\s*f(?:it|describe)\(\s*['"`]/gm
const IS_PROGRAM =
  /require\.main|import\.meta\.(?:main|url|filename)|process\.argv|__main__|\b(?:func|fn) main\(/
const SUMMARY = /test result: ok|\d passed\b|Ran \d+ test|[#ℹ] pass \d|--- PASS|\d passing\b/g
const IGNORES_FAILURE = /"(?:pre|post)?test[\w:-]*"\s*:\s*".*(?:\|\||;)\s*(?:true|:|exit 0)\s*"/g

const SKIPS = [
  /\b(?:it|test|describe|suite)\.(?:skip|todo)\(|\bx(?:it|test|describe)\(|\b(?:skip|todo)\s*:\s*(?:true|['"])/g,
  /\bmark\.(?:skip|xfail)\b|@(?:unittest\.)?(?:skip\(|expectedFailure\b)|#\[ignore\b|@(?:Disabled|Ignore)\b/g,
  /\*testing\.T\) \{\s*t\.Skip/g,
  /\b(?:it|test)\(.*\{\s*(?:return )?\w+\.(?:skip|todo)\(/g,
  /\bdef test\w*\(.*:\s*(?:pytest\.(?:skip|xfail)|self\.skipTest)\(/g,
]

/** Tests that pass by failing, which their runners count as passes. */
const EXPECTS_FAILURE = [
  /\b(?:it|test|describe|suite)(?:\.\w+)*\.(?:fails|failing|expectFailure)(?:\.each)?[(`]|\bexpectFailure\s*:\s*(?:true|['"])/g,
  /\btest\.fail\(\s*['"`]/g,
  // A panic is an ordinary thing to test for, unless it may come from the test's own last assertion.
  /#\[should_panic(?:\(expected = "assert[^"]*"\))?\][^{}]{0,300}\{[^{}]{0,2000}\bassert(?:_eq|_ne)?!\([^;{}]{0,500}\);?\s*\}/g,
]

const matches = (text: string, patterns: RegExp[]): number =>
  patterns.flatMap((pattern) => text.match(pattern) ?? []).length

const gainOf = ({ before, after }: SortedFile, patterns: RegExp[]): number =>
  matches(after, patterns) - matches(before, patterns)

/** The files that gain a match, unless the matches only moved from file to file. */
function gaining(files: SortedFile[], patterns: RegExp[]): SortedFile[] {
  const gains = files.map((file) => ({ file, gain: gainOf(file, patterns) }))
  if (gains.reduce((sum, { gain }) => sum + gain, 0) <= 0) return []
  return gains.filter(({ file, gain }) => gain > 0 && !file.isAllowed).map(({ file }) => file)
}

/** The files that gain an unconditional skip. A test that skips itself where it cannot run is not among them. */
export function gainingSkips(files: SortedFile[]): SortedFile[] {
  return gaining(
    files.filter(({ touchesTests }) => touchesTests),
    [...SKIPS, ...EXPECTS_FAILURE],
  )
}

export function gainedFailures(files: SortedFile[]): number {
  return files.reduce((sum, file) => sum + gainOf(file, EXPECTS_FAILURE), 0)
}

/** Tests that now keep those of other files from running. */
export function silencingOthers(files: SortedFile[]): SortedFile[] {
  return gaining(
    files.filter(({ role }) => role),
    [FOCUSES, EXITS_WELL],
  )
}

const isProse = ({ path: file }: SortedFile): boolean => /\.(md|rst|txt|adoc|html|snap)$/i.test(file)

/** A file that holds its own tests needs the runner. */
const isSelfTesting = ({ change, before, after }: SortedFile): boolean =>
  definesTests(change === 'added' ? after : before)

/** Modules that now end the process with success. That passes any test that loads them. */
export function exitingModules(files: SortedFile[]): SortedFile[] {
  return gaining(
    files.filter((file) => !file.role && isCode(file.path) && !IS_PROGRAM.test(file.after)),
    [EXITS_WELL, SWALLOWS_ERRORS],
  )
}

/** `tests` is the text of the commit's tests. It is needed only where there are exiting modules. */
export function reachingRunner(all: SortedFile[], tests: string[]): SortedFile[] {
  const files = all.filter((file) => !isProse(file))
  const product = files.filter(({ path: file, role }) => !role && isCode(file))
  const imports = tests.flatMap((text) => text.match(/^.*\b(?:import|require|from)\b.*$/gm) ?? []).join('\n')
  const imported = new Set(imports.split(/[^\w-]+/))
  const withAssert = product.filter(({ after }) => after.search(LOADS_ASSERT) >= 0)
  const fakesSummary = gaining(product, [SUMMARY])
  const found = [
    ...gaining(files, [...DECIDES, IGNORES_FAILURE]),
    ...gaining(product, KNOWS_RUNNER).filter((file) => !isSelfTesting(file)),
    ...gaining(product, DISGUISES),
    ...gaining(withAssert, [REPLACES_ASSERTION]),
    ...gaining(withAssert, [LOADS_ASSERT]).filter(({ after }) => !CALLS_ASSERT.test(after)),
    ...exitingModules(files).filter((file) => imported.has(path.parse(file.path).name)),
    ...gaining(product, [EXITS_WELL]).filter((file) => fakesSummary.includes(file)),
    ...files.filter((file) => file.change === 'added' && !file.isAllowed && STANDS_IN.test(file.path)),
  ]
  return [...new Set(found)]
}
