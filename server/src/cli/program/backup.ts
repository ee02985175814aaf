import type { Command } from 'commander'
import { examples } from './help.ts'

export function declareBackup(program: Command): void {
  program
    .command('backup')
    .description('Save the company in one file, running or not')
    .argument('[file]', 'a new file, or a folder to put one in', '.')
    .addHelpText('after', examples('backup', 'backup /mnt/backups', 'backup before-upgrade.tar.gz'))
    .action(async (file: string) => (await import('../commands/backup.ts')).backup(file))

  program
    .command('restore')
    .description('Bring a backup back, halted, into an empty data folder')
    .argument('<file>', 'a file made by "echelon backup"')
    .addHelpText('after', examples('restore before-upgrade.tar.gz'))
    .action(async (file: string) => (await import('../commands/restore.ts')).restore(file))
}
