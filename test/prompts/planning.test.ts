import { expect, test } from 'vitest'
import { NO_SETTINGS } from '../../server/src/domain/projects/project.ts'
import { isRoutine } from '../../server/src/prompts/call-kinds.ts'
import { first, OPERATION, task } from '../pipeline/script.ts'
import { record } from './recorded.ts'

test('the CEO is offered only officers, and an officer only domains', () => {
  const { sim, prompts } = record(OPERATION)
  sim.play()
  expect(prompts('opord')[0]).toContain('```\ncto: cto\ncfo: cfo\n```')
  expect(prompts('directive')[0]).toMatch(/^backend: .*\nfrontend: .*\ngeneral: /m)
})

test('an opinion is independent even when it is asked for late, and a rebuttal sees the others', () => {
  const debate = ({ agent, round }, _, job) =>
    agent === 'cfo' && !job.again
      ? { failure: { reason: 'error', message: 'lost' } }
      : { agree: false, argument: `${round} of ${agent}` }
  const { sim, prompts } = record({ ...OPERATION, debate })
  sim.play()
  const [, lateOpinion, , lateRebuttal] = prompts('debate', 'cfo')
  expect(lateOpinion).not.toContain('opinion of cto')
  expect(lateRebuttal).toContain('opinion of cto')
  expect(lateRebuttal).not.toContain('rebuttal of cto')
  expect(prompts('ruling')[0]).toMatch(/opinion of cfo[^]*rebuttal of cto/)
  expect(prompts('plan')[0]).toContain('It stands.')
  expect(prompts('plan')[0]).not.toContain('opinion of')
})

test('a leader sees the tasks and settings of the sections planned before', () => {
  const settings = { ...NO_SETTINGS, setup: 'pnpm install' }
  const plan = first({ tasks: [task('api', { brief: 'Serve GET /items' })], settings })
  const { sim, prompts } = record({ ...OPERATION, plan })
  sim.play()
  const [backend, frontend] = prompts('plan')
  expect(backend).toContain('There are none yet')
  expect(backend).toContain('frontend (planned after yours)')
  expect(frontend).toContain('"api" (Build api): Serve GET /items')
  expect(frontend).toContain('pnpm install')
})

test('a leader who plans again sees why, what is merged, and the rest of the plan in a form to copy', () => {
  const page = task('page', { needs: ['api'] })
  const { sim, prompts } = record({ plan: () => ({ tasks: [task('api'), page] }) })
  sim.approve('evaluate').end(sim.flying[0])
  sim.send({ type: 'replied', text: 'Show prices in won' })
  const prompt = prompts('plan')[1]
  expect(prompt).toMatch(/## Tasks that are merged[^#]*"api"/)
  expect(prompt).toContain(JSON.stringify(page))
  expect(prompt).toMatch(/The chairman sent it back:\s+```\nShow prices in won/)
})

test("a large repository's list is short, and holds the files that the order is about", () => {
  const many = (folder) => Array.from({ length: 20_000 }, (_, index) => `${folder}/file-${index}.js`)
  const related = ['src/deep/ShoppingCart.tsx', 'test/carts.test.js']
  const files = [
    'yarn.lock',
    'dist/cart.js',
    ...many('dist'),
    ...many('src/deep'),
    ...related,
    'package.json',
  ]
  const { sim, prompts } = record({}, { repository: { files } })
  sim.play()
  const [, list] = /repository's 40005 files\s+```\n([^`]*)\n```/.exec(prompts('plan')[0])
  expect(list.split('\n').toSorted()).toEqual(
    [...related, 'dist/ (20001)', 'src/ (20001)', 'test/ (1)', 'yarn.lock', 'package.json'].toSorted(),
  )
})

test('a worker is given no list of files, and a small repository is listed whole for its planner', () => {
  const { sim, prompts } = record({}, { repository: { files: ['one.js', 'lib/two.js'] } })
  sim.approve()
  expect(prompts('plan')[0]).toContain('one.js\nlib/two.js')
  expect(prompts('work')[0]).not.toContain('two.js')
})

test("pre-commit's settings come without the places that hooks are fetched from", () => {
  const text = `repos:
  - repo: https://github.com/astral-sh/ruff-pre-commit
    rev: v0.15.20
    hooks:
      - id: ruff-check # lints
        args: [--fix]

  - repo: local
    hooks:
      - id: types
        entry: mypy src`
  const hooks = [{ path: '.pre-commit-config.yaml', text }]
  const { sim, prompts } = record({}, { repository: { files: ['a.py'], hooks } })
  sim.play()
  expect(prompts('plan')[0]).toContain(
    '```\nruff-check # lints\n args: [--fix]\ntypes\n entry: mypy src\n```',
  )
})

test.each([true, false])('no network, or downloads, and never both (offline: %s)', (isOffline) => {
  const host = { system: 'Linux', tools: [], lacks: [], sandboxed: true }
  const { sim, prompts } = record({}, { host, isOffline })
  sim.approve()
  for (const prompt of [...prompts('plan'), ...prompts('work')]) {
    expect(prompt.includes('no network')).toBe(isOffline)
    expect(/download|registr|`hosts`|npm ci/.test(prompt)).toBe(!isOffline)
  }
})

test('a name that every locale has is no hint', () => {
  const locales = Array.from({ length: 30 }, (_, index) => `locale/${index}/shop.po`)
  const { sim, prompts } = record({}, { repository: { files: [...locales, 'src/cart.js'] } })
  sim.play()
  expect(prompts('plan')[0]).toContain('src/cart.js')
  expect(prompts('plan')[0]).not.toContain('shop.po')
})

test.each([
  [['fork', 'origin'], 'remotes ("fork", "origin")'],
  [[], 'has no remote'],
])('the plan of a push is told its branch and the remotes %j', (remotes, told) => {
  const intake = () => ({ route: 'direct', sil: 4, wants: 'information' })
  const { sim, calls } = record({ intake }, { text: 'Push it', remotes })
  sim.play()
  const { prompt, briefing } = calls.find(({ kind }) => kind === 'plan')
  expect(prompt).toContain(`on branch "${sim.run.project.branch}"`)
  expect(prompt).toContain(told)
  expect(isRoutine(briefing.run, briefing.call)).toBe(true)
})
