import type { Command } from 'commander'
import type { Format } from '../terminal/print.ts'

export function declareHosts(program: Command): void {
  program
    .command('hosts')
    .description('List the servers that share the company')
    .option('--json', 'print JSON')
    .action(async (options: Format) => (await import('../commands/hosts.ts')).listHosts(options))
    .command('forget')
    .description('Remove a host that is gone for good')
    .argument('<name>')
    .action(async (name: string) => (await import('../commands/hosts.ts')).forgetHost(name))
}
