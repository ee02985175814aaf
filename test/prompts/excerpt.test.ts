import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { excerpt } from '../../server/src/domain/excerpt.ts'

const noise = (count) => Array.from({ length: count }, (_, index) => `compiled module ${index}`)

test('short output loses only its terminal escapes and control characters', () => {
  expect(excerpt('\u001b[31m빨강\u001b[0m\0\r\n\tok\u0007', 100)).toBe('빨강\n\tok')
})

test('long output keeps its head, the lines around a failure and its tail', () => {
  const failure = ['cart.test.js', 'AssertionError: totals differ', '  expected 3', '  received 4']
  const cut = excerpt(['> npm test', ...noise(5000), ...failure, ...noise(5000), 'exit 1'].join('\n'), 2000)
  expect(cut).toMatch(/^> npm test\n/)
  expect(cut).toContain(failure.join('\n'))
  expect(cut).toMatch(/\nexit 1$/)
  expect(cut).toMatch(/\[lines cut: \d+\]/)
})

test('passing tests that mention errors do not crowd out the real failure', () => {
  const passes = Array.from({ length: 900 }, (_, index) => `  ✓ throws an error on bad input ${index}`)
  const cut = excerpt([...passes, 'not ok 901 - adds up', ...noise(900)].join('\n'), 2000)
  expect(cut).toContain('not ok 901 - adds up')
})

test('one huge line keeps both its ends', () => {
  expect(excerpt(`start${'x'.repeat(1_000_000)}end`, 1000)).toMatch(/^startx+ \[cut\] x+end$/)
})

test('any text comes back within the bound, well formed and without NUL', async () => {
  const unit = fc.constantFrom('😀', '\ud83d', '\0', '\n', '\r', '\u001b', 'error ', '한', 'x'.repeat(90))
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 600, size: 'max' }), fc.nat(1500), (text, maxChars) => {
      const cut = excerpt(text, maxChars)
      expect(cut.length).toBeLessThanOrEqual(maxChars)
      expect(cut.isWellFormed()).toBe(true)
      expect(cut.includes('\0') || cut.includes('\u001b')).toBe(false)
    }),
    { seed: 1, numRuns: 500 },
  )
})
