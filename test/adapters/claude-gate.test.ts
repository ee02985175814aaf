import { expect, test, vi } from 'vitest'
import { decide } from '../../server/src/adapters/claude/permissions.ts'
import { rig, use } from './claude-rig.ts'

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
