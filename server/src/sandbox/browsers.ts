// Lends a project the browsers that the user's Playwright has installed. It can still download others beside them.
import { mkdirSync, symlinkSync } from 'node:fs'
import path from 'node:path'
import type { Variables } from '../domain/environment.ts'
import { unlessFailing } from '../system/unless-failing.ts'
import { entryAtSync, filesIn } from '../system/paths.ts'

const IN_HOME = ['.cache/ms-playwright', 'Library/Caches/ms-playwright']
const BROWSER = /^[a-z_]+-\d+$/

export function lendBrowsers({ HOME }: Variables, folder: string): void {
  const installed = IN_HOME.flatMap((name) => (HOME ? filesIn(path.join(HOME, name)) : []))
  const browsers = installed.filter((file) => BROWSER.test(path.basename(file)))
  if (browsers.length === 0) return
  unlessFailing(() => mkdirSync(folder, { recursive: true }))
  // A command can put a link there, which must not lead the server's writes elsewhere.
  if (!entryAtSync(folder)?.isDirectory()) return
  for (const browser of browsers)
    unlessFailing(() => symlinkSync(browser, path.join(folder, path.basename(browser))))
}
