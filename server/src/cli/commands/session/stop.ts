import { pickTerminal } from '../../../domain/office/terminal.ts'
import { stopTerminal } from '../../../terminals/start-stop.ts'
import type { Command } from '../../command.ts'
import { forEachSession, openSessions } from '../../shared/sessions.ts'
import { wholeNumber } from '../../values.ts'

export function declare(command: Command): void {
  command
    .description('Ask sessions to end, then force them. They stay down until you start them')
    .argument('<names...>')
    .option('--grace <seconds>', 'how long each has to end by itself', wholeNumber(0, 9999), 10)
    .action(stopSessions)
}

async function stopSessions(names: string[], { grace }: { grace: number }): Promise<void> {
  const { config, tmux, registry } = await openSessions()
  const unregistered = (await tmux.panes()).map(({ name }) => ({ name, protected: false }))
  const known = [...registry, ...unregistered]
  await forEachSession(
    names.map((name) => pickTerminal(name, known)),
    async (terminal) => {
      const outcome = await stopTerminal(config, tmux, terminal, grace * 1000)
      return outcome === 'forced' ? 'killed, because it did not end by itself' : outcome
    },
  )
}
