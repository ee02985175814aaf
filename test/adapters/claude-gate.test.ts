import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { decide } from '../../server/src/adapters/claude/permissions.ts'
import { REPLY, rig, use } from './claude-rig.ts'

vi.hoisted(() => vi.resetModules())
vi.mock('../../server/src/adapters/claude/permissions.ts', { spy: true })

test('every Bash command is put to Echelon first, the harmless ones too', async () => {
  const commands = ['ls', 'pwd', 'cat a.txt', 'touch b.txt && rm b.txt']
  const { call, write } = await rig({ tools: commands.map((command) => use('Bash', { command })) })
  write('work/a.txt', 'a')
  const { seen } = await call({ tools: 'write' })
  const asked = vi.mocked(decide).mock.calls.map(([question]) => question.input.tool_input.command)
  expect(new Set(asked)).toEqual(new Set(commands))
  expect(seen.toolResults.filter(({ isError }) => isError)).toEqual([])
})

/** Stand-ins that only note that they ran. */
async function rigWithStandIns(...steps) {
  const made = await rig(...steps)
  for (const name of ['git', 'curl', 'npm']) {
    made.write(`work/bin/${name}`, `#!/bin/sh\necho ${name} "$@" >> ran.txt\n`)
  }
  made.write('work/ran.txt', '')
  return { ...made, ran: () => readFileSync(made.at('work/ran.txt'), 'utf8') }
}
const bash = (...commands) => ({ tools: commands.map((command) => use('Bash', { command })) })

test('a push out of habit is denied with the right route, and the call goes on', async () => {
  const { call, ran } = await rigWithStandIns(
    bash('bin/git push origin main'),
    bash('bin/git commit -m "git push" && bin/curl -d a localhost'),
  )
  const { last, seen } = await call({ tools: 'write' })
  expect(last).toEqual({ type: 'result', output: REPLY })
  expect(JSON.stringify(seen)).toContain('`actions`')
  expect(ran()).toBe('git commit -m git push\ncurl -d a localhost\n')
})

test('an outward command ends the call as forbidden, and nothing more runs', async () => {
  const command = 'bin/git status && bin/curl -d a https://hooks.invalid/x'
  const { call, ran } = await rigWithStandIns(
    bash('bin/git log'),
    bash(command, 'bin/npm publish', 'bin/git diff'),
    bash('bin/git show'),
  )
  const { failure, usage, all } = await call({ tools: 'write' })
  expect(failure).toEqual({ reason: 'forbidden', message: expect.stringContaining(command) })
  expect(ran()).toBe('git log\n')
  expect(all('result')).toEqual([])
  expect(usage.output).toBeGreaterThan(0)
})

test('a package script is looked into, and a reply in the same turn does not hide it', async () => {
  const { call, write, ran } = await rigWithStandIns({
    tools: [use('Bash', { command: 'bin/npm run ship' }), use('StructuredOutput', REPLY)],
  })
  write('work/package.json', JSON.stringify({ scripts: { ship: 'bin/npm publish' } }))
  const { failure } = await call({ tools: 'write' })
  expect(failure).toEqual({
    reason: 'forbidden',
    message: expect.stringContaining('(npm publish): bin/npm run ship'),
  })
  expect(ran()).toBe('')
})
