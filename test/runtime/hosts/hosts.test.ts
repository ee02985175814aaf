import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { layCable } from '../../../scripts/rig/cable.ts'
import { ask as mail, post } from '../../office/rig.ts'
import { ask } from '../../support/changes.ts'
import { foundCompany, type Script, until } from '../../support/company.ts'
import { git, makeRepository } from '../../support/git.ts'
import { isAlive } from '../../support/processes.ts'
import { startCopiedStack } from '../../support/template.ts'

/** Three servers on one database. Only the Mac has Xcode, and `attic` is behind a cable. */
async function startHosts(script: Script, more = {}) {
  const stack = await startCopiedStack()
  const cable = await layCable(stack.settings.SUPABASE_DB_URL)
  onTestFinished(async () => {
    cable[Symbol.dispose]()
    await stack[Symbol.asyncDispose]()
  })
  const found = (name: string) =>
    foundCompany(script, { ...stack.settings, ECHELON_HOST: name, ECHELON_LEASE_SECONDS: '6', ...more })
  const [attic, laptop, mac] = [await found('attic'), await found('laptop'), await found('mac')]
  attic.env.SUPABASE_DB_URL = cable.url
  writeFileSync(path.join(mac.folder, 'bin/xcodebuild'), '', { mode: 0o755 })
  await Promise.all([attic, laptop, mac].map((host) => host.start()))
  onTestFinished(() => cable.plug())
  return { attic, laptop, mac, cable }
}

async function addProject(host, name: string, { remote }) {
  const repository = await makeRepository(path.join(host.folder, name), { 'old.txt': 'old' })
  const origin = path.join(host.folder, `${name} (remote).git`)
  mkdirSync(origin)
  await git(origin, 'init', '--bare')
  if (remote) await git(repository, 'remote', 'add', 'origin', origin)
  expect((await host.cli(['project', 'add', repository])).exitCode).toBe(0)
  return { repository, origin }
}

/** Task b follows a, and waits until its host releases it. */
const TWO_TASKS: Script = {
  plan: ({ task }) => ({ tasks: [task('a'), task('b', { needs: ['a'] })] }),
  work: async ({ call, write, holdAt, folder }) => {
    write(`${call.task.id}.txt`, folder)
    if (call.task.id === 'b') await holdAt('b')
  },
}

const cards = (host) => host.sql(`select id, facts from permissions where state = 'asked' order by id`)

async function answerCard(host, verdict: 'approve' | 'reject') {
  const { id } = await until(async () => (await cards(host))[0])
  expect((await host.cli([verdict, '--request', String(id)])).exitCode).toBe(0)
  await until(async () => (await cards(host)).every((card) => card.id !== id))
  return id
}

const callFor = (host, id: string) => until(() => host.calls('work').findLast(({ task }) => task.id === id))
const alerts = (host, cause: string) =>
  host.sql(`select run_id, content from messages where payload ->> 'cause' = $1 order by run_id`, [cause])

test('hosts share the work by tools and load, and SCRAM, cancel and the daily cap reach all of them', async () => {
  const { attic, laptop, mac } = await startHosts(
    { work: ({ holdAt }) => holdAt('never') },
    { ECHELON_DAILY_TOKENS: '50000' },
  )
  const hosts = [attic, laptop, mac]
  const runs = []
  for (const order of ['iOS 앱 만들어줘', 'Make a server', 'Make another', 'An iPhone app']) {
    const run = await laptop.order(order)
    await laptop.decide(run)
    await until(() => hosts.flatMap((host) => host.calls('work')).length > runs.length)
    runs.push(await laptop.run(run))
  }
  expect(runs.map(({ host }) => host)).toEqual(['mac', 'attic', 'laptop', 'mac'])
  expect(JSON.parse((await attic.cli(['hosts', '--json'])).stdout)).toMatchObject([
    { name: 'attic', online: true, slots: 3, tools: [], runs: 1 },
    { name: 'laptop' },
    { name: 'mac', tools: ['xcodebuild'], runs: 2 },
  ])

  await laptop.control('cancel', runs[3].id)
  expect((await laptop.settled(runs[3].id)).status).toBe('cancelled')
  await until(() => !isAlive(mac.calls('work')[1].pid))

  await laptop.control('scram')
  await until(() => hosts.every((host) => host.calls('work').every(({ pid }) => !isAlive(pid))))
  // No host spends the cap alone.
  for (const host of hosts) {
    host.script({
      work: ({ emit, write }) => {
        emit({ type: 'usage', input_tokens: 20_000, output_tokens: 0 })
        write('a.txt')
      },
    })
  }
  await laptop.control('lift')
  await until(async () => (await alerts(laptop, 'daily_cap')).length > 0)
})

test("a killed host's project goes on elsewhere from its last merged commit, and comes home after", async () => {
  const { attic, laptop, mac } = await startHosts(TWO_TASKS)
  for (const host of [attic, laptop]) host.release('b')
  const { repository, origin } = await addProject(mac, 'shop', { remote: true })
  await addProject(mac, 'diary', { remote: false })
  const shop = await laptop.order('Two files', { project: 'shop' })
  await laptop.decide(shop)
  const { pid } = await callFor(mac, 'b')
  // Allowed only now, so the first task's merge has to be pushed afterwards.
  expect(await git(origin, 'for-each-ref')).toBe('')
  await answerCard(laptop, 'approve')
  await until(async () => await git(origin, 'log', '--all', '--oneline', '--', 'a.txt'))
  const diary = await laptop.order('Two files', { project: 'diary' })
  await laptop.request(diary)
  const unwanted = await laptop.order('Two files', { project: 'diary' })
  await laptop.request(unwanted)

  await mac.stop('SIGKILL')
  await laptop.decide(diary)
  const done = await laptop.settled(shop)
  expect(done).toMatchObject({ status: 'done', host: 'attic' })
  expect(isAlive(pid)).toBe(false)
  expect(attic.calls('work').map(({ task }) => task.id)).toEqual(['b'])
  expect(await git(done.workspace, 'show', `${done.commit}:a.txt`)).toBe(mac.folder)
  expect(await git(origin, 'for-each-ref', 'refs/heads')).toBe('')
  expect(await alerts(laptop, 'moved')).toMatchObject([{ run_id: shop }])
  await until(async () => (await alerts(laptop, 'stranded')).length > 1)
  expect(await alerts(laptop, 'stranded')).toEqual(
    [diary, unwanted].map((run_id) => ({ run_id, content: expect.stringMatching(/mac.*\n.*no git remote/) })),
  )
  expect((await laptop.cli(['show', String(diary)])).stdout).toContain('Waits for its host')
  expect(done.waits).toEqual({})
  expect((await laptop.cli(['hosts', 'forget', 'mac'])).stderr).toMatch(/Runs wait for mac/)
  await laptop.decide(unwanted)
  await laptop.control('cancel', unwanted)
  await until(async () => (await laptop.run(unwanted)).status === 'cancelled')

  mac.release('b')
  expect((await ask(laptop, 'accept', shop)).content).toContain('is away on the host attic')
  renameSync(origin, `${origin}.gone`)
  await mac.start()
  const away = await until(async () => (await alerts(laptop, 'away'))[0])
  expect(away.content).toMatch(/shop cannot return to mac.*\n.*could not fetch/)
  renameSync(`${origin}.gone`, origin)
  expect(await laptop.settled(diary)).toMatchObject({ status: 'done', host: 'mac' })
  expect((await laptop.run(diary)).waits).toEqual({})
  await until(async () => (await laptop.sql(`select from projects where host = 'mac'`)).length === 2)
  expect(await ask(laptop, 'accept', shop)).toMatchObject({ payload: { done: true } })
  expect(await git(repository, 'rev-parse', 'main')).toBe(done.commit)
})

test('nothing is pushed unless the chairman allows it for that project and remote', async () => {
  const { attic, laptop, mac } = await startHosts({})
  const { origin } = await addProject(mac, 'shop', { remote: true })
  async function complete() {
    const run = await laptop.order('A file', { project: 'shop' })
    await laptop.request(run)
    expect((await laptop.cli(['approve'])).exitCode).toBe(0)
    expect((await laptop.settled(run)).status).toBe('done')
  }
  await complete()
  expect(await cards(laptop)).toMatchObject([{ facts: { topic: 'share', project: 'shop', remote: origin } }])
  const refusal = await answerCard(laptop, 'reject')
  await complete()
  expect(await cards(laptop)).toEqual([])

  await mac.stop('SIGKILL')
  const waiting = await laptop.order('A file', { project: 'shop' })
  const stranded = await until(async () => (await alerts(laptop, 'stranded'))[0])
  expect(stranded).toEqual({ run_id: waiting, content: expect.stringContaining('not allowed pushing') })
  expect((await laptop.run(waiting)).host).toBe('mac')
  await mac.start()

  await laptop.cli(['permissions', 'forget', String(refusal)])
  await until(async () => (await cards(laptop)).length === 1)
  const own = path.join(mac.folder, 'private.git')
  await git(mac.folder, 'init', '--bare', own)
  await laptop.cli(['project', 'set', 'shop', '--remote', own])
  await until(async () => (await cards(laptop)).map(({ facts }) => facts.remote).join() === own)
  await answerCard(laptop, 'approve')
  await until(() => git(own, 'for-each-ref', 'refs/echelon'))

  await laptop.cli(['project', 'set', 'shop', '--remote', origin])
  await until(async () => (await cards(laptop)).length === 1)
  expect(await git(origin, 'count-objects')).toMatch(/^0 objects/)

  // One that is running would join again.
  await Promise.all([attic.stop(), laptop.stop()])
  await mac.sql(`delete from hosts where name <> 'mac'`)
  await until(async () => (await cards(mac)).length === 0)
})

test('a host that is cut off stops its own calls, and cannot merge stale work when it returns', async () => {
  const { attic, laptop, mac, cable } = await startHosts(TWO_TASKS)
  attic.script({
    ...TWO_TASKS,
    work: async ({ call, write, holdAt, office }) => {
      write(`${call.task.id}.txt`, 'from the attic')
      if (call.task.id === 'b') await office('sessions_spawn', { task: 'Help' }).then(() => holdAt('b'))
    },
    mail: ({ holdAt }) => holdAt('never'),
  })
  const { repository } = await addProject(attic, 'shop', { remote: true })
  const run = await laptop.order('Two files', { project: 'shop' })
  await answerCard(laptop, 'approve')
  await laptop.decide(run)
  // Two more calls are in flight when the cable goes: the worker's child, and mail about the project.
  await until(() => attic.calls('mail')[0])
  await laptop.send({ msg_type: 'mail', agent_id: 'qa', content: 'Hello', payload: { project: 'shop' } })
  const reader = await until(() => attic.calls('mail')[1])

  cable.pull()
  // Its worker finishes in the dark, so a whole result waits there to be stored.
  attic.release('b')
  await callFor(laptop, 'b')
  expect(isAlive(reader.pid)).toBe(false)
  cable.plug()
  await until(() => attic.output().includes('This host is back'))
  laptop.release('b')

  const done = await laptop.settled(run)
  expect(done).toMatchObject({ status: 'done', host: 'laptop' })
  expect(attic.calls('evaluate').map(({ task }) => task.id)).toEqual(['a'])
  await until(async () => (await laptop.sql(`select from projects where host = 'attic'`)).length === 1)
  await until(() => git(repository, 'branch', '--list', 'echelon/integration'))
  expect(await git(repository, 'show', 'echelon/integration:b.txt')).toBe(laptop.folder)
  expect(await laptop.sql('select kind, state from mail order by id')).toEqual([
    { kind: 'task', state: 'stopped' },
    { kind: 'message', state: 'done' },
  ])
  expect([laptop, mac].flatMap((host) => host.calls('mail'))).toHaveLength(1)
  expect(await laptop.sql('select id from calls where ended_at is null')).toEqual([])
})

test("a parent's kill reaches its child on another host, and a retry ends every host's wait", async () => {
  const { laptop, mac } = await startHosts({
    mail: async ({ call, office, holdAt }) => {
      if (/^## Mail \d+: your task/m.test(call.prompt)) await holdAt('never')
      if (call.prompt.includes('Stop it')) await office('subagents', { action: 'kill', target: 'helper' })
      else await office('sessions_spawn', { task: 'Help', label: 'helper' })
      return { text: 'Done' }
    },
  })
  await addProject(mac, 'shop', { remote: false })
  await addProject(laptop, 'diary', { remote: false })
  await mail(laptop, 'cto', 'Delegate', { project: 'shop' })
  const child = await until(() => mac.calls('mail')[1])
  await mail(laptop, 'cto', 'Stop it', { project: 'diary' })
  await until(() => !isAlive(child.pid))

  const hosts = [laptop, mac]
  for (const [host, agent, project] of [
    [laptop, 'qa', 'diary'],
    [mac, 'dba', 'shop'],
  ] as const) {
    host.script({
      mail: ({ emit }) =>
        emit({
          type: 'error',
          reason: 'rate_limit',
          message: 'Used up',
          retry_at: new Date(Date.now() + 3_600_000).toISOString(),
        }),
    })
    await post(laptop, agent, 'Hello', { project })
    await until(() => host.output().includes('Calls wait for the provider'))
  }
  for (const host of hosts) host.script({ mail: () => ({ text: 'Back' }) })
  await laptop.control('retry')
  await until(async () => (await laptop.sql(`select from mail where answer = 'Back'`)).length === 2)
})
