import type { Command } from 'commander'
import { examples } from './help.ts'

export function declareSessions(program: Command): void {
  program
    .command('mcp')
    .description(
      'Join the office from an agent session of your own, as an MCP server on standard input and output',
    )
    .option('--name <name>', "the session's name; ECHELON_SESSION or the folder's by default")
    .addHelpText('after', examples('mcp --name shop'))
    .action(async (options: { name?: string }) => (await import('../commands/mcp.ts')).bridge(options))
}
