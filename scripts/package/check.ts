// `npm run test:package`: installs Echelon from a tarball and from a git URL, and uses each under Node 20 and 24.
import { rmSync } from 'node:fs'
import path from 'node:path'
import { interruption } from '../rig/command-line.ts'
import { makeFolder } from '../rig/folder.ts'
import { findNode20, installFromGit, installTarball, snapshot } from './install.ts'
import { useInstalled } from './use.ts'

const folder = makeFolder('package')
const signal = interruption()
try {
  const nodes = { 20: await findNode20({ folder, signal, node: process.execPath }), 24: process.execPath }
  const repository = await snapshot(path.join(folder, 'repository'))

  async function check(source: string, installing: Promise<string>): Promise<void> {
    const bin = await installing
    for (const [major, node] of Object.entries(nodes)) {
      signal.throwIfAborted()
      await useInstalled(bin, node, path.join(folder, `${source}-${major}`))
      console.log(`Installed from ${source}, it serves the page and completes an order under Node ${major}.`)
    }
  }

  // Both end before the folder is removed.
  const results = await Promise.allSettled([
    check('tarball', installTarball({ folder, signal, node: nodes[24] }, repository)),
    check('git', installFromGit({ folder, signal, node: nodes[20] }, repository)),
  ])
  for (const result of results.filter((each) => each.status === 'rejected')) {
    console.error(result.reason)
    process.exitCode = 1
  }
} finally {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
}
