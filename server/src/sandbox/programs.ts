import path from 'node:path'
import { whichCommandSync } from 'which-command'
import type { Variables } from '../domain/environment.ts'
import { isStub } from './macos/stubs.ts'
import { resolved } from '../system/paths.ts'
import { headOf } from './toolchains.ts'

/** A relative folder would let a worker supply the program that is to confine it. */
export function absolutePath({ PATH = '' }: Variables): string {
  return PATH.split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .join(path.delimiter)
}

export function programOnPath(name: string, env: Variables): string | undefined {
  const folders = absolutePath(env)
  return folders || path.isAbsolute(name) ? whichCommandSync(name, { path: folders }) : undefined
}

export function isInstalled(name: string, env: Variables): boolean {
  const file = programOnPath(name, env)
  return file !== undefined && !isStub(file, env)
}

const BROWSERS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
]

export function findBrowser(env: Variables): string | undefined {
  return BROWSERS.map((name) => programOnPath(name, env)).find(Boolean)
}

export function findProgram(name: string, env: Variables): string {
  const program = whichCommandSync(name, { path: absolutePath(env) || '/usr/bin:/bin' })
  if (!program) throw new Error(`${name} is not on PATH`)
  return program
}

/**
 * The words that start an agent's own program as `env` would, even where a project's pinned versions are first
 * on PATH. A script that names its interpreter through `env` would otherwise get the project's.
 */
export function startedAsUsual(program: string, env: Variables): [string, ...string[]] {
  const file = programOnPath(program, env) ?? program
  const name = /^#! ?\/usr\/bin\/env +([\w.-]+)\s*\n/.exec(headOf(resolved(file)))?.[1]
  const interpreter = name && programOnPath(name, env)
  return interpreter ? [interpreter, file] : [file]
}
