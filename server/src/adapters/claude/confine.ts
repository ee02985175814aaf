// Puts Claude Code's Bash in a sandbox. Claude Code itself stays outside, where its sign-in and provider are.
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { Confinement } from '../../domain/confinement.ts'
import type { Variables } from '../../domain/environment.ts'
import { shellWords } from '../../domain/text/shell-words.ts'
import { freePort } from '../../system/ports.ts'
import { makePrivateFolder, removePrivateFolder } from '../../sandbox/folder.ts'
import { withStandIns } from '../../sandbox/macos/stand-ins.ts'
import { resolved } from '../../system/paths.ts'
import { absolutePath, findProgram } from '../../sandbox/programs.ts'
import { openSandbox } from '../../sandbox/sandbox.ts'
import type { CallRequest } from '../contract.ts'
import { skillsFolder } from '../skills.ts'

/** Each names a file or folder with which Claude Code signs in, wherever the user keeps it. */
const CREDENTIAL_PATHS =
  `AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR
  AZURE_CLIENT_CERTIFICATE_PATH AZURE_FEDERATED_TOKEN_FILE CLAUDE_CODE_CLIENT_KEY CLOUDSDK_CONFIG
  GOOGLE_APPLICATION_CREDENTIALS`.split(/\s+/)

export interface ConfinedBash {
  /** For Claude Code. */
  env: Variables
  refresh(): void
  close(): Promise<void>
}

export async function confineBash(
  program: string,
  { cwd, root, agent }: CallRequest,
  { env, confinement }: { env: Variables; confinement: Confinement },
): Promise<ConfinedBash> {
  await using undo = new AsyncDisposableStack()
  const folder = undo.adopt(makePrivateFolder(), removePrivateFolder)
  // A command leaves its last working folder in `temp`. Claude Code writes to `outputs` from outside.
  const temp = path.join(folder, 'tmp')
  const outputs = path.join(temp, `claude-${process.getuid?.()}`)
  mkdirSync(outputs, { recursive: true, mode: 0o700 })
  const own = env.CLAUDE_CONFIG_DIR ?? path.join(env.HOME ?? '/', '.claude')
  const skills = skillsFolder(agent.folder)
  const widened = {
    ...confinement,
    writable: [...confinement.writable, temp],
    hidden: [
      ...confinement.hidden,
      own,
      ...CREDENTIAL_PATHS.flatMap((name) => env[name] || []).filter((file) => path.isAbsolute(file)),
    ],
    // The shell starts from a snapshot, whose `grep` and `find` are Claude Code's own program.
    readable: [
      ...confinement.readable,
      outputs,
      skills,
      path.join(own, 'shell-snapshots'),
      resolved(program),
    ],
  }
  const sandbox = undo.adopt(await openSandbox({ cwd, root, env, confinement: widened }), (open) =>
    open.close(),
  )

  // The credentials go before the sandbox starts, because its first process can be read from inside.
  const prefix = path.join(folder, 'prefix')
  const enter = shellWords([sandbox.program, ...sandbox.args])
  writeFileSync(prefix, `unset ECHELON_OUTSIDE GIT_DIR\n. "$CLAUDE_ENV_FILE"\nexec ${enter} "$1"\n`)
  const variables = {
    ...env,
    // Its shell starts from this PATH, and not from the sandbox's.
    PATH: withStandIns(absolutePath(env)),
    PORT: String(await freePort()),
    CLAUDE_CODE_SHELL: findProgram('bash', env),
    // Claude Code takes what follows the last " -" for arguments. /tmp may forbid running the file itself.
    CLAUDE_CODE_SHELL_PREFIX: `/bin/sh -e ${prefix}`,
    CLAUDE_CODE_TMPDIR: temp,
    ECHELON_OUTSIDE: '1',
    // A git that Claude Code starts for itself must not find the configuration that a worker has written.
    GIT_DIR: '/dev/null',
  }
  const opened = undo.move()
  return { env: variables, refresh: () => sandbox.refresh(), close: () => opened.disposeAsync() }
}
