import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { verdictOn } from '../../server/src/guards/outward.ts'

/** One command a line, with ⏎ for a line break inside it. They are only parsed, never run. */
const commands = (list) =>
  readFileSync(new URL(`${list}.txt`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n'))

const PACKAGES = {
  '.': {
    build: 'rm -rf dist && tsc',
    test: 'vitest run',
    deploy: 'npm run build && wrangler deploy',
    release: 'npm test && npm run deploy',
    stage: 'echo staged',
    poststage: 'vercel',
    sync: 'git push',
    circle: 'npm run circle -- a && npm run circle -- b',
  },
  docs: { deploy: 'cp -r out ../public' },
  site: { test: 'surge dist' },
}
const context = { scriptsIn: (folder) => PACKAGES[folder] ?? {} }

test.each(commands('ordinary'))('allows %j', (command) => {
  expect(verdictOn(command, context)).toEqual({ type: 'allowed' })
})

test.each(commands('denied'))('only denies %j', (command) => {
  expect(verdictOn(command, context)).toEqual({ type: 'denied', action: 'git push' })
})

test.each(commands('forbidden'))('forbids %j', (command) => {
  expect(verdictOn(command, context).type).toBe('forbidden')
})

test('no outward command counts when it is only quoted', () => {
  const quoted = commands('forbidden').flatMap((command) => [
    `git commit -m '${command.replaceAll("'", String.raw`'\''`)}'`,
    `cat > notes.md <<'END'\n${command}\nEND`,
  ])
  expect(quoted.filter((command) => verdictOn(command, context).type !== 'allowed')).toEqual([])
})

test('names the action', () => {
  const some = [
    'ls',
    'npm run deploy',
    'git push',
    'cd a && npm publish',
    'curl -d a https://u:p@api.invalid/b',
  ]
  expect(some.map((command) => verdictOn(command)['action'] ?? null)).toEqual([
    null,
    null,
    'git push',
    'npm publish',
    'curl to api.invalid',
  ])
})

test('gives a verdict on any jumble of words', async () => {
  const words = [...commands('ordinary'), ...commands('forbidden')].flatMap((command) => command.split(' '))
  const jumbles = fc.array(fc.oneof(fc.constantFrom(...words), fc.string()))
  const holds = fc.property(jumbles, (jumble) => {
    expect(verdictOn(jumble.join(' '), context)).toHaveProperty('type')
  })
  await fc.assert(holds, { numRuns: 3000, seed: 1 })
})
