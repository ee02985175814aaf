// Which code runs. A package ships its bundle. A checkout names each bundle after the state of its sources,
// so a stale one is never found, and a server that is running keeps its own.
const { accessSync, constants, existsSync, readdirSync, statSync } = process.getBuiltinModule('node:fs')
const path = process.getBuiltinModule('node:path')

const at = (...names) => path.join(import.meta.dirname, '..', ...names)
const BUNDLER = at('scripts/package/bundle.ts')

/** @returns {{ main: string, start: string, compiled: string }} The entries, and the folder for Node's compile cache. */
export function findProgram() {
  if (!existsSync(at('server/src'))) return bundleIn(at('dist/package'))
  const folder = at('dist', fingerprint())
  if (existsSync(folder)) return bundleIn(folder)
  if (!isWritable(existsSync(at('dist')) ? at('dist') : at())) {
    return { ...bundleIn(folder), main: at('server/src/entry.ts'), start: at('server/src/start-entry.ts') }
  }
  // In a process of its own, so that a server does not carry the bundler's memory.
  const { spawnSync } = process.getBuiltinModule('node:child_process')
  const { status } = spawnSync(process.execPath, [BUNDLER, folder], { stdio: ['ignore', 2, 2] })
  if (status === 0) return bundleIn(folder)
  console.error(`Echelon could not be built. Put right what is said above, or run "npm ci" in ${at()}.`)
  return process.exit(1)
}

function bundleIn(folder) {
  const [main, start, compiled] = ['main.js', 'start.js', 'compiled'].map((name) => path.join(folder, name))
  return { main, start, compiled }
}

function fingerprint() {
  const sources = readdirSync(at('server/src'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${parentPath}/${name}`)
  const states = [...sources, BUNDLER, at('package.json'), at('node_modules/.package-lock.json')].map(
    (file) => {
      const found = statSync(file, { throwIfNoEntry: false })
      return `${file} ${found?.size} ${found?.mtimeMs}`
    },
  )
  return process.getBuiltinModule('node:crypto').hash('sha256', states.join('\n')).slice(0, 12)
}

function isWritable(folder) {
  try {
    accessSync(folder, constants.W_OK)
    return true
  } catch {
    return false
  }
}
