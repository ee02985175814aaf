import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { claude } from '../../server/src/adapters/claude/adapter.ts'
import { Replies } from '../../server/src/domain/runs/replies.ts'
import { REPLY, rig, use } from './claude-rig.ts'
import { isOldest } from './rig.ts'

describe('probe', () => {
  test('names the version when signed in, without a model call', async () => {
    const { settings, model } = await rig()
    expect(await claude.probe(settings)).toEqual({
      ready: true,
      description: expect.stringMatching(/^Claude Code 2\.1\.\d+$/),
    })
    expect(model.requests).toEqual([])
  })

  test('is signed out when only the settings that calls ignore hold a key', async () => {
    const { settings, write } = await rig()
    delete settings.env.ANTHROPIC_API_KEY
    write('home/.claude/settings.json', JSON.stringify({ env: { ANTHROPIC_API_KEY: 'made-up' } }))
    expect((await claude.probe(settings)).advice).toMatch(/signed out.*claude auth login/)
  })

  test('says how to install a missing CLI, and how to update an old one', async () => {
    const { settings, at, write } = await rig()
    settings.env.PATH = at('bin')
    expect((await claude.probe(settings)).advice).toContain('npm install -g @anthropic-ai/claude-code')
    write('bin/claude', '#!/bin/sh\necho "2.1.99 (Claude Code)"')
    expect((await claude.probe(settings)).advice).toMatch(/2\.1\.99.*claude update/)
  })
})

describe('a call', () => {
  test('asks Haiku for a worker and Sonnet for the rest, unless a model is set', async () => {
    const { settings, call, at } = await rig()
    const { seen } = await call({ agent: { id: 'dev', rank: 'worker', folder: at('agent') } })
    expect(seen.model).toContain('haiku')
    expect(claude.modelFor(settings, 'evaluator')).toBe('sonnet')
    expect(claude.modelFor({ ...settings, model: 'opus' }, 'worker')).toBe('opus')
  })

  test('streams plain text and ends with the structured reply, keeping no conversation', async () => {
    const reply = { accept: true, reason: '한\u2028줄', tasks: [] }
    const { call, at } = await rig({ text: '\u001b[31m안녕\u001b[0m', reply })
    const schema = z.toJSONSchema(Replies.plan, { target: 'draft-7', io: 'input' })
    const { all, last, seen, conversation } = await call({ schema, prompt: '`accept`: true or false.' })
    expect(all('text')).toEqual([{ type: 'text', text: '안녕' }])
    expect(last).toEqual({ type: 'result', output: reply })
    expect(seen.schema.required).toEqual(['accept', 'reason', 'tasks'])
    expect(seen.schema.properties.accept).toEqual({ type: 'boolean' })
    expect(JSON.stringify(seen.schema)).not.toMatch(/\$schema|maxLength/)
    expect(seen.tools).toEqual([])
    expect(conversation).toBeUndefined()
    expect(existsSync(at('home/.claude/projects'))).toBe(false)
  })

  test('delivers 400 kB of prompt and 200 kB of instructions whole', async () => {
    const { call } = await rig()
    const [prompt, instructions] = ['가나다 '.repeat(40_000) + '끝', 'rule '.repeat(40_000) + 'end']
    const { seen } = await call({ prompt, instructions })
    expect(seen.prompt === prompt).toBe(true)
    expect(seen.system.includes(instructions)).toBe(true)
  })

  test('leaves slash commands and file mentions as text', async () => {
    const { call, write } = await rig()
    write('work/note.txt', 'PRIVATE NOTE')
    for (const prompt of ['/clear', '--help @note.txt @/etc/passwd $(id)']) {
      const { seen } = await call({ prompt, tools: 'read' })
      expect(seen.prompt).toBe(prompt)
      expect(seen.raw).not.toMatch(/PRIVATE NOTE|root:/)
    }
  })
})

describe('a conversation', () => {
  const usage = { input: 1000, output: 100, cacheRead: 300, cacheWrite: 20 }
  const step = { reply: REPLY, usage }

  test('resumes and forks in other folders, with new instructions and only its own cost', async () => {
    const { call, at } = await rig(step, step, step, step)
    const first = await call({ prompt: 'one', conversation: { mode: 'new' } })
    const { id, tokens } = first.conversation
    expect(tokens).toBe(1420)
    expect(first.usage.costUsd).toBeGreaterThan(0)
    rmSync(at('work'), { recursive: true })

    const next = (prompt, mode) => {
      mkdirSync(at(prompt))
      return call({ prompt, cwd: at(prompt), instructions: `Rule ${prompt}.`, conversation: { mode, id } })
    }
    const resumed = await next('two', 'resume')
    const forked = await next('aside', 'fork')
    const again = await next('three', 'resume')

    expect(resumed.conversation.id).toBe(id)
    expect(forked.conversation.id).not.toBe(id)
    expect(forked.seen.prompts).toEqual(['one', 'two', 'aside'])
    expect(again.seen.prompts).toEqual(['one', 'two', 'three'])
    expect(again.seen.system).toContain('Rule three.')
    expect(again.seen.system).not.toContain('You are the CEO.')
    for (const later of [resumed, forked, again]) {
      expect(later.usage).toEqual({ ...usage, costUsd: expect.closeTo(first.usage.costUsd, 8) })
    }
  })

  test('uses the tools and the folder of the call that resumes it', async () => {
    const { call, at, steps, write } = await rig()
    write('work/old.txt', 'old')
    write('next/new.txt', 'new')
    const { id } = (await call({ tools: 'write', conversation: { mode: 'new' } })).conversation
    steps.push({
      tools: ['work/old.txt', 'next/new.txt'].map((file) => use('Read', { file_path: at(file) })),
    })
    const { seen } = await call({ tools: 'read', cwd: at('next'), conversation: { mode: 'resume', id } })
    expect(seen.tools.toSorted()).toEqual(['Glob', 'Grep', 'Read'])
    expect(seen.toolResults.filter(({ isError }) => !isError).map(({ input }) => input.file_path)).toEqual([
      at('next/new.txt'),
    ])
  })

  test('is told of its folder only once it has tools', async () => {
    const { call, at } = await rig()
    const first = await call({ tools: 'none', conversation: { mode: 'new' } })
    expect(first.seen.raw).not.toContain(at('work'))
    expect(first.seen.raw).toContain("Today's date")
    const { seen } = await call({
      tools: 'read',
      conversation: { mode: 'resume', id: first.conversation.id },
    })
    expect(seen.raw).toContain(at('work'))
  })

  test.each([crypto.randomUUID(), '--not-an-id'])('is lost when nothing has its id (%#)', async (id) => {
    const { call } = await rig()
    expect((await call({ conversation: { mode: 'resume', id } })).failure.reason).toBe('conversation_lost')
  })
})

describe('usage', () => {
  const slow = { characters: 20, everyMs: 10 }
  const korean = '가'.repeat(20_000)

  test('corrects its estimates to the exact sum over several messages', async () => {
    const { call } = await rig(
      { text: '가'.repeat(200), tools: [use('Glob', { pattern: '*' })], usage: { input: 500, output: 30 } },
      { reply: REPLY, usage: { input: 70, output: 900, cacheRead: 500 } },
    )
    const { usage, all } = await call({ tools: 'read' })
    expect(usage).toMatchObject({ input: 570, output: 930, cacheRead: 500, cacheWrite: 0 })
    expect(all('usage').some((event) => event.usage.output < 0)).toBe(true)
  })

  test.each([
    ['text', { text: korean }],
    ['thinking', { thinking: korean }],
    ['tool input', { reply: { answer: korean } }],
  ])('counts Korean %s as it streams, and keeps the count after an abort', async (_name, step) => {
    const { call } = await rig({ ...step, slow, usage: { input: 5000 } })
    const cut = await call({}, (_event, usage) => usage.output > 300)
    expect(cut.usage.input).toBe(5000)
    expect(cut.usage.output).toBeGreaterThan(300)
    expect(cut.usage.output).toBeLessThan(10_000)
    // The oldest version puts no price on a message that was cut off.
    if (!isOldest()) expect(cut.usage.costUsd).toBeGreaterThan(0)
    expect([...cut.all('result'), ...cut.all('failure')]).toEqual([])
  })

  test('counts thinking that is not shown, so that a budget can interrupt it', async () => {
    const { call } = await rig({ hiddenThinking: Array.from({ length: 2000 }, () => 50), slow, reply: REPLY })
    const cut = await call({}, (_event, usage) => usage.output > 300)
    expect(cut.usage.output).toBeGreaterThan(300)
    expect(cut.all('result')).toEqual([])
  })

  test('charges the call after an abort for itself alone', async () => {
    const usage = { input: 10, output: 5, cacheRead: 0, cacheWrite: 0 }
    const { call } = await rig({ text: korean, slow, usage: { input: 5000 } }, { reply: REPLY, usage })
    const cut = await call({ prompt: 'one', conversation: { mode: 'new' } }, ({ type }) => type === 'text')
    const next = await call({ prompt: 'two', conversation: { mode: 'resume', id: cut.conversation.id } })
    expect(next.seen.prompts).toEqual(['one', 'two'])
    expect(next.usage).toMatchObject(usage)
    expect(next.usage.costUsd).toBeLessThan(0.001)
  })
})

describe('stopping', () => {
  test('an abort while the CLI starts makes no model call', async () => {
    const { start, model } = await rig()
    const controller = new AbortController()
    const events = Array.fromAsync(start({}, controller.signal))
    setImmediate(() => controller.abort())
    expect((await events).filter(({ type }) => type !== 'price')).toEqual([])
    expect(model.requests).toEqual([])
  })

  test('an abort ends a running command', async () => {
    const { start, at } = await rig({ tools: [use('Bash', { command: 'echo $$ > pid; exec sleep 100' })] })
    const controller = new AbortController()
    const events = Array.fromAsync(start({ tools: 'write' }, controller.signal))
    const pid = () => readFileSync(at('work/pid'), 'utf8')
    await expect.poll(pid, { timeout: 60_000 }).toMatch(/\d\n/)
    controller.abort()
    await events
    await expect.poll(() => isAlive(Number(pid())), { timeout: 30_000 }).toBe(false)
  })

  test('a reader that leaves ends the CLI', async () => {
    const { start, at } = await rig(
      { tools: [use('Bash', { command: 'echo $CLAUDE_PID > pid' })] },
      { text: 'word '.repeat(10_000), slow: { characters: 5, everyMs: 20 } },
    )
    for await (const event of start({ tools: 'write' }, new AbortController().signal)) {
      if (event.type === 'text') break
    }
    expect(isAlive(Number(readFileSync(at('work/pid'), 'utf8')))).toBe(false)
  })
})

function isAlive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
