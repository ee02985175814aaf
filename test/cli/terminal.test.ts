import { describe, expect, test } from 'vitest'
import { startCompany } from '../support/company.ts'
import { onTerminal } from './echelon.ts'

const [ENTER, DOWN, CTRL_C] = ['\r', '\u001b[B', '\u0003']

describe.runIf(process.platform === 'linux')('on a terminal', () => {
  test('the chairman answers a question, revises and approves', async () => {
    const company = await startCompany({
      intake: ({ attempt }) => (attempt === 1 ? { route: 'clarify', text: 'Which colour?' } : {}),
    })
    const terminal = onTerminal(company, ['order', 'Paint it'])
    await terminal.sees('Your answer')
    terminal.type(`파랑${ENTER}`)
    await terminal.sees('Decide later')
    terminal.type(DOWN + ENTER)
    await terminal.sees('What should change?')
    terminal.type(`Darker${ENTER}`)
    await terminal.sees('Checks that will run')
    await terminal.sees('Decide later')
    terminal.type(ENTER)

    expect((await terminal.command).exitCode).toBe(0)
    expect(company.calls('work')[0].prompt).toMatch(/파랑[^]*Darker/)
  })

  test('an early Enter approves nothing, and Ctrl-C at the prompt decides nothing', async () => {
    const company = await startCompany({ plan: ({ holdAt }) => holdAt('plan') })
    const terminal = onTerminal(company, ['order', 'Make a file'])
    await terminal.sees('Following run 1')
    await terminal.sees('backend-lead: Planning')
    terminal.type(`early${ENTER}`)
    await terminal.sees('early')
    company.release('plan')
    await terminal.sees('Decide later')
    terminal.type(CTRL_C)

    expect((await terminal.command).exitCode).toBe(130)
    expect(await company.messages(1, 'decision')).toEqual([])
  })

  test('keys typed ahead choose nothing, and no number of Enters runs an outward action', async () => {
    const company = await startCompany({
      plan: async ({ holdAt, task }) => {
        await holdAt('plan')
        const actions = ['one', 'two', 'three'].map((name) => ({ command: `echo ${name}`, reason: 'Deploy' }))
        return { tasks: [task('a')], actions }
      },
    })
    const terminal = onTerminal(company, ['order', 'Make a file'])
    await terminal.sees('Following run 1')
    // With no Enter, the terminal keeps these until a prompt reads key by key.
    terminal.type(`${DOWN}${DOWN}early`)
    await terminal.sees('early')
    company.release('plan')
    await terminal.sees('Decide later')
    terminal.type(ENTER)

    await terminal.sees('SIL 4')
    await terminal.sees('Decide later')
    terminal.type(ENTER + ENTER)
    await terminal.sees('Decide with one of')
    await company.decide(1, 'reject')

    await terminal.sees('$ echo two')
    await terminal.sees('Decide later')
    terminal.type(DOWN + ENTER)
    await terminal.sees('run this now?')
    terminal.type(ENTER)
    await terminal.sees('Decide with one of')

    // A command that names no request may have been typed for another one.
    const unnamed = onTerminal(company, ['approve'])
    await unnamed.sees('$ echo two')
    await unnamed.sees('run this now?')
    unnamed.type(ENTER)
    await unnamed.sees('Nothing was approved')
    expect((await unnamed.command).exitCode).toBe(1)
    await company.decide(1, 'reject')

    await terminal.sees('$ echo three')
    await terminal.sees('Decide later')
    terminal.type(DOWN + ENTER)
    await terminal.sees('run this now?')
    await terminal.sees('$ echo three')
    terminal.type('y')
    await terminal.command
    expect((await company.report(1)).actions.map(({ outcome }) => outcome)).toEqual([
      'declined',
      'declined',
      'succeeded',
    ])
  })

  test('a prompt closes when the request is decided elsewhere', async () => {
    const company = await startCompany()
    const terminal = onTerminal(company, ['order', 'Make a file'])
    await terminal.sees('Decide later')
    await company.decide(1)
    expect((await terminal.command).exitCode).toBe(0)
  })
})
