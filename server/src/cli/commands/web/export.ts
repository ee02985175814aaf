import path from 'node:path'
import { loadConfig } from '../../../config/config.ts'
import { exportPage } from '../../../http/export.ts'
import type { Command } from '../../command.ts'
import { requireHosted } from '../../shared/hosted-settings.ts'
import { print } from '../../terminal/print.ts'

export function declare(command: Command): void {
  command
    .description('Write the page for a static host. It needs a hosted Supabase')
    .argument('[folder]', 'where to write it', 'echelon-page')
    .examples('web export', 'web export ~/site/echelon')
    .action(exportWeb)
}

async function exportWeb(folder: string): Promise<void> {
  const config = loadConfig()
  const hosted = requireHosted(config, 'A page on a static host cannot reach the embedded Supabase.')
  const target = path.resolve(folder)
  await exportPage(hosted, target, [config.dotenv.file, config.home.root])
  print(`Wrote the page to ${target}. It holds the project's address and publishable key, and no secret.`)
  const address = hosted.pageUrl
    ? `at ${hosted.pageUrl}/`
    : 'on any HTTPS host, set ECHELON_PAGE_URL to its address'
  print(`Next: put the folder ${address}, and run "echelon login".`, 'bold')
}
