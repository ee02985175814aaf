import path from 'node:path'
import { InvalidArgumentError, Option } from 'commander'
import { loadConfig } from '../../../config/config.ts'
import { ProjectRow } from '../../../domain/company/rows.ts'
import { Misuse, Problem } from '../../../domain/problem.ts'
import { settingsOffered } from '../../../domain/projects/offer.ts'
import { NO_SETTINGS, type ProjectSettings } from '../../../domain/projects/project.ts'
import type { ProjectEdit } from '../../../domain/projects/requests.ts'
import { BadSettings, movesProject, projectUpdate } from '../../../runtime/projects/register.ts'
import { remoteAddress } from '../../../workspace/user/inspect.ts'
import { openWorkspace } from '../../../workspace/workspace.ts'
import type { Command } from '../../command.ts'
import { registeredHost } from '../../company/hosts.ts'
import { reachProject, readProjects } from '../../company/projects.ts'
import { oneRow } from '../../company/query.ts'
import { type Format, print, printJson } from '../../terminal/print.ts'
import { collect, parseTokens, wholePath } from '../../values.ts'
import { projectText } from '../../views/project.ts'

const CLEARABLE = ['setup', 'run', 'checks', 'copy', 'read', 'hosts', 'ports']

interface SetOptions extends Format {
  accept?: boolean
  path?: string
  branch?: string
  setup?: string
  run?: string
  check?: string[]
  copy?: string[]
  read?: string[]
  host?: string[]
  port?: string[]
  clear?: (keyof ProjectSettings)[]
  standing?: number | 'off'
  remote?: string
  issueLabel?: string
  notes?: 'repo' | 'private'
}

export function declare(command: Command): void {
  command
    .description("Change a project's settings. An option marked * may repeat, and replaces its list")
    .argument('<name>')
    .option('--path <path>', 'where its folder has moved to', parseFilled)
    .option('--branch <name>', 'the branch that work follows, as after a rename', parseFilled)
    .option('--accept', 'use the setup and checks that were offered when it was added')
    .option('--setup <command>', 'prepares a fresh worktree')
    .option('--run <command>', 'starts the result; each run tries it in the sandbox')
    .option('--check <command>', '* a standing check', collect)
    .option('--copy <file>', '* a git-ignored file to copy into worktrees', collect)
    .option('--read <path>', '* a path outside the repository that commands may read', collect)
    .option('--host <name>', '* a host that commands must reach', collect)
    .option('--port <number>', '* a local port that commands must reach', collect)
    .option('--remote <url|none>', 'the git remote through which another host can take it over')
    .option('--issue-label <label|off>', 'an issue that gets this label becomes an order', parseFilled)
    .addOption(
      new Option('--notes <where>', "whether Echelon's notes are committed").choices(['repo', 'private']),
    )
    .addOption(new Option('--clear <setting...>', 'empty a setting').choices(CLEARABLE))
    .option(
      '--standing <tokens|off>',
      'approve in advance plans up to SIL 2, within this budget, that use only checks approved before',
      (text) => (text === 'off' ? text : parseTokens(text)),
    )
    .jsonOption()
    .examples(
      'project set shop --setup "npm ci" --check "npm test" --check "npm run build"',
      'project set shop --standing 800k',
      'project set shop --path ~/work/shop --branch trunk',
      'project set shop --clear hosts ports --standing off',
    )
    .action(setProject)
}

async function setProject(name: string, options: SetOptions): Promise<void> {
  const edit = editOf(options)
  if (!options.accept && Object.values(edit).every((value) => value === undefined))
    throw new Misuse('Name a setting. See "echelon project set --help".')

  const config = loadConfig()
  const [db, before] = await reachProject(name)
  if (options.accept) {
    if (!before.offer)
      throw new Problem(`The files of ${before.name} suggested nothing to accept. Use --setup and --check.`)
    edit.settings = { ...settingsOffered(before.offer), ...edit.settings }
  }
  const registry = {
    workspace: openWorkspace(config.home, config.env),
    projects: await readProjects(db),
    host: movesProject(edit) ? await registeredHost(config, db) : null,
  }
  const update = await projectUpdate(registry, before, edit).catch((error: unknown) => {
    throw error instanceof BadSettings
      ? new Misuse(`${error.message} To empty a setting, use --clear.`)
      : error
  })
  const project = await oneRow(ProjectRow, db.from('projects').update(update).eq('id', before.id).select())
  if (options.json) printJson(project)
  else print(projectText(project, Boolean(config.hosted)))
}

function editOf(options: SetOptions): ProjectEdit {
  const { branch, standing, remote, notes, issueLabel } = options
  return {
    path: options.path && wholePath(options.path),
    branch,
    settings: changedSettings(options),
    standing_tokens: standing === 'off' ? null : standing,
    notes,
    issue_label: issueLabel === 'off' ? null : issueLabel?.trim(),
    remote: remote === 'none' ? null : remote ? remoteAddress(remote, process.cwd()) : undefined,
  }
}

/** An unset shell variable would otherwise name the current folder. */
function parseFilled(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty.')
  return text
}

function changedSettings(options: SetOptions): Record<string, unknown> | undefined {
  const { setup, run, check: checks, copy, host: hosts, port, clear = [] } = options
  const read = options.read?.map((file) => (/^(~(\/|$)|$)/.test(file) ? file : path.resolve(file)))
  const given = Object.entries({ setup, run, checks, copy, read, hosts, ports: port?.map(Number) })
  const changes = [
    ...clear.map((setting) => [setting, NO_SETTINGS[setting]] as const),
    ...given.filter(([, value]) => value !== undefined),
  ]
  return changes.length > 0 ? Object.fromEntries(changes) : undefined
}
