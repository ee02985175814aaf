import { execa } from 'execa'
import type { Variables } from '../../domain/environment.ts'
import { Problem } from '../../domain/problem.ts'

/** What the system is to keep running. Every path is absolute, and nothing here is a secret. */
export interface Launch {
  command: string[]
  folder: string
  env: Variables
  log: string
}

/** One home's service, as launchd or systemd knows it. */
export interface Service {
  name: string
  file: string
  /** What the user should know once it is installed. */
  advice: string
  describe(launch: Launch): string
  /** Starts it from its file, ending any earlier one. */
  load(): Promise<void>
  unload(): Promise<void>
  isLoaded(): Promise<boolean>
}

const TIMEOUT_MS = 120_000

export async function succeeds(program: string, ...args: string[]): Promise<boolean> {
  return !(await execa(program, args, { reject: false, stdio: 'ignore', timeout: TIMEOUT_MS })).failed
}

export async function demand(program: string, ...args: string[]): Promise<void> {
  const result = await execa(program, args, { reject: false, stdin: 'ignore', timeout: TIMEOUT_MS })
  if (!result.failed) return
  const why =
    result.code === 'ENOENT' ? `${program} is not on PATH` : result.stderr.trim() || result.shortMessage
  throw new Problem(`"${program} ${args.join(' ')}" failed: ${why}`)
}
