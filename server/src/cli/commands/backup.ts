import { statSync } from 'node:fs'
import path from 'node:path'
import { loadConfig } from '../../config/config.ts'
import { counted } from '../../domain/text/numbers.ts'
import type { Command } from '../command.ts'
import { print, warn } from '../terminal/print.ts'

export function declare(command: Command): void {
  command
    .description('Save the company in one file, running or not')
    .argument('[file]', 'a new file, or a folder to put one in', '.')
    .examples('backup', 'backup /mnt/backups', 'backup before-upgrade.tar.gz')
    .action(backup)
}

async function backup(target: string): Promise<void> {
  const { backUp } = await import('../../backup/backup.ts')
  const { guarded } = await import('../../backup/guarded.ts')
  const { createLog } = await import('../../config/log.ts')
  const config = loadConfig()
  const file = path.resolve(isFolder(target) ? path.join(target, datedName()) : target)
  const log = createLog(config.logLevel)
  const { manifest, missed } = await guarded('No backup was made', (signal) =>
    backUp(config, file, { log, signal }),
  )

  const rows = (table: string): number => manifest.tables.find(({ name }) => name === table)?.rows ?? 0
  const held = `${counted(rows('public.runs'), 'run')} and ${counted(rows('public.messages'), 'message')}`
  print(`Saved ${held} in ${file} (${Math.max(0.1, statSync(file).size / 1e6).toFixed(1)} MB).`)
  print('It holds keys and source code unencrypted, so keep it private.', 'dim')
  for (const name of missed) warn(`Left out, because it could not be read or kept changing: ${name}`)
  if (config.hosted)
    warn('Backup is untried against the real hosted Supabase. Try a restore before you rely on it.')
}

function isFolder(target: string): boolean {
  return target.endsWith('/') || statSync(target, { throwIfNoEntry: false })?.isDirectory() === true
}

function datedName(): string {
  return `echelon-${new Date().toISOString().replaceAll(/[-:]|\.\d+/g, '')}.tar.gz`
}
