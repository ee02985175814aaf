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

/** These write deep in such a folder, or outside the checkout. */
const PREPARES = /\b(install|rebuild|generate|develop|migrate|seed|npm ci|uv sync)(?![\w./-])/

/** Past this many files, any check may have left one. */
const MOST_FILES = 200_000

type Stamps = Map<string, string>

/** Looks at the checkout as it is. Call the result after each command. */
export function watchLeftovers(root: string): (command: string) => Leftovers {
  let before = stampsUnder(root)
  return (command) => {
    const [known, now] = [before, stampsUnder(root)]
    before = now
    if (!known || !now || PREPARES.test(command)) return 'files'
    const written = [...now].filter(([file, stamp]) => known.get(file) !== stamp)
    if (written.length === 0) return 'nothing'
    const isCoverage = ([file]: [string, string]): boolean =>
      file.split('/').some((name) => COVERAGE.test(name))
    return written.every(isCoverage) ? 'coverage' : 'files'
  }
}

/** This runs outside the sandbox, so it follows no link. */
function stampsUnder(root: string): Stamps | null {
  const stamps: Stamps = new Map()
  const folders = ['']
  for (const folder of folders) {
    const isInstalled = INSTALLED.test(path.basename(folder))
    const entries = unlessFailing(() => readdirSync(path.join(root, folder), { withFileTypes: true }))
    for (const entry of entries ?? []) {
      if (CACHE.test(entry.name) || (isInstalled && CACHE_OF_PACKAGES.test(entry.name))) continue
      const file = path.join(folder, entry.name)
      if (entry.isDirectory() && !isInstalled) folders.push(file)
      // A package's folder changes when Python compiles it, so only a new one counts.
      if (entry.isDirectory()) {
        if (!INSTALLED.test(entry.name)) stamps.set(file, 'folder')
        continue
      }
      const stat = unlessFailing(() => lstatSync(path.join(root, file), { bigint: true }))
      stamps.set(file, `${stat?.size} ${stat?.mtimeNs}`)
    }
    if (stamps.size > MOST_FILES) return null
  }
  return stamps
}
