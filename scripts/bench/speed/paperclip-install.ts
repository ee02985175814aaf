// Paperclip, from the npm registry that the user's own npm is set to.
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { print } from '../../../server/src/cli/terminal/print.ts'

const PACKAGE = 'paperclipai'
export const VERSION = '2026.916.1'

/** Installs it in `folder`, unless it is there already, and returns the path of its command. */
export async function installPaperclip(folder: string, signal: AbortSignal): Promise<string> {
  const installed = path.join(folder, 'node_modules', PACKAGE)
  const manifest = path.join(installed, 'package.json')
  // npm writes this lock last, so an install that was cut short has none.
  if (![manifest, path.join(folder, 'node_modules', '.package-lock.json')].every(existsSync)) {
    print(`Installing ${PACKAGE} ${VERSION} in ${folder}. It takes a few minutes and 1.4 GB.`, 'dim')
    mkdirSync(folder, { recursive: true })
    const flags = ['--prefix', folder, '--save-exact', '--no-audit', '--no-fund']
    await execa('npm', ['install', ...flags, `${PACKAGE}@${VERSION}`], { cwd: folder, cancelSignal: signal })
    // Or the peer's first commits would wait behind its own files on their way to the disk.
    await execa('sync', ['--file-system', folder])
  }
  const { version } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }
  if (version !== VERSION)
    throw new Error(`${folder} holds ${PACKAGE} ${version}, not ${VERSION}. Give --peer-dir an empty folder.`)
  return path.join(installed, 'dist', 'index.js')
}
