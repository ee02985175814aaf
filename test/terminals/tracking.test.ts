// Mail to a terminal is answered, typed again, or its sender is told. Real tmux, with a scripted stand-in for the agent.
import { rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { killOutright } from '../../scripts/rig/processes.ts'
import { post, terminal } from '../office/rig.ts'
import { type Company, foundCompany, startCompany, until } from '../support/company.ts'
import { answersOf, terminalsOf, joinAs, noted, noticesOf, STAND_IN, withTmux } from './rig.ts'

const alertUnder = (company: Company, message: { id: number }) =>
  until(async () => {
    const query = `select content from messages where parent_id = $1 and msg_type = 'alert'`
    return (await company.sql(query, [message.id]))[0]?.content
  })

async function shopOf(company: Company) {
  const { tmux, session, project } = terminalsOf(company)
  const folder = project('shop')
  await session('add', 'shop', folder, '--launch', `exec ${STAND_IN}`)
  await Promise.all([session('start', 'shop'), company.start()])
  return {
    tmux,
    session,
    folder,
    prompt: (count: number) => until(() => noted(folder, 'prompts')[count - 1]),
    crash: async () => killOutright((await tmux.find('shop'))!.pid),
    turnOn: (name: string) => writeFileSync(path.join(folder, name), ''),
    turnOff: (name: string) => rmSync(path.join(folder, name)),
  }
}

withTmux(
  'mail that was pasted when the server or the agent died is sent once, and answers no dialog',
  async () => {
    const company = await foundCompany()
    const { tmux, folder, prompt, crash, turnOn, turnOff } = await shopOf(company)
    const pasteOnly = async (text: string) => {
      turnOn('slow')
      const message = await post(company, '@shop', text)
      await until(() => new RegExp(`${text}.*⟧`, 's').test(noted(folder, 'unshown').join('')))
      return message
    }

    await pasteOnly('First')
    await company.stop('SIGKILL')
    turnOff('slow')
    await company.start()
    expect((await prompt(1)).match(/First/g)).toHaveLength(1)
    await company.cli(['reply', '--session', 'shop', '1', 'Done'])

    await pasteOnly('Second')
    await crash()
    turnOff('slow')
    expect((await prompt(2)).match(/Second/g)).toHaveLength(1)
    await company.cli(['reply', '--session', 'shop', '2', 'Done'])

    // While the server is down, a person presses Enter, and the agent asks them something.
    const third = await pasteOnly('Third')
    await company.stop('SIGKILL')
    turnOff('slow')
    await until(async () => (await tmux.screen('shop')).includes('⟨₃⟧'))
    await tmux.press('shop', 'Enter')
    await prompt(3)
    turnOn('dialog')
    await company.start()
    await until(async () => (await noticesOf(company)).includes('asking'))
    turnOff('dialog')
    expect(await alertUnder(company, third)).toContain('had left the prompt box')
    expect([noted(folder, 'prompts').length, noted(folder, 'keys')]).toEqual([3, []])
  },
)

withTmux(
  'the senders are told when a terminal dies over their mail, and the next mail revives it',
  async () => {
    const company = await foundCompany()
    const { session, folder, prompt, crash } = await shopOf(company)
    const blog = await terminal(company, 'blog')

    const script = company.cli(['send', '@shop', 'Deploy', '--wait'])
    await prompt(1)
    const asked = blog('sessions_send', { to: '@shop', message: 'Count', timeoutSeconds: 600 })
    await prompt(2)
    await crash()
    expect(await asked).toMatchObject({ status: 'failed', error: expect.stringContaining('ended before') })
    expect(await script).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('ended before') })

    expect((await session('prompt', 'shop', 'Again')).stdout).toContain('when it is ready')
    expect(await prompt(3)).toContain('Again')
    await company.cli(['reply', '--session', 'shop', '1', 'It was deployed'])
    expect(await until(async () => (await answersOf(company))[0])).toMatchObject({
      content: 'It was deployed',
    })

    // One that the user stopped stays down, and they hear that mail waits.
    await session('stop', 'shop')
    expect((await session('prompt', 'shop', 'Later')).stdout).toContain('is not running')
    await until(async () => (await noticesOf(company)).includes('down'))
    expect(noted(folder, 'prompts')).toHaveLength(3)

    // A client outside the session does not collect its mail, and the session's own is not locked out.
    const early = await joinAs(company, 'shop')
    await session('start', 'shop')
    expect(await prompt(4)).toContain('Later')
    expect(await early.use('sessions_yield')).toContain('has the name "shop"')
    const own = await joinAs(company, 'shop', { ECHELON_SESSION: 'shop' })
    expect(await own.use('sessions_list')).toContain('"you":"@shop"')
  },
)

test('a second "echelon mcp" of one name is refused until the first ends, whose open mail then fails', async () => {
  const company = await startCompany()
  const first = await joinAs(company, 'notes')
  await first.use('sessions_list')
  const second = await joinAs(company, 'notes')
  const message = await post(company, '@notes', 'For the first')
  expect(await second.use('sessions_yield')).toMatch(/Another "echelon mcp" has the name "notes".*--name/)
  expect(await first.use('sessions_yield')).toContain('For the first')

  await first.client.close()
  await post(company, '@notes', 'For the second')
  expect(await second.use('sessions_yield')).toContain('For the second')
  expect(await alertUnder(company, message)).toContain('ended before it answered')
  expect(await company.sql('select state from mail order by id')).toEqual([
    { state: 'failed' },
    { state: 'done' },
  ])

  // After a reboot, a running process with the reader's id is another program.
  await company.sql(`update mail set ended_at = '2000-01-01' where state = 'done'`)
  await until(async () => (await company.sql(`select from mail where state = 'failed'`)).length === 2)

  const session = async (...args: string[]) => String((await company.cli(['session', ...args])).stdout)
  expect(await session('list')).toMatch(/notes +joined/)
  expect(await session('remove', 'Notes')).toContain('Removed notes')
  expect(await session('list')).toContain('No sessions yet')
  await until(async () => (await company.sql(`select from sessions where state = 'open'`)).length === 0)
})
