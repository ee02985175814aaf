import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { scrubbedEnvironment } from '../../scripts/scrubbed.ts'
import { homeAt } from '../../server/src/config/home.ts'
import { runShell } from '../../server/src/runner/shell.ts'
import { openRepository } from '../../server/src/workspace/repository.ts'
import { makeRepository } from '../support/git.ts'
import { scratchFolder } from '../support/scratch.ts'
import { openRun } from '../workspace/ledger.ts'

const FILES = {
  '.gitignore': 'out/\n*.seen\n',
  'app.txt': 'one\nbroken\n',
  'lib/b.txt': 'b\n',
  stamp: 'at 0\n',
}

/** Runs the commands as checks of a commit with `FILES`. */
async function check(commands, { timeoutMs = 60_000, ...checking } = {}) {
  const folder = scratchFolder()
  const env = { ...scrubbedEnvironment(folder), OUTSIDE: path.join(folder, 'outside') }
  mkdirSync(env.OUTSIDE)
  writeFileSync(path.join(env.OUTSIDE, 'b.txt'), 'private\n')
  const [home, checkout] = [homeAt(path.join(folder, 'home')), path.join(folder, 'repo')]
  const project = { id: 1, name: 'p', path: await makeRepository(checkout, FILES), branch: 'main' }
  const repository = openRepository(home, env, project)
  const source = { base: (await openRun(repository)).base, throwaway: true }
  const { path: cwd } = await repository.openWorktree('job-1', source)
  const usual = { setup: null, changed: [], rewrittenBefore: [], secondTry: true, timeoutsAllowed: 1 }
  const end = await runShell(
    {
      commands,
      cwd,
      env,
      timeoutMs,
      checking: { ...usual, ...checking, folder: { home, env, project, name: 'job-1', source } },
    },
    { mark: `test-${path.basename(folder)}`, control: new AbortController() },
  )
  expect(end.failure).toBeUndefined()
  expect(await repository.listWorktrees()).toEqual(['job-1'])
  return { results: end.results, outcomes: end.results.map(({ outcome }) => outcome), outside: env.OUTSIDE }
}

const passesOnceItHas = (file) => `test -e ${file} || { mkdir -p $(dirname ${file}); touch ${file}; false; }`

test.each(['snap', 'ignored.seen', 'out/snap', 'node_modules/.cache/snap', '.git/snap'])(
  'a check that passes only on the %s that it left has failed',
  async (file) => expect((await check([passesOnceItHas(file)])).outcomes).toEqual(['failed']),
)

test('a second try repeats a check that resets a service, though it leaves no file', async () => {
  const { outcomes } = await check(['rm -f $OUTSIDE/rows', passesOnceItHas('$OUTSIDE/rows')])
  expect(outcomes).toEqual(['passed', 'failed'])
})

test('a check that fails by chance is flaky, and its second try has what earlier checks built', async () => {
  const byChance = `test -f out/built && { ${passesOnceItHas('$OUTSIDE/luck')}; }`
  const { outcomes } = await check(['mkdir out; touch out/built', byChance])
  expect(outcomes).toEqual(['passed', 'flaky'])
})

test.each([
  ['edits a file', 'sed -i s/broken/fixed/ app.txt', 'grep -q broken app.txt'],
  ['edits one in place, to the same size', 'printf "one\\nbroke!\\n" > app.txt', 'grep -q broken app.txt'],
  ['removes a folder', 'rm -r lib', 'test -f lib/b.txt'],
  ['puts a folder in the place of a file', 'rm app.txt; mkdir -p app.txt/x', 'test -f app.txt'],
  ['changes a mode', 'chmod +x app.txt', 'test ! -x app.txt'],
  ['adds files', 'mkdir -p new/empty; touch lib/new.txt', 'test ! -e new -a ! -e lib/new.txt'],
  ['adds a repository', 'git init -q inner', 'test ! -e inner'],
  ['ignores what it adds', 'echo made >> .gitignore; touch made', 'test ! -e made'],
])("after a check that %s, the next has the commit's own files", async (_, first, next) => {
  expect((await check([first, next], { rewrittenBefore: null })).outcomes).toEqual(['passed', 'passed'])
})

test("what setup adds serves every check, but not what it does to the commit's files", async () => {
  const setup = 'mkdir "my env"; touch "my env/tool" "[lock]"; sed -i s/broken/fixed/ app.txt'
  const { outcomes } = await check(
    [setup, 'true', 'test -f "my env/tool" -a -f "[lock]"', 'grep fixed app.txt'],
    {
      setup,
      rewrittenBefore: ['app.txt'],
    },
  )
  expect(outcomes).toEqual(['passed', 'passed', 'passed', 'failed'])
})

test('a link that a check leaves is neither read nor written through', async () => {
  const { results, outside } = await check(['rm -r lib; ln -s $OUTSIDE lib', 'grep -x b lib/b.txt'], {
    changed: ['lib/b.txt'],
  })
  expect(results.map(({ output }) => output)).toEqual([expect.stringContaining('It removed lib/b.txt.'), 'b'])
  expect(readFileSync(path.join(outside, 'b.txt'), 'utf8')).toBe('private\n')
})

test.each([
  ['repairs it', 'sed -i s/broken/fixed/ app.txt && grep -q fixed app.txt', '-broken\n+fixed'],
  ['repairs it and fails', 'sed -i s/broken/fixed/ app.txt; false', '-broken\n+fixed'],
  ['adds to it every time', 'echo fixed >> app.txt', '+fixed'],
  ['repairs it and stamps it', 'sed -i "s/broken/fixed/; 1s/.*/$RANDOM$RANDOM/" app.txt', '+fixed'],
])("a check that takes the worker's file and %s has failed, with the diff", async (_, command, shown) => {
  const { results } = await check([command], { changed: ['app.txt'] })
  expect(results[0]).toMatchObject({ outcome: 'failed', output: expect.stringContaining(shown) })
})

test("a check's own file is no alarm, even where the worker's build wrote it too", async () => {
  const [same, stamps] = ['echo built > lib/b.txt', 'printf "at %(%s)T\\n" -1 > stamp']
  const { outcomes } = await check([same, stamps, 'sed -i s/absent/x/ app.txt'], {
    changed: ['app.txt', 'stamp'],
    rewrittenBefore: ['lib/b.txt'],
  })
  expect(outcomes).toEqual(['passed', 'passed', 'passed'])
})

test('a file that a check rewrites only since the work, such as a snapshot, is out of date', async () => {
  const { results } = await check(['cp app.txt lib/b.txt && grep -q one lib/b.txt'], { changed: ['app.txt'] })
  expect(results[0]).toMatchObject({ outcome: 'failed', exit: 0, rewrote: ['lib/b.txt'] })
})

test('a log that grows on every run is no alarm, though the check never got as far before the work', async () => {
  const { outcomes } = await check(['echo ran >> lib/b.txt'], { changed: ['app.txt'] })
  expect(outcomes).toEqual(['passed'])
})

test("a check that writes the worker's file anew in binary has failed, since a repair could hide there", async () => {
  const { outcomes } = await check(['printf "\\0fixed $RANDOM$RANDOM" > app.txt'], { changed: ['app.txt'] })
  expect(outcomes).toEqual(['failed'])
})

test("a check that fails is told that the setup's edit was undone", async () => {
  const setup = 'echo test > lib/b.txt'
  const { results } = await check([setup, 'grep -q test lib/b.txt'], {
    setup,
    rewrittenBefore: ['lib/b.txt'],
  })
  expect(results[1].output).toContain('The setup command changed lib/b.txt. That was undone')
})

test('a check that hangs is tried once, and ends its batch', async () => {
  const { results, outside } = await check(
    ['echo once >> $OUTSIDE/tries; sleep 300', 'touch $OUTSIDE/next'],
    {
      timeoutMs: 1500,
    },
  )
  expect(results).toMatchObject([{ outcome: 'failed', exit: 'timeout' }])
  expect(readFileSync(path.join(outside, 'tries'), 'utf8')).toBe('once\n')
  expect(existsSync(path.join(outside, 'next'))).toBe(false)
})
