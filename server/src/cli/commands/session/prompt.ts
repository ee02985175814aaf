import { randomUUID } from 'node:crypto'
import { MailPayload, terminalKey } from '../../../domain/office/office.ts'
import { findTerminal } from '../../../domain/office/terminal.ts'
import { Misuse } from '../../../domain/problem.ts'
import { staysDown } from '../../../terminals/health.ts'
import type { Command } from '../../command.ts'
import { submit } from '../../company/send.ts'
import { openSessions, pickSession } from '../../shared/sessions.ts'
import { readOrderText } from '../../terminal/order-text.ts'
import { print } from '../../terminal/print.ts'

export function declare(command: Command): void {
  command
    .description('Send a session a prompt. It waits while the session or the server is stopped')
    .argument('<name>', 'its name or prefix')
    .argument('[text...]', 'the prompt; standard input when left out')
    .option('--source <name>', 'where the session is told it came from', 'cli')
    .freeText(1)
    .examples('session prompt shop "Why does the build fail?"')
    .action(promptSession)
}

async function promptSession(wanted: string, words: string[], { source }: { source: string }): Promise<void> {
  const payload = MailPayload.safeParse({ source }).data
  if (!payload) throw new Misuse('The source may hold 100 characters.')
  const { config, tmux, registry } = await openSessions()
  const registered = findTerminal(wanted, registry)
  const name = await pickSession(config, wanted, registry)
  const content = await readOrderText(words)
  const isDown = registered && (await staysDown(config, tmux, registered))

  const sent = await submit(config, {
    key: randomUUID(),
    msg_type: 'mail',
    agent_id: terminalKey(name),
    content,
    payload,
  })
  if (sent.inOutbox) return print(`The prompt is kept, and goes to ${name} once Echelon is up. ${sent.why}`)
  print(
    isDown
      ? `Stored. ${name} is not running, and gets it after: echelon session start "${name}"`
      : `Stored. ${name} gets it when it is ready, and its answer comes to the chat.`,
  )
}
