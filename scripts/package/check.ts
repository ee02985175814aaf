// `npm run test:package`: installs Echelon from a tarball and from a git URL, and uses each under Node 20 and 24.
import { rmSync } from 'node:fs'
import path from 'node:path'
import { interruption } from '../rig/command-line.ts'
import { makeFolder } from '../rig/folder.ts'
import { findNode20, installFromGit, type Installer, installGlobally, pack, snapshot } from './install.ts'
import { useInstalled } from './use.ts'

type Major = 20 | 24

const folder = makeFolder('package')
const signal = interruption()
try {
  const nodes = { 20: await findNode20({ folder, signal, node: process.execPath }), 24: process.execPath }
  const repository = await snapshot(path.join(folder, 'repository'))
  const under = (major: Major): Installer => ({ folder, signal, node: nodes[major] })

  async function check(source: string, bin: string, majors: Major[]): Promise<void> {
    for (const major of majors) {
      signal.throwIfAborted()
      await useInstalled(bin, nodes[major], path.join(folder, `${source}-${major}`))
      console.log(`${source}, Node ${major}: serves the page and completes an order`)
    }
  }

  async function checkTarball(): Promise<void> {
    const tarball = await pack(under(24), repository)
    await check('tarball', await installGlobally(under(24), 'global', [tarball]), [20, 24])
    await check('no-scripts', await installGlobally(under(24), 'bare', ['--ignore-scripts', tarball]), [24])
  }

  // Both end before the folder is removed.
  const results = await Promise.allSettled([
    checkTarball(),
    installFromGit(under(20), repository).then((bin) => check('git', bin, [20, 24])),
  ])
  for (const result of results.filter((each) => each.status === 'rejected')) {
    console.error(result.reason)
    process.exitCode = 1
  }
} finally {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
}
