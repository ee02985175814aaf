import { symlinkSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { modelOf } from '../../server/src/domain/agents/agent.ts'
import { findAgents } from '../../server/src/domain/agents/collection.ts'
import { planImport } from '../../server/src/domain/agents/import-plan.ts'
import { rosterFor } from '../../server/src/domain/agents/roster.ts'
import { readPresets } from '../../server/src/staff/agents.ts'
import { readCollection } from '../../server/src/staff/exchange.ts'
import { COLLECTION, COLLECTION_IDS, subagent, writeCollection } from '../support/collection.ts'
import { scratchFolder } from '../support/scratch.ts'

const presets = readPresets()
const given = (files, root = 'collection') =>
  Object.entries<string>(files).map(([name, text]) => ({ path: `${root}/${name}`, text }))
const planOf = (files, staff: any[] = presets, replace = false) =>
  planImport(findAgents(given(files)), staff, replace)
const fates = (plan) => Object.fromEntries(plan.map(({ id, path, fate }) => [id ?? path, fate]))
const all = (fate) => Object.fromEntries(COLLECTION_IDS.map((id) => [id, fate]))
const staffAfter = (plan) => [
  ...presets,
  ...plan.map(({ id, profile, change }) => ({
    agent_id: id,
    version: 1,
    profile,
    files: change.files,
    retired: false,
  })),
]
const profileOf = (lines) => planOf({ 'a.md': subagent('ada', lines) })[0].profile

test('a collection gives its agents and nothing else, each under an id that is free', () => {
  const root = writeCollection(scratchFolder())
  symlinkSync(root, path.join(root, 'plugins/loop'))
  const plan = planImport(findAgents(readCollection(root)), presets, false)
  expect(fates(plan)).toEqual(all('hire'))
  expect(plan.find(({ id }) => id === 'cohorts').profile).toMatchObject({
    role: 'Use for cohorts. Triggers on: "retention"',
    tools: ['read'],
    writes: 'documents',
  })
  expect(plan.find(({ id }) => id === 'copy-editor')).toMatchObject({
    withheld: ['WebSearch'],
    profile: { writes: 'code' },
  })
})

test.each(['chairman', 'CEO', 'backend', 'Tech writer', 'qa'])(
  'the name "%s" takes nothing from the staff',
  (name) => {
    expect(planOf({ 'a.md': subagent(name) }, presets, true)).toMatchObject([
      { fate: 'hire', id: expect.stringMatching(/-2$/) },
    ])
  },
)

test.each([
  ['', undefined],
  ['tools: "*"', undefined],
  ['tools: *', undefined],
  ['tools: All tools', undefined],
  ['tools: Read, Grep, Glob', ['read']],
  ['Tools: read write', ['read', 'edit']],
  ['tools: [Read, "Bash"]', ['read', 'shell']],
  ['tools: [Read, Bash', ['read', 'shell']],
  ['tools:\n- Read\n- MultiEdit', ['read', 'edit']],
  ['tools:\n\t- Read\n\t- Edit', ['read', 'edit']],
  ['tools: {read: true, write: false, edit: true}', ['read']],
  ['allowed-tools: Read,Task', ['read', 'office']],
  ['tools: Read, Bash(git diff:*, git log:*), TodoWrite, constructor', ['read']],
  ['tools: Read # not Bash', ['read']],
  ['tools: All except Bash', []],
  ['tools: mcp__shop__Write', []],
  ['  tools: Read', ['read']],
  ['tools:Read', ['read']],
  ['tools: []', []],
  ['tools:', []],
  ['disallowedTools: Write, Edit', ['read', 'shell', 'office']],
  ['tools: Read, Bash\ndisallowed_tools: [Bash(rm:*)]', ['read']],
  ['tools: Glob, LS', []],
  ['tools: Glob, Write', []],
  ['tools: Bash, Write', ['edit', 'shell']],
  ['disallowedTools: Read, Bash', ['office']],
  ['permissionMode: plan', ['read', 'office']],
])('%j gives the tools %j', (lines, tools) => {
  const profile = profileOf(lines)
  expect([profile.tools, profile.writes]).toEqual([
    tools,
    (tools?.includes('edit') ?? true) ? 'code' : 'documents',
  ])
})

test.each([
  ['Opus', 'opus'],
  ['"sonnet"', 'sonnet'],
  ['claude-haiku-4-5', 'claude-haiku-4-5'],
  ['Claude Sonnet 4', 'sonnet'],
  ['inherit', null],
  ['gpt-5', null],
])('the model %s is %s on Claude Code, and no other adapter hears of it', (said, model) => {
  const profile = profileOf(`model: ${said}`)
  expect(modelOf({ name: 'claude', model: null }, [profile])).toEqual({ adapter: 'claude', model })
  expect(modelOf({ name: 'ollama', model: 'qwen' }, [profile])).toEqual({ adapter: 'ollama', model: 'qwen' })
})

test('importing again changes nothing, however the files were saved or which folder is named', () => {
  const staff = staffAfter(planOf(COLLECTION))
  const windows = Object.entries(COLLECTION).map(([name, text]) => [
    name,
    `\ufeff\r\n${text.replaceAll('\n', '\r\n')}`,
  ])
  expect(fates(planOf(Object.fromEntries(windows), staff))).toEqual(all('same'))
  const alone = [{ path: 'reviewer.md', text: COLLECTION['plugins/two/agents/reviewer.md'], isNamed: true }]
  expect(fates(planImport(findAgents(alone), staff, false))).toEqual({ 'reviewer-2': 'same' })
})

test('an agent that has changed or been retired is left alone, unless it is to be replaced', () => {
  const staff = staffAfter(planOf(COLLECTION)).map((agent) => ({
    ...agent,
    retired: agent.agent_id === 'cohorts',
  }))
  const next = { ...COLLECTION, 'plugins/two/agents/reviewer.md': subagent('reviewer', '', 'Review anew.') }
  expect(fates(planOf(next, staff))).toEqual({ ...all('same'), cohorts: 'retired', 'reviewer-2': 'differs' })
  expect(fates(planOf(next, staff, true))).toEqual({
    ...all('same'),
    cohorts: 'update',
    'reviewer-2': 'update',
  })
  // Another collection's agent of the same name is another agent.
  expect(
    fates(planOf({ 'rust/rust-engineer.md': subagent('rust-engineer', '', 'Other.') }, staff, true)),
  ).toEqual({ 'rust-engineer-2': 'hire' })
})

test('a bad file is named with its fault, and stops no other', () => {
  const plan = planOf({
    'agents/a.md': subagent('ada'),
    'agents/copy.md': subagent('ada'),
    'agents/empty.md': subagent('empty', '', ''),
    'agents/huge.md': subagent('huge', '', 'x'.repeat(70_000)),
    'agents/latin.md': null,
    'agents/open.md': '---\nname: open\ndescription: Never closed\n\nText',
  })
  expect(plan.map(({ fate, problem }) => problem ?? fate)).toEqual([
    'hire',
    'duplicate',
    ...['instructions', '60000 bytes', 'UTF-8', 'closing'].map((part) => expect.stringContaining(part)),
  ])
})

test('of 360 specialists a run knows a few, and any one that is named or searched for', () => {
  const crafts =
    'rust python golang elixir kotlin swift scala haskell erlang zig lua perl ruby dart julia ocaml nim cobol'.split(
      ' ',
    )
  const trades =
    'engineer reviewer tester architect tuner packager profiler mentor linter porter auditor debugger builder writer planner analyst hunter keeper fixer scout'.split(
      ' ',
    )
  const ids = crafts.flatMap((craft) => trades.map((trade) => `${craft}-${trade}`))
  const staff = staffAfter(planOf(Object.fromEntries(ids.map((id) => [`${id}.md`, subagent(id)])))).map(
    ({ agent_id, profile }) => ({ id: agent_id, ...profile }),
  )
  const added = (texts, domains = []) =>
    rosterFor(staff, { texts, domains })
      .map(({ id }) => id)
      .filter((id) => ids.includes(id))

  expect(rosterFor(staff, { texts: ['상태 알려줘'], domains: [] })).toHaveLength(presets.length)
  expect(added(['zig-scout에게 맡겨 줘'])).toContain('zig-scout')
  expect(added(['Debugging the Haskell parser'])).toSatisfy(
    (found) => found.includes('haskell-debugger') && found.length <= 5,
  )
  for (const id of ids) expect(added([], [id])).toEqual([id])
  for (const id of ids.filter((_, index) => index % 7 === 0))
    expect(added([], [`find: ${id.replace('-', ' ')}`])).toContain(id)
})
