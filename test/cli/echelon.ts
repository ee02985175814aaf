// Runs the real command in a folder of its own, with a fresh HOME and no server.
import { mkdtempSync, rmSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { execa } from 'execa'
import { onTestFinished } from 'vitest'
import { homeAt } from '../../server/src/home.ts'
import { freePort } from '../../server/src/ports.ts'

export const BIN = path.resolve(import.meta.dirname, '../../bin/echelon.mjs')

export async function withoutServer(settings = {}) {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'echelon-cli-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const port = await freePort()
  const env = {
    HOME: folder,
    PATH: '/usr/bin:/bin',
    ECHELON_HOME: path.join(folder, 'data'),
    ECHELON_PORT: String(port),
    ECHELON_ADAPTER: 'command',
    ECHELON_COMMAND: process.execPath,
    ...settings,
  }
  const options = { cwd: folder, env, extendEnv: false, reject: false } as const
  const echelon = (args, input: string | Uint8Array = '') =>
    execa(process.execPath, [BIN, ...args], { ...options, input })
  return { folder, port, options, home: homeAt(env.ECHELON_HOME), echelon }
}
