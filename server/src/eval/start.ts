// The checkout that an order starts from: a commit's parent, its past, and what the setup command installs there.
import { randomUUID } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import path from 'node:path'
import { ProjectSettings } from '../domain/projects/project.ts'
import { filesAt } from '../guidance/commit-files.ts'
import { versionsAt } from '../runtime/projects/versions.ts'
import { runCommand } from '../sandbox/command.ts'
import { removeTree } from '../system/files.ts'
import { fields, git, type GitContext, privateVariables } from '../workspace/git/git.ts'
import { homeAt } from '../config/home.ts'
import { cacheVariables } from '../workspace/caches.ts'
import { workingFolder } from '../workspace/worktree/working-folder.ts'
import { type EvalContext, sealed } from './context.ts'
import { copiesInCheckout, ownPackages } from './future/releases.ts'

/** Enough for `git log` and `git blame`, and quick to copy for each trial. */
const PAST_COMMITS = 200

export interface Start {
  checkout: string
  commit: string
  /** What setup made, as the project setting `copy` names it. Every worktree gets it, since none can download. */
  installed: string[]
}

/** Setup is the only command that reaches a registry, and no agent has touched the files that it runs on. */
export async function prepareStart(
  context: EvalContext,
  place: string,
  commit: string,
): Promise<Start | { failure: string }> {
  const { source, history } = context
  const checkout = path.join(place, source.name)
  await removeTree(place)
  await mkdir(checkout, { recursive: true, mode: 0o700 })
  await resetHistory(context, { checkout, commit })
  const failure = await runSetup(context, checkout, commit)
  if (failure !== null) return { failure }

  await resetHistory(context, { checkout, commit })
  const listed = await git(gitIn(context, checkout), ['ls-files', '-z', '--others', '--directory'])
  const made = fields(listed).filter((entry) => !entry.endsWith('__pycache__/'))
  const later = copiesInCheckout(checkout, made, await ownPackages(filesAt(history.repository, commit)))
  if (later.length > 0) await removeTree(...later)
  const installed = made.map((entry) => path.relative(`/${source.folder}`, `/${entry}`))
  if (ProjectSettings.safeParse({ copy: installed }).success) return { checkout, commit, installed }
  return {
    failure: `It left files in ${installed.length} places, which is more than a worktree can be given.`,
  }
}

/** Gives the checkout a new .git, with the commit and its past and nothing else: no remote, tag, reflog or earlier trial. */
export async function resetHistory(
  context: EvalContext,
  { checkout, commit }: Pick<Start, 'checkout' | 'commit'>,
): Promise<void> {
  const there = gitIn(context, checkout)
  const unlogged = ['-c', 'core.logAllRefUpdates=false']
  const only = ['--no-tags', '--no-write-fetch-head', '--update-shallow', `--depth=${PAST_COMMITS}`]
  await removeTree(path.join(checkout, '.git'))
  await git(there, ['init', '--quiet', '--template=', '--initial-branch=main'])
  await git(there, ['fetch', '--quiet', ...only, context.history.mirror.gitDir, commit])
  await git(there, [...unlogged, 'update-ref', 'refs/heads/main', commit])
  await git(there, ['read-tree', '--reset', '-u', commit])
}

/** The versions that a commit pins. Their links are kept in the folder `within`. */
export function pinnedAt(
  { config, history }: EvalContext,
  commit: string,
  within: string,
): ReturnType<typeof versionsAt> {
  return versionsAt({ ...config, home: homeAt(within) }, history.repository, commit)
}

function gitIn({ config }: EvalContext, checkout: string): GitContext {
  return { cwd: checkout, env: privateVariables(config.env) }
}

/** Its output, if it failed. */
async function runSetup(context: EvalContext, checkout: string, commit: string): Promise<string | null> {
  const { config, folders, record, signal, source } = context
  if (record.terms.setup === null) return null
  await mkdir(folders.caches, { recursive: true, mode: 0o700 })
  const versions = await pinnedAt(context, commit, folders.history)
  const online = {
    offline: false,
    writable: [folders.caches],
    proxyKey: path.join(folders.history, 'proxy.pem'),
  }
  const options = {
    cwd: workingFolder(checkout, source),
    root: checkout,
    env: { ...config.env, ...cacheVariables(folders.caches), ...versions.env },
    confinement: { ...sealed(context, versions.readable), ...online },
    timeoutMs: config.timeouts.checkMs,
  }
  const { outcome, output } = await runCommand(record.terms.setup, options, randomUUID(), signal)
  signal.throwIfAborted()
  return outcome === 'passed' ? null : output
}
