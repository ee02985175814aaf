// Lends a new checkout the browsers that the user's Playwright has installed. It can still download others beside them.
import { mkdir, symlink } from 'node:fs/promises'
import path from 'node:path'
import type { Variables } from '../../domain/environment.ts'
import { namesIn } from '../../system/files.ts'
import { BROWSERS, cachesOf } from '../caches.ts'

const IN_HOME = process.platform === 'darwin' ? 'Library/Caches/ms-playwright' : '.cache/ms-playwright'
const BROWSER = /^[a-z_]+-\d+$/

export async function lendBrowsers({ HOME }: Variables, checkout: string): Promise<void> {
  if (!HOME) return
  const [from, to] = [path.join(HOME, IN_HOME), path.join(cachesOf(checkout), BROWSERS)]
  const names = await namesIn(from).catch(() => [])
  for (const name of names.filter((each) => BROWSER.test(each))) {
    await mkdir(to, { recursive: true })
    await symlink(path.join(from, name), path.join(to, name))
  }
}
