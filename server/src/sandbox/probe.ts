import { execa } from 'execa'
import type { Variables } from '../domain/environment.ts'
import { messageOf } from '../domain/problem.ts'
import { makePrivateFolder, removePrivateFolder } from './folder.ts'
import { openSandbox } from './sandbox.ts'

export type SandboxState = { available: true; description: string } | { available: false; advice: string }

const INSTALL =
  'Install it with `sudo apt install bubblewrap socat`, or the same packages from dnf or pacman.'
const PERMIT =
  'bubblewrap needs unprivileged user namespaces. On Ubuntu 24.04 and later, give it an AppArmor profile that ' +
  'allows them. In a container, see docs/sandbox.md.'

/** Runs a command in a real sandbox, because bubblewrap may be installed and yet forbidden. Never throws. */
export async function probeSandbox(env: Variables): Promise<SandboxState> {
  const isLinux = process.platform === 'linux'
  try {
    await tryCommand(env)
    return { available: true, description: isLinux ? 'bubblewrap' : 'Seatbelt' }
  } catch (error) {
    const cause = messageOf(error).replace(/\.$/, '')
    const remedy = cause.endsWith('is not on PATH') ? INSTALL : PERMIT
    return { available: false, advice: `The sandbox cannot start: ${cause}.${isLinux ? ` ${remedy}` : ''}` }
  }
}

async function tryCommand(env: Variables): Promise<void> {
  await using undo = new AsyncDisposableStack()
  const cwd = undo.adopt(makePrivateFolder(), removePrivateFolder)
  const confinement = { writable: [], hidden: [], readable: [], hosts: [], ports: [], closed: [] }
  const { program, args } = undo.adopt(await openSandbox({ cwd, env, confinement }), (open) => open.close())
  const options = { cwd, env, extendEnv: false, stdin: 'ignore', timeout: 30_000, reject: false } as const
  const { failed, stderr, shortMessage } = await execa(program, [...args, 'true'], options)
  if (failed) throw new Error(stderr || shortMessage)
}
