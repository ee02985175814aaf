import type { Command } from 'commander'
import { examples } from './help.ts'

export function declareHosted(program: Command): void {
  program
    .command('setup')
    .description('Prepare a hosted Supabase: its tables and the chairman')
    .addHelpText('after', '\nIt is safe to repeat. The steps are in docs/hosted.md.')
    .action(async () => (await import('../commands/hosted.ts')).setup())

  program
    .command('web')
    .description("The chairman's page")
    .command('export')
    .description('Write the page for a static host. It needs a hosted Supabase')
    .argument('[folder]', 'where to write it', 'echelon-page')
    .addHelpText('after', examples('web export', 'web export ~/site/echelon'))
    .action(async (folder: string) => (await import('../commands/hosted.ts')).exportWeb(folder))
}
