import { execa } from 'execa'
import type { Variables } from '../domain/environment.ts'

export type SandboxState = { available: true; description: string } | { available: false; advice: string }

/** Really starts a sandbox, because bubblewrap may be installed and yet forbidden. Never throws. */
export async function probeSandbox(env: Variables): Promise<SandboxState> {
  const [description, program, ...args] =
    process.platform === 'darwin'
      ? ['Seatbelt', '/usr/bin/sandbox-exec', '-p', '(version 1)(allow default)']
      : ['bubblewrap', 'bwrap', '--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc']
  const tried = await execa(program, [...args, 'true'], { env, extendEnv: false, reject: false })
  if (!tried.failed) return { available: true, description }
  return { available: false, advice: 'Install it with: sudo apt install bubblewrap socat' }
}
