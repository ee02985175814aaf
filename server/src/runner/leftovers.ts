// Inside a runner: what a check leaves in its checkout, which a later check of the batch may need.
import { lstatSync, readdirSync } from 'node:fs'
import path from 'node:path'
import type { Leftovers } from '../domain/runs/check.ts'
import { unlessFailing } from '../system/unless-failing.ts'

/** No check comes out differently without these. */
const CACHE =
  /^(\.git|__pycache__|\.(pytest|mypy|ruff|rspec)_(cache|status)|\.hypothesis|\.(eslint|stylelint)cache|\.phpunit\.(result\.)?cache|.*\.py[co])$/
const CACHE_OF_PACKAGES = /^\.(cache|vite|vite-temp|vitest|tmp)$/
const COVERAGE =
  /^(\.?coverage(\.(xml|json|out|lcov))?|\.coverage\..+|\.nyc_output|htmlcov|lcov\.info|cover\.out)$/

/** Too large to go through after each check, so only what lies directly in one is looked at. */
const INSTALLED = /^(node_modules|site-packages|bower_components|Pods)$/

/** Past this many files, any check may have left one. */
const MOST_FILES = 200_000

type Stamps = Map<string, { stamp: string; isCache: boolean }>

/** Looks at the checkout as it is. Call the result after each command. */
export function watchLeftovers(root: string): () => Leftovers {
  let before = stampsUnder(root)
  return () => {
    const [known, now] = [before, stampsUnder(root)]
    before = now
    if (!known || !now) return 'files'
    const written = [...now].filter(([file, { stamp }]) => known.get(file)?.stamp !== stamp)
    const files = written.filter(([, { isCache }]) => !isCache).map(([file]) => file.split('/'))
    if (files.length === 0) return written.length === 0 ? 'nothing' : 'caches'
    return files.every((names) => names.some((name) => COVERAGE.test(name))) ? 'coverage' : 'files'
  }
}

/** This runs outside the sandbox, so it follows no link. */
function stampsUnder(root: string): Stamps | null {
  const stamps: Stamps = new Map()
  const folders = ['']
  for (const folder of folders) {
    const isInstalled = INSTALLED.test(path.basename(folder))
    for (const name of unlessFailing(() => readdirSync(path.join(root, folder))) ?? []) {
      const file = path.join(folder, name)
      const stat = unlessFailing(() => lstatSync(path.join(root, file), { bigint: true }))
      const isCache = CACHE.test(name) || (isInstalled && CACHE_OF_PACKAGES.test(name))
      if (stat?.isDirectory() && !isInstalled && !isCache) folders.push(file)
      // A folder changes when a cache is written in it, so only a new one counts.
      const stamp = stat?.isDirectory() ? `${stat.ino} ${stat.birthtimeNs}` : `${stat?.size} ${stat?.mtimeNs}`
      // A tool makes `node_modules` for its cache alone.
      stamps.set(file, { stamp, isCache: isCache || (INSTALLED.test(name) && !stat?.isSymbolicLink()) })
    }
    if (stamps.size > MOST_FILES) return null
  }
  return stamps
}
