// Names each check of a batch by all that its result depends on.
import { hash } from 'node:crypto'
import { lstat, readdir, stat } from 'node:fs/promises'
import path from 'node:path'
import { placeOf } from '../../domain/projects/project.ts'
import { approvedSettings, type Run } from '../../domain/runs/run.ts'
import { type Dependencies, dependenciesOf } from '../../proof/depends.ts'
import { stampProgram, stampTools } from '../../sandbox/tool-stamps.ts'
import type { Workspace } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'
import type { SandboxWait } from '../limits/sandbox-wait.ts'
import { projectOf, repositoryOf } from '../projects/folders.ts'
import { versionsAt } from '../projects/versions.ts'
import { scriptsAt } from './scripts.ts'

export interface KeyParts {
  core: Core
  workspace: Workspace
  sandbox: SandboxWait
}

export interface KeyedCheck extends Dependencies {
  command: string
  key: string
}

export async function keyChecks(
  { core: { config, host }, workspace, sandbox }: KeyParts,
  run: Run,
  commit: string,
  commands: string[],
): Promise<KeyedCheck[]> {
  const project = projectOf(run)
  const repository = repositoryOf(workspace, run)
  const { setup, copy, read, hosts, ports } = approvedSettings(run)
  const [tree, versions, copied, scripts] = await Promise.all([
    repository.treeOf(commit),
    versionsAt(config, repository, commit),
    Promise.all(copy.map((file) => stampOfFiles(path.resolve(placeOf(project), file)))),
    scriptsAt(repository, commit, commands),
  ])
  const env = { ...config.env, ...versions.env }
  const shared = JSON.stringify([
    [project.id, placeOf(project), tree],
    [setup, copy, copied, read, hosts, ports],
    [host.name, sandbox.isAvailable(), stampTools(setup ? dependenciesOf(setup, scripts).programs : [], env)],
  ])
  return commands.map((command) => {
    const dependencies = dependenciesOf(command, scripts)
    // The user's branch and tags, which such a check compares with, are read anew for each run.
    const history = dependencies.readsHistory && [run.id, commit]
    const own = JSON.stringify([
      command,
      history,
      dependencies.programs.map((program) => stampProgram(program, env)),
    ])
    return { ...dependencies, command, key: hash('sha256', shared + own, 'base64url') }
  })
}

/** No program can write a file and keep the time of its last change. */
async function stampOfFiles(entry: string): Promise<string> {
  const top = await stat(entry).catch(() => null)
  if (!top?.isDirectory()) return `${top?.size} ${top?.ctimeMs}`
  const inside = await readdir(entry, { recursive: true, withFileTypes: true }).catch(() => [])
  const stamps = await Promise.all(
    inside.map(async ({ parentPath, name }) => {
      const file = path.join(parentPath, name)
      return `${file} ${(await lstat(file).catch(() => null))?.ctimeMs}`
    }),
  )
  return hash('sha256', stamps.toSorted().join('\0'))
}
