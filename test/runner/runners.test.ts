import { readFileSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { pino } from 'pino'
import { expect, onTestFinished, test } from 'vitest'
import { scrubbedEnvironment } from '../../scripts/scrubbed.ts'
import { openRunners } from '../../server/src/runner/runners.ts'
import { NOTHING, sandboxTest } from '../sandbox/rig.ts'
import { until } from '../support/company.ts'
import { isAlive, processesIn } from '../support/processes.ts'
import { scratchFolder } from '../support/scratch.ts'

const line = (value: object) => `echo '${JSON.stringify(value)}'`
const USAGE = line({ type: 'usage', input_tokens: 100, output_tokens: 0 })
const RESULT = line({ type: 'result', output: { said: '안녕' } })

function rig() {
  const folder = scratchFolder()
  const env = scrubbedEnvironment(folder)
  const root = path.join(folder, 'spool')
  const runners = openRunners({ root, adapters: ['command'], log: pino({ level: 'silent' }) })
  onTestFinished(() => runners.stopAll().then(() => runners.close()))

  async function call(id: string, script: string, limits = {}, own = {}) {
    writeFileSync(path.join(folder, id), script)
    await runners.start(id, {
      type: 'call',
      adapter: { name: 'command', model: null, command: ['bash', id], env },
      request: { id, agent: { id: 'ceo' }, tools: 'none', schema: {}, cwd: folder, env: own },
      limits: { tokens: 1e9, meters: [], silenceMs: 60_000, totalMs: 60_000, ...limits },
    } as any)
    return runners.followCall(id)
  }
  async function shell(commands: string[], more = {}) {
    const spec = { type: 'shell', commands, cwd: folder, env, timeoutMs: 60_000, ...more }
    await runners.start('checks', spec as any)
    return ((await runners.followShell('checks')) as any).results
  }
  const sleepers = () => processesIn(folder).filter((process) => process.includes('sleep 300'))
  const runnerOf = (id: string) =>
    JSON.parse(readFileSync(path.join(root, 'work', id, 'holder.json'), 'utf8')).pid
  return { folder, root, runners, call, shell, sleepers, runnerOf }
}

test('a call runs once however often it is assigned, and stray output is no fault', async () => {
  const { call, folder } = rig()
  const script = `echo ran >> count; echo hello; ${USAGE}; ${RESULT}`
  const end = await call('a', script)

  expect(end).toMatchObject({ outcome: { ok: true, output: { said: '안녕' } }, usage: { input: 100 } })
  expect(await call('a', script)).toEqual(end)
  expect(readFileSync(path.join(folder, 'count'), 'utf8')).toBe('ran\n')
})

test('a line separator inside a request or a reply does not split it', async () => {
  const said = 'one\u2028two\u2029three'
  const script = `printf '{"type":"result","output":"%s"}\\n' "$SAID"`
  expect((await rig().call('a', script, {}, { SAID: said })).outcome).toEqual({ ok: true, output: said })
})

test('a program that ends without a result fails with what it said', async () => {
  expect((await rig().call('a', 'echo broken >&2; exit 3')).outcome).toMatchObject({
    failure: { reason: 'other', message: expect.stringMatching(/code 3[^]*broken/) },
  })
})

test("a call's end ends its whole process tree, a daemon too", async () => {
  const { call, sleepers } = rig()
  await call('a', `setsid nohup sleep 300 >/dev/null & env -i $(which sleep) 300 & ${RESULT}`)
  expect(sleepers()).toEqual([])
})

test('a silent call times out, and a busy one of the same length does not', async () => {
  const { call } = rig()
  const [silent, busy] = await Promise.all([
    call('a', 'sleep 300', { silenceMs: 2000 }),
    call('b', `for i in $(seq 30); do ${USAGE}; sleep 0.1; done; ${RESULT}`, { silenceMs: 2000 }),
  ])
  expect(silent.outcome).toMatchObject({
    failure: { reason: 'timeout', message: expect.stringContaining('silent') },
  })
  expect(busy.outcome.ok).toBe(true)
})

test('a runner that is killed leaves what it spent, and no process', async () => {
  const { call, root, sleepers, runnerOf } = rig()
  const ended = call('a', `${USAGE}; sleep 300`)
  // The program may be well ahead of its runner, which has then spooled nothing yet.
  const events = path.join(root, 'work/a/events.jsonl')
  await until(() => sleepers().length > 0 && statSync(events, { throwIfNoEntry: false })?.size)
  process.kill(runnerOf('a'), 'SIGKILL')

  expect(await ended).toMatchObject({ outcome: { failure: { reason: 'lost' } }, usage: { input: 100 } })
  expect(sleepers()).toEqual([])
})

test("a runner is used again, with nothing of the last call's variables or limits", async () => {
  const { call, folder, runnerOf } = rig()
  // Whichever runner a call finds, it has had an earlier call once there are more calls than runners.
  const ids = ['a', 'b', 'c', 'd', 'e', 'f']
  for (const id of ids) await call(id, RESULT, { totalMs: 1000, silenceMs: 1000 }, { TOKEN: 'secret' })
  const end = await call('last', `env > seen; sleep 1.2; ${RESULT}`)

  expect(new Set(ids.map(runnerOf)).size).toBeLessThan(ids.length)
  expect(end.outcome.ok).toBe(true)
  expect(readFileSync(path.join(folder, 'seen'), 'utf8')).not.toContain('secret')
})

test('a runner that someone came to stop takes no more work, even if it finished first', async () => {
  const { call, root, runnerOf } = rig()
  const end = await call('a', `touch '${root}/work/a/stop'; ${RESULT}`)

  expect(end.outcome.ok).toBe(true)
  await until(() => !isAlive(runnerOf('a')))
})

test('work that is sent to a runner as it dies goes to another', async () => {
  const { call, folder } = rig()
  await call('a', RESULT)
  for (const runner of processesIn(path.join(folder, 'spool'))) process.kill(parseInt(runner), 'SIGKILL')
  expect((await call('b', RESULT)).outcome.ok).toBe(true)
})

test('commands get a port and CI, a deadline and a cap on output', async () => {
  const results = await rig().shell(['test "$PORT" -gt 0 -a "$CI" = true', 'echo no; exit 2', 'yes'])
  expect(results.map(({ outcome, exit }) => [outcome, exit])).toEqual([
    ['passed', 0],
    ['failed', 2],
    ['failed', 'flood'],
  ])
  expect(results[1].output).toBe('no\nExit code 2.')
  expect(results[2].output).toMatch(/printing more than/)
  expect(results[2].output.length).toBeLessThan(7000)
  expect((await rig().shell(['sleep 300'], { timeoutMs: 200 }))[0]).toMatchObject({
    exit: 'timeout',
    output: expect.stringContaining('without exiting'),
  })
})

test('what a check leaves running is gone before the next, even with no variables and no parent', async () => {
  const [, next] = await rig().shell([
    'env -i $(which sleep) 300 & echo $! > left',
    'ps -o state= -p $(cat left)',
  ])
  expect(next.output).toMatch(/^(Z|Exit code 1)/)
})

sandboxTest('sandboxed commands run in order, apart and as written', async () => {
  const { shell, folder, sleepers } = rig()
  const step = (n: number) =>
    `set -e; test ! -e "$TMPDIR/own"; : > "$TMPDIR/own"; cat\necho "${n} '한'" >> order`
  const commands = [1, 2, 3, 4].map(step)
  const results = await shell([...commands, 'sleep 300 & echo no; exit 2', step(5), step(6)], {
    confinement: NOTHING,
  })

  expect(results.map(({ output }) => output)).toEqual(['', '', '', '', 'no\nExit code 2.', '', ''])
  expect(readFileSync(path.join(folder, 'order'), 'utf8')).toBe(
    [1, 2, 3, 4, 5, 6].map((n) => `${n} '한'\n`).join(''),
  )
  expect(sleepers()).toEqual([])
  expect(processesIn(folder).filter((found) => !found.includes('runner.ts'))).toEqual([])
})
