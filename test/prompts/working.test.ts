import { expect, test } from 'vitest'
import { NO_SETTINGS } from '../../server/src/domain/projects/project.ts'
import { promptFor } from '../../server/src/prompts/prompt.ts'
import { checks, first, OPERATION, task } from '../pipeline/script.ts'
import { record } from './recorded.ts'

const failing = (output) => [{ command: 'test backend', outcome: 'failed', output, ms: 1 }]

test('a worker sees its own task and what it builds on, and no other brief', () => {
  const tasks = [task('api'), task('page', { needs: ['api'] }), task('docs', { brief: 'Secret brief' })]
  const { sim, prompts } = record(
    {
      plan: () => ({ tasks, settings: { ...NO_SETTINGS, checks: ['npm run lint'] } }),
      work: first({ summary: 'Exports listItems()' }),
    },
    {
      repository: {
        files: ['a.js'],
        instructions: {
          files: [{ path: 'AGENTS.md', text: 'Use tabs.', scope: [], importedBy: null }],
          others: [],
        },
      },
    },
  )
  sim.approve()
  const prompt = prompts('work').find((text) => text.includes('## Task "page"'))
  for (const fact of [
    'Build page.',
    '1. page works',
    '$ test page',
    '$ npm run lint',
    'listItems()',
    'Use tabs.',
  ]) {
    expect(prompt).toContain(fact)
  }
  expect(prompt).not.toContain('Secret brief')
})

test('a worker gets the part of a failed check that matters', () => {
  const output = `${'fine\n'.repeat(20_000)}TypeError: cart is null\n${'fine\n'.repeat(20_000)}`
  const { sim, prompts } = record({ check_task: first(failing(output)) })
  sim.approve()
  expect(prompts('work')[1]).toContain('TypeError: cart is null')
  expect(prompts('work')[1].length).toBeLessThan(12_000)
})

test('a worker is told of a failed setup command', () => {
  const failedSetup = { command: 'npm ci', outcome: 'failed' as const, output: 'no lock file', ms: 1 }
  const { sim, prompts } = record({}, { failedSetup })
  sim.approve()
  expect(prompts('work')[0]).toMatch(/setup command failed[^#]*no lock file/)
})

test("findings go to the worker and the next evaluation, and the worker's summary to neither", () => {
  const { sim, prompts } = record({ evaluate: first({ pass: false, findings: ['Total ignores tax'] }) })
  sim.approve()
  expect(prompts('work')[1]).toContain('Total ignores tax')
  expect(prompts('evaluate')[1]).toContain('Total ignores tax')
  expect(prompts('evaluate').join()).not.toContain('built it')
})

test('the evaluator is told what each check proves', () => {
  const { sim, prompts } = record({
    plan: () => ({
      tasks: [task('cart', { checks: ['real', 'true', 'xcodebuild test'] })],
      settings: { ...NO_SETTINGS, checks: ['lint', 'build'] },
    }),
    check_baseline: checks((command) => (['real', 'lint'].includes(command) ? 'failed' : 'passed')),
    check_task: checks((command) => (command === 'lint' ? 'failed' : 'passed')),
  })
  sim.approve()
  const [prompt] = prompts('evaluate')
  expect(prompt).toContain('$ real\n  passed, and failed before any work.')
  expect(prompt).toContain('$ true\n  passed.\n')
  expect(prompt).toMatch(/The checks fail without the change[^]*on the old code[^]*printed/)
  expect(prompt).toMatch(/\$ lint\n.*already failing/)
  expect(prompt).toMatch(/\$ xcodebuild test\n {2}unverified/)
  expect(prompt).toContain('$ build\n  passed.\n')
})

test('a worker is not told to ignore a standing check that the plan adds for its work', () => {
  const { sim, prompts } = record({
    plan: () => ({ settings: { ...NO_SETTINGS, checks: ['grep -q cart index.html'] } }),
    check_baseline: checks(() => 'failed'),
  })
  sim.approve()
  expect(prompts('work')[0]).toMatch(/index.html\n.*Make it pass/)
})

test('a large diff loses its lock file first', () => {
  const long = (line) => `+${line}\n`.repeat(20_000)
  const diff = [
    { path: 'package-lock.json', patch: long('integrity') },
    { path: 'test/cart.test.js', patch: long('check()') },
    { path: 'src/cart.js', patch: '+export const total = 3' },
  ]
  const { sim, prompts } = record({}, { diff })
  sim.approve()
  const [prompt] = prompts('evaluate')
  expect(prompt).toContain('+export const total = 3')
  expect(prompt).toContain('test/cart.test.js: shown in part\npackage-lock.json: not shown')
  expect(prompt.length).toBeLessThan(66_000)
})

test('a judge sees the evidence and lower opinions, and the worker gets the advice', () => {
  const { sim, prompts } = record({
    check_task: first(...Array(4).fill(failing('EADDRINUSE'))),
    andon: first({ reason: 'I suspect the port' }, { action: 'retry', reason: 'Read PORT' }),
  })
  sim.approve()
  expect(prompts('andon', 'ceo')[0]).toMatch(
    /automatic fixes are used up[^]*EADDRINUSE[^]*I suspect the port/,
  )
  expect(prompts('work').at(-1)).toMatch(/EADDRINUSE[^]*Read PORT/)
})

test('a report is made from the sitreps addressed to its agent, and a long one drowns out no other', () => {
  const { sim, prompts } = record({
    ...OPERATION,
    plan: ({ domain }) => ({ tasks: [task(domain), task(`${domain}-2`)] }),
    work: first({ summary: 'long '.repeat(9000) }),
  })
  sim.approve()
  const [prompt] = prompts('report', 'backend-lead')
  expect(prompt).toContain('backend-dev built it')
  expect(prompt).not.toContain('frontend-dev')
  expect(prompt.length).toBeLessThan(26_000)
  expect(prompts('report', 'cto')[0]).toMatch(/backend-lead sums up[^]*frontend-lead sums up/)
})

test('a writer whose file is in the right folder, and no document, is told which kinds are', () => {
  const files = [{ path: 'docs/VERSION', change: 'added', added: 1, removed: 0 }]
  const { sim, prompts } = record({
    intake: () => ({ domain: 'docs' }),
    work: first({ change: { commit: 'c', files, unresolved: [] } }),
  })
  sim.approve()
  expect(prompts('plan')[0]).toContain('.md .markdown .txt')
  expect(prompts('work')[1]).toMatch(/ends in one of \.md[^]*docs\/VERSION/)
})

const frames = (line) => `${line}\n`.repeat(60)

test.each([
  [
    'node',
    `${frames('✔ fine (1ms)')}✖ total\n  AssertionError [ERR_ASSERTION]: 3 !== 4\n${frames('    at run (node:test:1:1)')}`,
    '3 !== 4',
  ],
  [
    'pytest',
    `=== FAILURES ===\n${frames('    def test_total(cart):')}>   assert total() == 4\nE   assert 3 == 4\n${frames('tests/a.py .')}`,
    '> assert total() == 4\nE assert 3 == 4',
  ],
  [
    'unittest',
    `Traceback (most recent call last):\n${frames('  File "a.py", line 3, in f\n    g()')}KeyError: 'tax'\n`,
    "KeyError: 'tax'",
  ],
  [
    'go',
    `${frames('some log line')}--- FAIL: TestTotal\n    cart_test.go:9: got 3\nFAIL\n`,
    'cart_test.go:9: got 3',
  ],
])(
  "the evaluator gets the diff first, and of %s's failure on the old code only the reason",
  (_, output, why) => {
    const { sim, calls } = record({}, { diff: [{ path: 'cart.js', patch: '+const total = 4' }] })
    sim.approve()
    const briefing = structuredClone(calls.find(({ kind }) => kind === 'evaluate').briefing)
    briefing.run.tasks[0].proof.trials.seen_failing.output = output
    const [, afterDiff] = promptFor(briefing).split('+const total = 4')
    expect(afterDiff).toContain(why)
    expect(afterDiff.length).toBeLessThan(1100)
  },
)

test("the caveat of a fix's choice reaches its plan, work and evaluation", () => {
  const { sim, prompts } = record({
    intake: () => ({ route: 'bugfix' }),
    choice: () => ({ caveat: 'Mind coarse formats' }),
  })
  sim.approve()
  for (const kind of ['plan', 'work', 'evaluate']) expect(prompts(kind)[0]).toContain('Mind coarse formats')
})

test('the plan of a fix is told how the defect was reproduced', () => {
  const why = {
    why: 'Why?',
    because: 'So',
    evidence: { kind: 'reproduction', text: 'node sum.js prints -1' },
  }
  const { sim, prompts } = record({
    intake: () => ({ route: 'bugfix' }),
    diagnosis: () => ({ whys: Array.from({ length: 5 }, () => why), cause: 'A sign' }),
  })
  sim.approve()
  expect(prompts('plan')[0]).toContain('node sum.js prints -1')
})

test("a report is given the evaluator's findings", () => {
  const { sim, prompts } = record({
    plan: () => ({ tasks: [task('api'), task('page')] }),
    evaluate: first({ pass: true, findings: ['Tax is rounded twice'] }),
  })
  sim.approve()
  expect(prompts('report')[0]).toContain('Tax is rounded twice')
})

test.each([
  [{}, false],
  [{ run: 'npm start' }, true],
  [{ checks: ['curl localhost:$PORT'] }, true],
])('with the settings %j, a worker sees the setup first, and is told of PORT: %s', (more, isTold) => {
  const settings = { ...NO_SETTINGS, setup: 'npm ci', ...more }
  const { sim, prompts } = record({ plan: () => ({ tasks: [task('api')], settings }) })
  sim.approve()
  expect(prompts('work')[0]).toMatch(/```\n\$ npm ci\n {2}the setup.*\n\$ test api/)
  expect(prompts('work')[0].includes('Start a server')).toBe(isTold)
})
