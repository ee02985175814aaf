// Mail to and from terminals, with real tmux and a scripted stand-in for the agent.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { killOutright } from '../../scripts/rig/processes.ts'
import { notificationOf } from '../../server/src/push/notification.ts'
import { type Company, foundCompany, until } from '../support/company.ts'
import { answersOf, terminalsOf, joinAs, noted, noticesOf, STAND_IN, withTmux } from './rig.ts'

const post = (company: Company, body, headers = {}) =>
  fetch(`${company.url}/prompt`, {
    method: 'POST',
    headers: { authorization: `Bearer ${company.keys().secretKey}`, ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  })

withTmux('prompts arrive whole, once and in order, and only when the agent may take them', async () => {
  const company = await foundCompany(
    {},
    { ECHELON_SESSION_HEALTH_SECONDS: '1', ECHELON_SESSION_COOLDOWN_SECONDS: '0' },
  )
  const { tmux, session, project } = terminalsOf(company)
  const folder = project('Shop (2)')
  const prompts = (count: number) =>
    until(() => noted(folder, 'prompts').length >= count && noted(folder, 'prompts'))
  writeFileSync(path.join(folder, 'dialog'), '')
  await session('add', 'shop', folder, '--auto-start', '--prefix', '[S]', '--launch', `exec ${STAND_IN}`)

  // Sent while nothing runs. The server starts the session, which opens with a dialog.
  const korean = `/첫째 줄 "$(touch x)";\n\n\t${'둘째 줄입니다. '.repeat(700)}끝`
  expect((await session('prompt', 'shop', korean)).stdout).toContain('is kept')
  await company.start()
  await until(() => noted(folder, 'ignored').length > 0)
  expect(noted(folder, 'ignored').join('')).not.toMatch(/[!-~]/)
  rmSync(path.join(folder, 'dialog'))
  expect((await prompts(1))[0]).toContain(`[S] Mail 1: from outside ("cli")\n\n${korean}\n\n`)

  const refused = await Promise.all([
    post(company, { text: 'x', session: 'shop' }, { authorization: '' }),
    post(
      company,
      { text: 'x', session: 'shop' },
      { authorization: `Bearer ${company.keys().publishableKey}` },
    ),
    post(company, '{'),
    post(company, { text: ' ', session: 'shop' }),
    post(company, { text: 'no prefix' }),
    post(company, { text: 'x', session: 'ceo' }),
    post(company, { text: 'x'.repeat(200_001), session: 'shop' }),
  ])
  expect(refused.map(({ status }) => status)).toEqual([401, 401, 400, 400, 400, 404, 413])

  const long = '긴 글\n'.repeat(5000)
  const controls = { text: '[s] a\x1b[201~\r\nb\x03\x15c', source: 'phone' }
  const stored = await (await post(company, controls, { 'idempotency-key': 'k' })).json()
  expect(await (await post(company, controls, { 'idempotency-key': 'k' })).json()).toEqual(stored)
  await post(company, { text: long, session: 'SHOP' })
  const [, second, third] = await prompts(3)
  expect(second).toContain('("phone")\n\na\\u001b[201~\nb\\u0003\\u0015c\n\n')
  expect(readFileSync(/Read all of it in (.*)/.exec(third)![1], 'utf8')).toBe(long)

  // An answer goes under its prompt, and is queued for the chairman's phone.
  await company.sql('insert into push_subscriptions values ($1, $2, $3)', [
    `${company.url}/no-push-service`,
    'A'.repeat(87),
    'A'.repeat(22),
  ])
  await company.sql(`create table engine.seen as table engine.pushes with no data;
    create rule see as on insert to engine.pushes do also insert into engine.seen (message_id) values (new.message_id)`)
  const reply = (...args: string[]) =>
    company.cli(['reply', ...args], { env: { ...company.env, ECHELON_SESSION: 'shop' } })
  expect((await reply('99', 'lost')).stderr).toContain('Mail 99 was not sent to shop')
  await reply('2', '다 했습니다')
  await until(async () => (await answersOf(company)).length > 0)
  expect(await answersOf(company)).toEqual([
    { content: '다 했습니다', parent_id: stored.id, agent_id: '@shop' },
  ])
  expect(await company.sql('select content from engine.seen join messages on id = message_id')).toEqual([
    { content: '다 했습니다' },
  ])
  await company.sql('delete from push_subscriptions')

  // Mail waits out a SCRAM, and a server that is killed during it.
  await company.cli(['scram'])
  await post(company, { text: 'held', session: 'shop' })
  await until(async () => (await company.sql(`select from mail where text = 'held'`)).length > 0)
  await company.stop('SIGKILL')
  expect((await reply('said while it was down')).stdout).toContain('is kept')
  // As if the kill had come just after the third was typed, and just before the fourth.
  await company.sql(`update mail set state = 'delivering' where text = 'held' or id = 3`)
  await company.start()
  await until(async () => (await answersOf(company)).length === 2)
  expect(noted(folder, 'prompts')).toHaveLength(3)
  await company.cli(['lift'])
  expect((await prompts(4))[3]).toContain('held')

  killOutright((await tmux.find('shop'))!.pid)
  await until(async () => (await noticesOf(company)).includes('revived'))
  await session('add', 'shop', '--launch', 'exit 3')
  await tmux.kill('shop')
  await until(async () => (await noticesOf(company)).includes('gave_up'))
  expect([noted(folder, 'prompts').length, noted(folder, 'keys')]).toEqual([4, []])

  await session('prompt', 'shop', 'never read')
  await until(async () => (await company.sql(`select from mail where text = 'never read'`)).length > 0)
  await session('remove', 'shop')
  await until(
    async () =>
      (await company.sql(`select from mail where text = 'never read' and state = 'stopped'`)).length > 0,
  )
  expect(await company.sql(`select from messages where content ~ 'session was removed'`)).toHaveLength(1)
})

withTmux(
  'a session of your own joins by "echelon mcp" across restarts, and a backup keeps it all',
  async () => {
    const company = await foundCompany()
    const { tmux, session, project } = terminalsOf(company)
    const { client, use } = await joinAs(company, 'mine')
    let changed = false
    client.setNotificationHandler('notifications/tools/list_changed', () => void (changed = true))

    expect((await client.listTools()).tools).toEqual([])
    expect(await use('sessions_list', {})).toContain('not running')
    await company.start()
    await until(() => changed)
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('sessions_send')
    expect(existsSync(path.join(company.home, 'terminals'))).toBe(false)

    // It is in no tmux session, so it collects.
    await session('prompt', 'mine', '안녕')
    const [mail] = JSON.parse(await use('sessions_yield', {})).mail
    expect(mail).toMatchObject({ text: '안녕', to: '@mine' })

    // One that is in no registry is typed to all the same.
    const folder = project('other')
    await tmux.start({ name: 'other', cwd: folder, command: `exec ${STAND_IN}`, env: company.env })
    await company.cli(['reply', '--session', 'other', 'I am here'])
    await until(async () => (await answersOf(company)).length === 1)
    await tmux.start({ name: 'shell', cwd: folder, command: ['bash', '--norc'], env: company.env })
    await company.cli(['reply', '--session', 'shell', 'So am I'])
    await until(async () => (await answersOf(company)).length === 2)
    // An answer alone gives a name no address. Joining does.
    expect(await use('sessions_list', {})).not.toContain('@shell')
    for (const name of ['other', 'shell']) {
      const { client: joining } = await joinAs(company, name)
      await joining.listTools().finally(() => joining.close())
    }
    await use('sessions_send', { to: 'shell', message: 'touch ran', timeoutSeconds: 0 })
    const waiting = use('sessions_send', { to: 'other', message: 'ping', timeoutSeconds: 600 })
    expect(await until(() => noted(folder, 'prompts')[0])).toContain('from @mine\n\nping')

    await company.stop('SIGKILL')
    expect(await waiting).toContain('did not answer')
    await company.start()
    await use('sessions_send', { replyTo: mail.mailId, message: '반가워요' })
    expect((await answersOf(company))[2]).toMatchObject({ content: '반가워요', agent_id: '@mine' })

    expect((await tmux.screen('shell')).trim()).toMatch(/^bash\S*$/)

    await session('add', 'shop', folder, '--description', 'Sells tea')
    await until(async () => (await use('sessions_list', {})).includes('Sells tea'))

    // The CEO delegates, and the answer comes to the order's thread after the run has ended.
    company.script({
      intake: async ({ office }) => {
        await office('sessions_send', { to: '@other', message: 'Count the stock', timeoutSeconds: 0 })
        return { route: 'answer', sil: 1, text: 'Passed on.' }
      },
    })
    const run = await company.order('Ask other about the stock')
    await company.settled(run)
    const [card] = await company.sql('select id from permissions')
    await company.cli(['approve', '--request', String(card.id)], { reject: true })
    expect(await until(() => noted(folder, 'prompts')[1])).toMatch(/from ceo#.*Count the stock/s)
    const [asked] = await company.sql<{ id: number }>(`select id from mail where text = 'Count the stock'`)
    await company.cli(['reply', '--session', 'other', String(asked.id), 'Twelve tins'], { reject: true })
    await until(async () => (await company.messages(run)).some(({ content }) => content === 'Twelve tins'))

    const copy = await foundCompany()
    const archive = path.join(company.folder, 'company.tar.gz')
    expect(await company.cli(['backup', archive])).toMatchObject({ exitCode: 0 })
    expect(await copy.cli(['restore', archive])).toMatchObject({ exitCode: 0 })
    expect(existsSync(path.join(copy.home, 'terminals'))).toBe(false)
    await copy.start()
    for (const file of ['sessions.json', 'office.key'])
      expect(readFileSync(path.join(copy.home, file))).toEqual(readFileSync(path.join(company.home, file)))
    for (const query of ['select * from mail order by id', 'select * from sessions order by key'])
      expect(await copy.sql(query)).toEqual(await company.sql(query))
  },
)

test("a terminal's answer is pushed under its name", () => {
  const message = {
    id: 1,
    run_id: null,
    msg_type: 'agent_message',
    content: '끝',
    payload: { session: '@shop' },
  }
  expect(notificationOf({ message, title: null, language: 'ko' } as never)).toMatchObject({
    title: '터미널 세션이 답했습니다',
    body: '@shop\n끝',
  })
})
