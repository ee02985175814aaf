import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { startClaudeCompany } from '../support/claude-company.ts'
import { startCompany, until } from '../support/company.ts'
import { makeRepository } from '../support/git.ts'
import { ask, grant, post, quiet } from './rig.ts'

test('260 items over five children are each done exactly once, across a kill of the server', async () => {
  const company = await startCompany({
    mail: async ({ call, office, holdAt }) => {
      const [, from] =
        /^Items from (\d+)$/m.exec(call.prompt.split(/^## Mail \d+: your task/m)[1] ?? '') ?? []
      if (from) {
        for (let item = Number(from); item < Number(from) + 52; item++) {
          if (item % 52 === 26) await holdAt('after')
          const done = { to: 'chairman', message: `Item ${item}`, idempotencyKey: `item ${item}` }
          while ((await office('sessions_send', done)).refused);
        }
        return { text: `Did 52 from ${from}` }
      }
      if (/^## Mail \d+: the result/m.test(call.prompt)) return { text: 'Noted' }
      const spawnAll = async () => {
        for (let first = 0; first < 260; first += 52)
          await office('sessions_spawn', { task: `Items from ${first}`, idempotencyKey: `from ${first}` })
      }
      await spawnAll()
      await office('sessions_yield', { timeoutSeconds: 600 })
      await holdAt('after')
      // Having lost the server, it cannot know what was stored, and asks for all of it again.
      await spawnAll()
      const { mail } = await office('sessions_yield', { timeoutSeconds: 600 })
      return { text: mail.map(({ text }) => text).join('\n') }
    },
  })
  const items = () =>
    company.sql(`select substr(text, 6)::int as item from mail where recipient = 'chairman' order by 1`)
  const { id } = await post(company, 'data-analyst', 'Do 260 items')
  await until(async () => (await items()).length === 130)

  // Four children outlive the server. The fifth dies too, and starts again from its first item.
  await company.stop('SIGKILL')
  process.kill(company.calls().at(-1).pid, 'SIGKILL')
  await company.start()
  company.release('after')
  await quiet(company)

  expect((await items()).map(({ item }) => item)).toEqual([...Array(260).keys()])
  const answers = await company.sql(
    `select content from messages where parent_id = $1 and content ~ '^Did'`,
    [id],
  )
  expect(answers.map(({ content }) => content.match(/Did 52/g).length)).toEqual([5])
  expect(company.calls()).toHaveLength(7)
  expect(await company.sql('select sum(tokens)::int as tokens from calls')).toEqual([{ tokens: 770 }])
})

test('a child has no more than its parent, and can be steered and killed', async () => {
  const company = await startCompany(
    {
      mail: async ({ call, office, holdAt, fs, folder }) => {
        if (/^## Mail \d+: from cto/m.test(call.prompt)) return { text: 'Steered' }
        if (/^Wait as/m.test(call.prompt)) {
          fs.writeFileSync(`${folder}/released-${/^Wait as (\w+)/m.exec(call.prompt)[1]}`, '')
          await holdAt('never')
        }
        if (/^## Mail \d+: your task/m.test(call.prompt))
          return { text: `${call.agent}: ${(await office('sessions_spawn', { task: 'Deeper' })).refused}` }
        const refused = (await office('sessions_spawn', { task: 'x', agent: 'cfo' })).refused
        await office('sessions_spawn', { task: 'Try', agent: 'dba' })
        for (const label of ['a', 'b']) await office('sessions_spawn', { task: `Wait as ${label}`, label })
        await holdAt('a').then(() => holdAt('b'))
        await office('subagents', { action: 'steer', target: 'a', message: 'Stop waiting' })
        await office('subagents', { action: 'kill', target: 'b' })
        const { mail } = await office('sessions_yield', { timeoutSeconds: 600 })
        const { children } = await office('subagents')
        return {
          text: JSON.stringify({ refused, results: mail.map(({ text }) => text).toSorted(), children }),
        }
      },
    },
    { ECHELON_SPAWN_SLOTS: '3' },
  )
  await grant(company, 'cto', 'spawn: [dba]')
  const { refused, results, children } = JSON.parse((await ask(company, 'cto', 'Delegate')).content)
  expect(refused).toMatch(/"cfo" is not on your allow list: cto, dba/)
  expect(results).toEqual(['Steered', expect.stringMatching(/^dba: Children may go 1 deep/)])
  expect(children.map(({ state }) => state).toSorted()).toEqual(['done', 'done', 'stopped'])

  // A parent that is stopped after it has read its child's result is given it again.
  company.script({
    mail: async ({ call, office, attempt, holdAt, fs, folder }) => {
      if (/^## Mail \d+: your task/m.test(call.prompt)) return { text: 'The result' }
      await office('sessions_spawn', { task: 'Once', idempotencyKey: 'once' })
      const { mail } = await office('sessions_yield', { timeoutSeconds: 60 })
      fs.writeFileSync(`${folder}/read`, '')
      if (attempt === 1) await holdAt('never')
      return { text: mail[0]?.text ?? 'Nothing' }
    },
  })
  const answer = ask(company, 'perf', 'Delegate')
  await until(() => existsSync(`${company.folder}/read`))
  await company.control('scram')
  await company.control('lift')
  expect((await answer).content).toBe('The result')

  // Children that spend without end share one budget with their parent.
  company.script({
    mail: async ({ call, office, emit, sleep }) => {
      if (/^## Mail \d+: your task/m.test(call.prompt))
        for (;;) await sleep(10, emit({ type: 'usage', input_tokens: 0, output_tokens: 100 }))
      for (const task of ['x', 'y', 'z']) await office('sessions_spawn', { task })
      return { text: 'Started' }
    },
  })
  await ask(company, 'qa', 'Spend', { budget_tokens: 20_000 })
  await quiet(company)
  const [{ tokens }] = await company.sql(`select sum(tokens)::int as tokens from calls where agent_id = 'qa'`)
  expect(tokens).toBeGreaterThanOrEqual(20_000)
  expect(tokens).toBeLessThan(40_000)
})

test("a worker's children write in its worktree at its run's cost, two deep in a pool of one", async () => {
  const company = await startCompany(
    {
      plan: async ({ office }) => {
        await office('sessions_spawn', { task: 'Too early' })
        await office('sessions_yield', { timeoutSeconds: 600 })
      },
      work: async ({ office }) => {
        await office('sessions_spawn', { task: 'Pass on' })
        await office('sessions_yield', { timeoutSeconds: 600 })
      },
      mail: async ({ call, office, write }) => {
        if (/^Write$/m.test(call.prompt)) write('a.txt')
        if (/^Pass on$/m.test(call.prompt)) {
          await office('sessions_spawn', { task: 'Write' })
          await office('sessions_yield', { timeoutSeconds: 600 })
        }
        return { text: 'Done' }
      },
    },
    { ECHELON_SPAWN_DEPTH: '2', ECHELON_SPAWN_SLOTS: '1' },
  )
  const repository = await makeRepository(`${company.folder}/shop`, { 'old.txt': 'old' })
  await company.cli(['project', 'add', repository])
  const run = await company.complete('Make a file', { project: 'shop' })
  expect(run).toMatchObject({ status: 'done', tokens: 110 * company.calls().length })
  expect(company.calls('mail').map(({ writable }) => writable)).toEqual([false, true, true])
  const paidBy = await company.sql(`select task_id from calls where kind = 'mail' order by started_at`)
  expect(paidBy.map(({ task_id }) => task_id)).toEqual([null, 'a', 'a'])
  expect(company.calls('evaluate')[0].office).toBeNull()
})

test('Claude Code asks a colleague, and forks a child that leaves its own conversation alone', async () => {
  const use = (name, input) => ({ tools: [{ name: `mcp__echelon__${name}`, input }] })
  const reply = (text) => ({ reply: { text, actions: [] } })
  const seen = []
  const { company } = await startClaudeCompany(({ agent, prompt, toolResults }, request) => {
    if (agent === 'dba') return reply('Add an index')
    seen.push(JSON.stringify(request))
    if (/^## Mail \d+: your task/m.test(prompt)) return reply('The child is done')
    if (!/^Delegate$/m.test(prompt)) return reply('I will')
    const steps = [
      use('sessions_send', { to: 'dba', message: 'Why slow?' }),
      use('sessions_spawn', { task: 'A side job', context: 'fork' }),
      use('sessions_yield', {}),
    ]
    return steps[toolResults.length] ?? reply(JSON.stringify(toolResults))
  })
  await ask(company, 'cto', 'Remember the word 파랑새')
  const { content } = await ask(company, 'cto', 'Delegate')
  expect(content).toContain('Add an index')
  expect(content).toContain('The child is done')
  expect(seen.find((request) => request.includes('working in the background'))).toContain('파랑새')

  await ask(company, 'cto', 'And now?')
  expect(seen.at(-1)).toContain('파랑새')
  expect(seen.at(-1)).not.toContain('working in the background')
})

test('mail to a child that has finished continues its conversation, from its parent or the chairman', async () => {
  const company = await startCompany({
    mail: async ({ call, office }) => {
      const [, word] = [...call.prompt.matchAll(/^Say (\w+)$/gm)].at(-1) ?? []
      if (word) return { text: `${word}, after ${call.prompt.includes('Say one') ? 'one' : 'nothing'}` }
      const { session } = await office('sessions_spawn', { task: 'Say one', label: 'echo' })
      const [first] = (await office('sessions_yield', { timeoutSeconds: 600 })).mail
      const sent = await office('sessions_send', { to: 'echo', message: 'Say two', timeoutSeconds: 600 })
      await office('subagents', { action: 'steer', target: session, message: 'Say three' })
      const [steered] = (await office('sessions_yield', { timeoutSeconds: 600 })).mail
      return { text: [session, first.text, sent.answer, steered.text].join('|') }
    },
  })
  const [child, ...answers] = (await ask(company, 'cto', 'Have a child count')).content.split('|')
  expect(answers).toEqual(['one, after one', 'two, after one', 'three, after one'])

  expect((await company.cli(['send', child, 'Say four', '--wait'])).stdout).toContain('four, after one')
  await quiet(company)
  expect(await company.sql('select state from sessions where key = $1', [child])).toEqual([{ state: 'done' }])
  // The parent is woken by none of these answers a second time.
  expect(company.calls()).toHaveLength(5)
})

test("a child's result is passed on, though its parent has answered early and then fails", async () => {
  const company = await startCompany({
    mail: async ({ call, office, fail }) => {
      if (/^## Mail \d+: your task/m.test(call.prompt)) return { text: 'Counted 7' }
      if (/^## Mail \d+: the result/m.test(call.prompt)) return { text: 'There are 7' }
      await office('sessions_send', {
        replyTo: Number(/^## Mail (\d+)/m.exec(call.prompt)[1]),
        message: 'On it',
      })
      await office('sessions_spawn', { task: 'Count' })
      await office('sessions_yield', { timeoutSeconds: 600 })
      fail({ reason: 'other' })
    },
  })
  const { id } = await post(company, 'cto', 'How many?')
  const answers = () => company.sql('select content from messages where parent_id = $1 order by id', [id])
  await until(async () => (await answers()).length === 2)
  expect(await answers()).toEqual([{ content: 'On it' }, { content: 'There are 7' }])
})
