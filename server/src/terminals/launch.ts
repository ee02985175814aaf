// What a session is started with. It is the same whether a command or the server starts it.
import { hash } from 'node:crypto'
import { stat } from 'node:fs/promises'
import path from 'node:path'
import { protectedSubscriptions, withheldBy } from '../adapters/billing.ts'
import type { Config } from '../config/config.ts'
import { type Variables, withoutVariables } from '../domain/environment.ts'
import { Problem } from '../domain/problem.ts'
import type { Terminal } from '../domain/office/terminal.ts'
import { BIN } from '../system/installation.ts'
import { writeWhole } from '../system/write-whole.ts'
import { makeTerminalsFolder } from './folder.ts'
import { writeJson } from '../system/json-file.ts'
import { withPermissionMode } from './permission-mode.ts'
import { shellWords } from '../domain/text/shell-words.ts'
import type { Launch } from './tmux.ts'

export async function requireFolder({ name, project_path: folder }: Terminal): Promise<void> {
  if ((await stat(folder).catch(() => null))?.isDirectory()) return
  throw new Problem(
    `${folder} is not a folder. Make it, or name another with: echelon session add "${name}" PATH`,
  )
}

/** With these, a command in the session finds the same company from any folder. */
export function sessionVariables({ home, port, dotenv }: Config, name: string): Variables {
  return {
    ECHELON_HOME: home.root,
    ECHELON_PORT: String(port),
    ECHELON_ENV_FILE: dotenv.file,
    ECHELON_SESSION: name,
  }
}

export async function launchOf(config: Config, terminal: Terminal): Promise<Launch> {
  const { home, allAdapters, env } = config
  const { name, project_path: cwd, launch_cmd: line } = terminal
  await requireFolder(terminal)
  const own = sessionVariables(config, name)

  const bin = await makeTerminalsFolder(home, 'bin')
  await writeWhole(
    path.join(bin, 'echelon'),
    `#!/bin/sh\nexec ${shellWords([process.execPath, BIN])} "$@"\n`,
    { mode: 0o700 },
  )
  const mcpFile = path.join(
    await makeTerminalsFolder(home, 'mcp'),
    `${hash('sha256', name).slice(0, 16)}.json`,
  )
  await writeJson(mcpFile, {
    mcpServers: { echelon: { command: process.execPath, args: [BIN, 'mcp'], env: own } },
  })

  const given = { ...allAdapters.codex.env, ...allAdapters.claude.env }
  const signIns = withoutVariables(given, withheldBy(await protectedSubscriptions(config, given)))
  const PATH = [bin, env.PATH].filter(Boolean).join(path.delimiter)
  const command = await withPermissionMode(line, { cwd, env: signIns })
  return { name, cwd, command, env: { ...signIns, ...own, PATH, ECHELON_MCP_CONFIG: mcpFile } }
}
