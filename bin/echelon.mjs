#!/usr/bin/env node
// Plain JavaScript, so that Node 20 can run it and hand over to Node 24.
// Built-in modules are required, because importing one also loads its rarely used parts.
import { createRequire } from 'node:module'

const require = createRequire(import.meta.url)
const NEEDED_MAJOR = 24

// Before any handing over, which would lose the bytes.
if (process.argv.slice(2).some((text) => text.includes('\ufffd'))) {
  const fault = (await import('./arguments.mjs')).faultOfArguments()
  if (fault) {
    console.error(fault)
    process.exit(2)
  }
}

if (Number.parseInt(process.versions.node) >= NEEDED_MAJOR) {
  const { findProgram } = await import('./program.mjs')
  const { main, start, compiled } = findProgram()
  // Runners use the same folder.
  require('node:module').enableCompileCache(compiled)
  await import(require('node:url').pathToFileURL(process.argv[2] === 'start' ? start : main).href)
} else {
  runUnder(ownNode())
}

/** npm may have put it inside Echelon's folder or beside it. */
function ownNode() {
  try {
    return require.resolve('node/bin/node')
  } catch {
    console.error(
      `Echelon needs Node ${NEEDED_MAJOR}. This is ${process.version}, and Echelon's own is not installed.\n` +
        `Install Echelon again with install scripts allowed, or run it with Node ${NEEDED_MAJOR}.`,
    )
    return process.exit(1)
  }
}

function runUnder(node) {
  const args = process.argv.slice(1)
  // From Node 22.15 on, no process has to stay behind.
  process.execve?.(node, [node, ...args], process.env)
  const child = require('node:child_process').spawn(node, args, { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (code, signal) => process.exit(code ?? 128 + require('node:os').constants.signals[signal]))
}
