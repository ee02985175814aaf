import { removeTerminal } from '../../../terminals/register.ts'
import type { Command } from '../../command.ts'
import { openSessions, pickSession } from '../../shared/sessions.ts'
import { print } from '../../terminal/print.ts'

export function declare(command: Command): void {
  command.description('Forget a session that is not running').argument('<name>').action(removeSession)
}

async function removeSession(wanted: string): Promise<void> {
  const { config, registry } = await openSessions()
  const name = await pickSession(config, wanted, registry)
  await removeTerminal(config, name)
  print(`Removed ${name}. Its project is untouched, and mail that waited for it is dropped.`)
}
