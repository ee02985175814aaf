#!/usr/bin/env node
// Plain JavaScript, so that Node 20 can run it. The rest is TypeScript, which Node 24 runs as it is.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import modules from 'node:module'
import { constants } from 'node:os'
import { fileURLToPath } from 'node:url'

const NEEDED_MAJOR = 24
const main = new URL('../server/src/cli/main.ts', import.meta.url)

if (Number.parseInt(process.versions.node) >= NEEDED_MAJOR) {
  // Saves stripping types and compiling at each start. Runners use the same folder.
  modules.enableCompileCache(fileURLToPath(new URL('../node_modules/.cache/echelon', import.meta.url)))
  await import(main.href)
} else {
  runUnder(bundledNode())
}

function bundledNode() {
  const node = fileURLToPath(new URL('../node_modules/node/bin/node', import.meta.url))
  if (existsSync(node)) return node
  console.error(
    `Echelon needs Node ${NEEDED_MAJOR}. This is ${process.version}, and the bundled one is not installed.\n` +
      `Run "npm ci" in ${fileURLToPath(new URL('..', import.meta.url))} with install scripts allowed.`,
  )
  process.exit(1)
}

function runUnder(node) {
  const child = spawn(node, [fileURLToPath(main), ...process.argv.slice(2)], { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))
}
