import type { Command } from 'commander'
import type { Reach } from '../commands/login.ts'
import type { Format } from '../terminal/print.ts'
import { examples } from './help.ts'

export function declareCompany(program: Command): void {
  program
    .command('start')
    .description('Run the server until Ctrl-C')
    .option('--lan', 'let phones on the local network in, and print a QR code')
    .addHelpText('after', '\nSettings come from the environment or .env: see docs/cli.md.')
    .action(async (options: Reach) => (await import('../commands/start.ts')).start(options))

  program
    .command('login')
    .description('Print a new sign-in link for the page')
    .option('--lan', 'add the link and QR code for a server started with --lan')
    .option('--json', 'print JSON')
    .action(async (options: Reach & Format) => (await import('../commands/login.ts')).login(options))

  program
    .command('doctor')
    .description('Check this machine and say what to do next')
    .option('--json', 'print JSON')
    .action(async (options: Format) => (await import('../commands/doctor.ts')).doctor(options))

  program
    .command('env')
    .description('Print the Supabase address and keys, for scripts')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('env > script.env'))
    .action(async (options: Format) => (await import('../commands/env.ts')).env(options))
}
