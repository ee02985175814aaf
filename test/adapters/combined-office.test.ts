import { expect, test } from 'vitest'
import { withOwnCombined } from '../../server/src/adapters/toolbox/office.ts'
import { history, list, status } from '../../server/src/office/tools/read.ts'
import { send } from '../../server/src/office/tools/send.ts'
import { spawn, subagents, yieldTool } from '../../server/src/office/tools/spawn.ts'

const OWN = [send, spawn, yieldTool, subagents, list, status, history].map(({ name }) => name)
const GIVEN = ['tracker__find', 'sessions__list']

test.each([
  [OWN, ['office']],
  [
    [...OWN, ...GIVEN],
    ['office', ...GIVEN],
  ],
  [GIVEN, GIVEN],
])("only the office's own tools are combined: %j", (names, offered) => {
  const tools: any = names.map((name) => ({ name }))
  expect(withOwnCombined(tools, {} as any).map(({ name }) => name)).toEqual(offered)
})
