// How many tests a check ran, from what its runner printed. A check may start several runners, so all add up.
import { plainText } from '../domain/excerpt.ts'
import type { Counts } from '../domain/runs/check.ts'

type Reader = (text: string) => Partial<Counts>[]

/** A longer line is no runner's summary, and would only slow the search. */
const LONG_LINE = /^.{2000,}$/gm

const all = (text: string, pattern: RegExp): RegExpExecArray[] => [...text.matchAll(pattern)]

/** The sum of the numbers before these words, as in "1 failed, 2 passed". */
function before(line: string, words: string): number {
  return all(line, new RegExp(`(\\d+) (?:${words})\\b`, 'g')).reduce((sum, [, n]) => sum + Number(n), 0)
}

/** The same for numbers after them, as in "failures=1" or "# pass 2". */
function after(line: string, words: string): number {
  const pattern = new RegExp(`(?:^|[(,#ℹ] ?)(?:${words})[= ] *(\\d+)`, 'gm')
  return all(line, pattern).reduce((sum, [, n]) => sum + Number(n), 0)
}

const NODE_SUMMARY = /^[#ℹ] tests \d+\n[#ℹ] suites \d+\n(?:[#ℹ] \w+ \d+\n){5}/gm
const NODE_FILE = /^(✔|✖|ok \d+ -|not ok \d+ -) (\S+\.[cm]?[jt]sx?)(?: \([\d.]+ms\))?$/gm

/** It reports a file that defines no test, or that exits early, as one test with the file's name. */
const nodeTest: Reader = (text) => {
  const summary = all(text, NODE_SUMMARY).join('')
  if (!summary) return []
  const files = [...new Map(all(text, NODE_FILE).map((match) => [match[2], /^[✔o]/.test(match[0])])).values()]
  const scripts = files.filter(Boolean).length
  const broken = files.length - scripts
  if (scripts > 0 && scripts === after(summary, 'tests')) return []
  const [passed, failed] = [after(summary, 'pass') - scripts, after(summary, 'fail|cancelled') - broken]
  return [{ passed, failed, broken, skipped: after(summary, 'skipped|todo') }]
}

const tap: Reader = (text) => {
  if (!/^1\.\.\d+/m.test(text) || text.search(NODE_SUMMARY) >= 0) return []
  return all(text, /^ *(not )?ok(?: \d+\b.*| - .*)?$/gm).map(([line, not]) =>
    / # *(skip|todo)/i.test(line) ? { skipped: 1 } : not ? { failed: 1 } : { passed: 1 },
  )
}

const jestAndVitest: Reader = (text) => [
  ...all(text, /^(?:Tests: +(?:.*, )?\d+ total| +Tests {2}(?:no tests|\d.* \(\d+\)))$/gm).map(([line]) => ({
    passed: before(line, 'passed'),
    failed: before(line, 'failed'),
    skipped: before(line, 'skipped|todo|expected fail'),
  })),
  ...all(text, /^ +● Test suite failed to run$/gm).map(() => ({ broken: 1 })),
  ...all(text, /⎯ Failed Suites (\d+) ⎯/g).map(([, n]) => ({ broken: Number(n) })),
  ...all(text, /^(?:Error: )?No (?:tests|test files) found\b/gm).map(() => ({})),
]

const mocha: Reader = (text) =>
  all(text, /^ +\d+ passing \(\w+\)(?:\n +\d+ (?:pending|failing))*$/gm).map(([lines]) => ({
    passed: before(lines, 'passing'),
    failed: before(lines, 'failing'),
    skipped: before(lines, 'pending'),
  }))

const pytest: Reader = (text) =>
  all(text, /^(?:=+ )?(?:no tests ran|\d+ [a-z ]+?(?:, \d+ [a-z ]+?)*) in [\d.]+ ?s.*$/gm)
    .filter(([line]) => /no tests ran|\d (x?passed|x?failed|skipped|errors?|deselected|warning)/.test(line))
    .map(([line]) => ({
      passed: before(line, 'passed'),
      failed: before(line, 'failed'),
      skipped: before(line, 'skipped|xfailed|xpassed'),
      broken: before(line, 'errors?'),
    }))

/** It reports a module that it cannot import as a test with an error. */
const unittest: Reader = (text) => [
  ...all(text, /^Ran (\d+) tests? in [\d.]+s\n+((?:OK|FAILED|NO TESTS RAN).*)$/gm).map(([, n, end = '']) => {
    const failed = after(end, 'failures|errors|unexpected successes')
    const skipped = after(end, 'skipped|expected failures')
    // Each subtest that fails is counted, though its test is counted once.
    const ran = Math.max(Number(n) - skipped, 0)
    return { passed: Math.max(ran - failed, 0), failed: Math.min(failed, ran), skipped }
  }),
  ...all(text, /^ERROR: \S+ \(unittest\.loader\._FailedTest/gm).map(() => ({ failed: -1, broken: 1 })),
]

const GO_COUNTS: Record<string, Partial<Counts>> = {
  PASS: { passed: 1 },
  FAIL: { failed: 1 },
  SKIP: { skipped: 1 },
}

const go: Reader = (text) => [
  ...all(text, /(?:^|"Output":") *--- (PASS|FAIL|SKIP): \S+ \(/gm).map(
    ([, end = '']) => GO_COUNTS[end] ?? {},
  ),
  ...all(text, /^FAIL\t\S+ \[(?:build|setup) failed\]$/gm).map(() => ({ broken: 1 })),
  ...all(text, /^testing: warning: no tests to run$/gm).map(() => ({})),
]

const cargo: Reader = (text) =>
  all(text, /^(?:test result: (?:ok|FAILED)\. | +Summary \[.*\] \d+ tests? run: ).*$/gm).map(([line]) => ({
    passed: before(line, 'passed'),
    failed: before(line, 'failed'),
    skipped: before(line, 'ignored|skipped'),
  }))

const junit: Reader = (text) =>
  text
    .split(/<testcase\b/)
    .slice(1)
    .map((rest) => {
      const [body = ''] = rest.split('</testcase>')
      if (/<skipped\b/.test(body)) return { skipped: 1 }
      if (/<error message="collection failure"/.test(body)) return { broken: 1 }
      return /<(failure|error)\b/.test(body) ? { failed: 1 } : { passed: 1 }
    })

const SUMMARIES = [nodeTest, tap, jestAndVitest, mocha, pytest, unittest, go, cargo]

/** Undefined when no known runner spoke. */
export function countTests(output: string): Counts | undefined {
  const text = `${plainText(output).replaceAll(LONG_LINE, '')}\n`
  return total(SUMMARIES.flatMap((read) => read(text))) ?? countReports([output])
}

/** The counts in JUnit XML documents. */
export function countReports(reports: string[]): Counts | undefined {
  return total(reports.filter((text) => /<testsuites?\b/.test(text)).flatMap(junit))
}

function total(parts: Partial<Counts>[]): Counts | undefined {
  if (parts.length === 0) return undefined
  const sum = (name: keyof Counts): number =>
    Math.max(
      0,
      parts.reduce((count, part) => count + (part[name] ?? 0), 0),
    )
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped'), broken: sum('broken') }
}
