// uv, poetry and pip.
import path from 'node:path'
import { parse } from 'smol-toml'
import { z } from 'zod'
import { shellWords } from '../../domain/text/shell-words.ts'
import { unlessFailing } from '../../system/unless-failing.ts'
import { type Check, type Files, foldersUp, has, pathOf, textOf, type Tool } from './tool.ts'
import { isUnfit, onlyCompares } from './unfit.ts'

/** Where lists of requirements may lie, beside the project's folder itself. */
export const REQUIREMENT_FOLDERS = ['requirements', 'test', 'tests']

const Table = z.record(z.string(), z.unknown()).catch({})
const Pyproject = z.object({
  project: z
    .object({ dependencies: z.unknown().optional(), 'optional-dependencies': Table })
    .optional()
    .catch(undefined),
  'dependency-groups': Table,
  tool: Table,
})
type Pyproject = z.infer<typeof Pyproject>

const FOR_CHECKS = /^(tests?|testing|dev|develop|lint|typing)$/
const REQUIREMENTS = /^(requirements([-_./](base|dev|tests?))?|(dev|tests?)[-_/]requirements)\.txt$/
const LINTERS = /^(ruff|mypy|flake8|black|pyright|pylint)$/

interface Installer {
  setup: string
  /** What starts a program that it installed. */
  prefix: string
  pytest: string
  /** The text of the dependencies that it installs. */
  installs: string
  sources: string[]
}

export function pythonTool(files: Files): Tool | null {
  const names = files.names.map((name) => path.posix.relative(`/${files.folder}`, `/${name}`))
  const pyproject = Pyproject.parse(unlessFailing(() => parse(textOf(files, 'pyproject.toml'))) ?? {})
  const installer = uv(files, pyproject) ?? poetry(files, pyproject) ?? pip(files, pyproject, names)
  if (!installer) return null
  const { setup, prefix, installs, sources } = installer

  const isDjango = has(files, 'manage.py') && !installs.includes('pytest')
  const hasTests =
    'pytest' in pyproject.tool ||
    names.some((name) => /^(tests?|testing|test_.*\.py|.*_test\.py|conftest\.py|pytest\.ini)$/.test(name))
  const test: Check = {
    command: isDjango ? `${prefix}python manage.py test` : installer.pytest,
    purpose: 'test',
  }
  return {
    setup,
    checks: isDjango || hasTests || installs.includes('pytest') ? [test] : [],
    checkFor(words) {
      const bare = words
        .join(' ')
        .replace(/^((uv|poetry) run )?(python3? -m )?/, '')
        .split(' ')
      const [program = '', verb] = bare
      // The CI's own options for pytest are mostly for its reports and plugins.
      if (program === 'pytest') return test
      if (!LINTERS.test(program) || !installs.includes(program)) return null
      const command = shellWords(bare)
      const writes = (program === 'black' || verb === 'format') && !onlyCompares(command)
      return writes || isUnfit(command) ? null : { command: prefix + command, purpose: 'lint' }
    },
    sources: sources.map((name) => pathOf(files, name)),
  }
}

const forChecks = (table: Record<string, unknown> = {}): string[] =>
  Object.keys(table).filter((name) => FOR_CHECKS.test(name))

/** The extras and groups that checks need, and all that they and the project depend on. */
function dependenciesOf({ project, 'dependency-groups': allGroups }: Pyproject): {
  extras: string[]
  groups: string[]
  text: string
} {
  const allExtras = project?.['optional-dependencies']
  const [extras, groups] = [forChecks(allExtras), forChecks(allGroups)]
  const lists = [
    project?.dependencies,
    extras.map((name) => allExtras?.[name]),
    groups.map((name) => allGroups[name]),
  ]
  return { extras, groups, text: JSON.stringify(lists) }
}

function uv(files: Files, pyproject: Pyproject): Installer | null {
  const isLocked = foldersUp(files.folder).some((folder) => has({ ...files, folder }, 'uv.lock'))
  if (!pyproject.project || !(isLocked || 'uv' in pyproject.tool)) return null
  const { extras, groups, text } = dependenciesOf(pyproject)
  const options = [
    ...(isLocked ? ['--locked'] : []),
    ...extras.map((name) => `--extra ${name}`),
    ...groups.flatMap((name) => (name === 'dev' ? [] : `--group ${name}`)),
  ]
  const installs = text + JSON.stringify(pyproject.tool.uv ?? '')
  return {
    setup: ['uv sync', ...options].join(' '),
    // In a copy of the environment, uv would see a newer manifest and install the project again.
    prefix: 'uv run --no-sync ',
    pytest: `uv run --no-sync ${installs.includes('pytest') ? '' : '--with pytest '}pytest`,
    installs,
    sources: ['pyproject.toml', ...(has(files, 'uv.lock') ? ['uv.lock'] : [])],
  }
}

function poetry(files: Files, pyproject: Pyproject): Installer | null {
  if (!has(files, 'poetry.lock') && !('poetry' in pyproject.tool)) return null
  const { extras, text } = dependenciesOf(pyproject)
  const installs = text + JSON.stringify(pyproject.tool.poetry ?? '')
  return {
    // Poetry's usual place for an environment is outside the checkout.
    setup: [
      'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install',
      ...extras.map((name) => `--extras ${name}`),
    ].join(' '),
    prefix: 'poetry run ',
    pytest: installs.includes('pytest') ? 'poetry run pytest' : 'poetry run python -m unittest',
    installs,
    sources: ['pyproject.toml'],
  }
}

function pip(files: Files, pyproject: Pyproject, names: string[]): Installer | null {
  const lists = names.filter((name) => REQUIREMENTS.test(name))
  const manifest = pyproject.project ? 'pyproject.toml' : names.find((name) => name === 'setup.py')
  if (!manifest && lists.length === 0) return null
  const { extras, groups, text } = dependenciesOf(pyproject)
  const installs = [text, ...lists.map((name) => textOf(files, name))].join('\n')
  // Named one by one, because only pip 25.1 and later knows --group.
  const grouped = groups.flatMap((name) => pyproject['dependency-groups'][name])
  const wanted = [
    ...(manifest ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : []),
    ...lists.flatMap((name) => ['-r', name]),
    ...new Set(grouped.filter((entry) => typeof entry === 'string')),
    ...(installs.includes('pytest') || has(files, 'manage.py') ? [] : ['pytest']),
  ]
  return {
    setup: `python3 -m venv .venv && .venv/bin/pip install ${shellWords(wanted)}`,
    prefix: '.venv/bin/',
    pytest: '.venv/bin/python -m pytest',
    installs,
    sources: [...(manifest ? [manifest] : []), ...lists],
  }
}
