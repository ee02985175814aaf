// What a judge is told about the checkout in which it can run commands.
import { approvedSettings } from '../../domain/runs/run.ts'
import type { Briefing } from './briefing.ts'
import { headed, named, quoteOutput } from './layout.ts'

export function judgesShell({ run, hasShell, failedSetup }: Briefing): string {
  if (!hasShell) return ''
  const { run: start } = approvedSettings(run)
  return headed(
    'Your shell',
    'Your checkout is thrown away. Install nothing: read what cannot run. Never deploy, publish, push, send or look for credentials.',
    failedSetup &&
      `The setup command ${named(failedSetup.command)} failed there:\n${quoteOutput(failedSetup.output)}`,
    start && `${named(start)} starts the result. Start a server on \`PORT\` and call it in one command.`,
  )
}
