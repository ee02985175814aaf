import { stripVTControlCharacters } from 'node:util'

const TROUBLE =
  /\b(fail(s|ed|ing|ures?)?|fatal|panic(ked)?|traceback|not ok|not found|denied|ERR_\w+)\b|(error|exception)s?\b|ERR!|[✖✗×●]|오류|실패/i
/** A test that passed may still have "error" in its name. */
const PASSED = /^\s*([✓✔√]|ok\b|PASS\b|--- PASS|=== RUN|# Subtest)|\bPASSED\b|\.\.\. ok$/
const LINES_BEFORE = 2
const LINES_AFTER = 6
/** The longest that a marker for omitted lines can be. */
const NOTE_CHARS = 32

/** Text that is safe to store and show: well formed, with no terminal escapes or control characters. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(/[^\P{Cc}\n\t]/gu, '')
    .toWellFormed()
}

/** Command output in at most `maxChars`: its head, the lines around errors and failures, and its tail. */
export function excerpt(text: string, maxChars: number): string {
  const plain = plainText(text)
  if (plain.length <= maxChars) return plain
  if (maxChars < 8 * NOTE_CHARS) return plain.slice(plain.length - Math.max(maxChars, 0)).toWellFormed()

  const lines = plain.split('\n').map((line) => shorten(line, Math.floor(maxChars / 8)))
  const forwards = [...lines.keys()]
  const backwards = forwards.toReversed()
  const kept = new Set<number>()
  let used = NOTE_CHARS

  function keep(indexes: Iterable<number>, share: number): void {
    for (const index of indexes) {
      const line = lines[index]
      if (line === undefined || kept.has(index)) continue
      const opensGap = !kept.has(index - 1) && !kept.has(index + 1)
      const cost = line.length + 1 + (opensGap ? NOTE_CHARS : 0)
      if (used + cost > maxChars * share) return
      used += cost
      kept.add(index)
    }
  }

  keep(forwards, 0.15)
  keep(backwards, 0.4)
  keep(aroundTrouble(lines), 1)
  keep(backwards, 1)
  return withGapsNoted(lines, kept).slice(0, maxChars).toWellFormed()
}

/** Stack frames, rules, timings and the like, which say nothing of why a test failed. */
const FILLER =
  /^\s*(at .*[:(]|File ".*", line|[-=_.#E}\s]*$|===|ℹ |(generatedMessage|operator|diff): |(duration_ms|type|location|failureType|stack|code|name): |node:|file:\/\/)/
/** A line that says what was wrong, and not only that something was. */
const REASON = /^(E |error: |expected|actual|panic|[\w.]*(Error|Exception)\b[^:]{0,40}:)|_test\.go:\d+:/i

/** Why a test failed, in at most `maxChars`: the output from its first reason on, without filler. */
export function failureIn(text: string, maxChars: number): string {
  const lines = plainText(text)
    .split('\n')
    .filter((line) => !FILLER.test(line) && !PASSED.test(line))
    .map((line) => shorten(line.trim().replaceAll(/\s+/g, ' '), maxChars / 2))
  const start = lines.findIndex((line) => REASON.test(line))
  if (start === -1) return excerpt(lines.join('\n') || text, maxChars).trim()
  let left = maxChars
  return lines
    .slice(Math.max(start - 1, 0))
    .filter((line) => (left -= line.length + 1) >= -1)
    .join('\n')
}

function* aroundTrouble(lines: string[]): Generator<number> {
  for (const [index, line] of lines.entries()) {
    if (!TROUBLE.test(line) || PASSED.test(line)) continue
    // The line itself goes first, in case its neighbours do not fit.
    for (let step = 0; step <= LINES_AFTER; step++) yield index + step
    for (let step = 1; step <= LINES_BEFORE; step++) yield index - step
  }
}

function shorten(line: string, maxChars: number): string {
  if (line.length <= maxChars) return line
  const half = Math.floor((maxChars - 7) / 2)
  return `${line.slice(0, half)} [cut] ${line.slice(-half)}`
}

function withGapsNoted(lines: string[], kept: Set<number>): string {
  const shown: string[] = []
  let next = 0
  for (const index of [...[...kept].toSorted((a, b) => a - b), lines.length]) {
    if (index > next) shown.push(`[lines cut: ${index - next}]`)
    shown.push(...lines.slice(index, index + 1))
    next = index + 1
  }
  return shown.join('\n')
}
