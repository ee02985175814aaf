// What the user's toolchains need outside the system's folders. Nothing that a worker can write is looked at.
import { closeSync, existsSync, openSync, readSync } from 'node:fs'
import path from 'node:path'
import type { Variables } from '../domain/environment.ts'
import { unlessFailing } from '../system/unless-failing.ts'
import { entryAtSync, filesIn, isWithin, linksToward, resolved, textOf } from '../system/paths.ts'
import { isProject } from './system.ts'

/** Version managers and tool installers, whose shims lead to folders that PATH does not name. */
const IN_HOME = `.nvm .fnm .volta .nodenv .bun/install/global .local/share/fnm .local/share/pnpm/global
  .local/share/pnpm/.tools Library/pnpm/global Library/pnpm/.tools .cache/puppeteer .cache/ms-playwright
  Library/Caches/ms-playwright
  .pyenv .local/lib .local/pipx/venvs .local/pipx/shared .local/share/pipx/venvs .local/share/pipx/shared
  .local/share/uv/python .local/share/uv/tools .conda/envs Library/Python .rustup .sdkman .jenv .m2/wrapper
  .asdf .local/share/mise .rbenv .rvm .gem/ruby .local/share/gem/ruby .goenv .ghcup .opam .dotnet .swiftly
  .tool-versions .python-version .ruby-version .asdfrc .nvmrc`.split(/\s+/)

const ROOT_VARIABLE =
  /^((JAVA|ANDROID|ANDROID_NDK|RUSTUP|VOLTA|GEM|MAVEN|M2|GRADLE|PIPX)_HOME|(ANDROID_SDK|DOTNET|PYENV|RBENV|GO|SDK)_?ROOT|(DEVELOPER|NVM|FNM|SDKMAN|ASDF|ASDF_DATA|MISE_DATA)_DIR|VIRTUAL_ENV|CONDA_PREFIX|PYTHONUSERBASE)$/
const SEARCH_VARIABLE =
  /^((PYTHON|CLASS)PATH|(NODE|GEM|LD_LIBRARY|PKG_CONFIG)_PATH|PERL5LIB|RUBYLIB|SSL_CERT_\w+|\w+_CA_(CERTS|BUNDLE))$/

/** A folder with one of these holds an installation and nothing else: conda, a JDK, Go, Flutter, Homebrew, a version manager. */
const MARKS = [
  'conda-meta',
  'lib/jvm.cfg',
  'pkg/tool',
  'bin/flutter',
  'Cellar',
  'shims/../versions',
  'shims/../installs',
]

/** What programs look for beside their `bin`. */
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'share', 'boot', 'conf']

/** The distribution's programs lead nowhere else, and Windows' drives under WSL are slow to list. */
const NOT_LOOKED_INTO = /^(\/usr)?\/s?bin$|^\/mnt\/[a-z]\/(Windows|Program|Users\/[^/]+\/AppData)/i

const EXECUTABLE = /^(#!|\x7fELF|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe)/
const STARTS = /(?:^#!\s*|\bexec'?\s+)(?:"(\/[^"$]+)"|'(\/[^']+)'|(\/[^\s"']+))/g

export interface Toolchains {
  /** Whole installations, such as a virtualenv. */
  installed: Set<string>
  /** Single programs and folders of them. In a checkout, these are the project's own code. */
  programs: Set<string>
  /** The symbolic links that lead to all these. */
  links: Set<string>
}

/** The search is most of the work of opening a sandbox, so commands that follow each other this closely share one. */
const SHARED_MS = 3000

let latest: { question: string; until: number; found: Toolchains } | undefined

/** `also` are more installations to follow, such as a virtualenv that is not on PATH. */
export function findToolchains(env: Variables, home: string, also: string[]): Toolchains {
  const variables = Object.entries(env).filter(
    ([name]) => name === 'PATH' || ROOT_VARIABLE.test(name) || SEARCH_VARIABLE.test(name),
  )
  const [question, now] = [JSON.stringify([variables, home, also]), performance.now()]
  if (latest?.question !== question || now > latest.until)
    latest = { question, until: now + SHARED_MS, found: search(Object.fromEntries(variables), home, also) }
  return latest.found
}

function search(env: Variables, home: string, also: string[]): Toolchains {
  const found: Toolchains = { installed: new Set(), programs: new Set(), links: new Set() }
  const seen = new Set<string>()
  const isPersonal = (folder: string): boolean =>
    isWithin(home, folder) || folder === path.join(home, '.local')

  function reach(file: string): string | null {
    if (!path.isAbsolute(file) || !existsSync(file)) return null
    const real = resolved(file)
    if (real !== file) for (const link of linksToward(file)) found.links.add(link)
    return real
  }

  function addInstallation(folder: string | null): void {
    if (!folder || found.installed.has(folder)) return
    if (isPersonal(folder)) return addFolder(path.join(folder, 'lib'))
    found.installed.add(folder)
    const base = /^home\s*=\s*(.+)$/m.exec(textOf(path.join(folder, 'pyvenv.cfg')))?.[1]
    if (!base) return
    for (const python of [path.join(folder, 'bin/python'), path.join(base, 'python3')]) addProgram(python)
  }

  function addFolder(name: string): void {
    const folder = reach(name)
    if (!folder || isPersonal(folder) || [folder, ...filesIn(folder)].some(isProject)) return
    found.programs.add(folder)
  }

  /** Adds what surrounds a folder of programs. True if that covers the folder itself. */
  function addSurroundings(folder: string): boolean {
    const modules = /^.*?\/node_modules(?=\/\.bin$)/.exec(folder)?.[0]
    const prefix = path.dirname(folder)
    const whole = modules ?? [prefix, folder].find((each) => !isPersonal(each) && isInstallation(each))
    if (whole) addInstallation(whole)
    else if (!seen.has(`${folder}/..`)) {
      seen.add(`${folder}/..`)
      const top = /\/s?bin$/.test(folder) ? prefix : folder
      if (isPersonal(top) || isProject(top)) return false
      for (const name of BESIDE_BIN) addFolder(path.join(top, name))
    }
    return whole !== undefined
  }

  function addProgram(name: string): void {
    const file = reach(name)
    if (!file || seen.has(file) || NOT_LOOKED_INTO.test(path.dirname(file))) return
    seen.add(file)
    const head = headOf(file)
    if (!EXECUTABLE.test(head)) return
    found.programs.add(file)
    const modules = /^.*?\/node_modules(?=\/)/.exec(file)?.[0]
    if (modules && head.startsWith('#!')) addInstallation(modules)
    else addSurroundings(path.dirname(file))
    if (!head.startsWith('#!')) return
    const script = Buffer.from(head, 'latin1')
      .toString()
      .replaceAll(/\$\{?HOME\b\}?/g, () => home)
    for (const [, ...spellings] of script.matchAll(STARTS)) addProgram(spellings.find(Boolean) ?? '')
  }

  function addPathEntry(name: string): void {
    const folder = reach(name)
    if (!folder || NOT_LOOKED_INTO.test(folder) || addSurroundings(folder)) return
    if (/\/(s?bin|shims)$/.test(folder)) addFolder(folder)
    for (const file of filesIn(folder)) addProgram(file)
  }

  for (const name of IN_HOME) addInstallation(reach(path.join(home, name)))
  for (const folder of also) if (isInstallation(folder)) addInstallation(reach(folder))
  for (const [name, value] of Object.entries(env)) {
    if (ROOT_VARIABLE.test(name)) addInstallation(reach(value))
    if (SEARCH_VARIABLE.test(name)) value.split(path.delimiter).forEach(addFolder)
  }
  new Set(env.PATH?.split(path.delimiter)).forEach(addPathEntry)
  return found
}

/** `python -m venv .` makes a virtualenv of a checkout. */
export function isInstallation(folder: string): boolean {
  if (existsSync(path.join(folder, 'pyvenv.cfg'))) return !isProject(folder)
  return MARKS.some((mark) => existsSync(`${folder}/${mark}`))
}

/** Empty unless the file can be run. */
export function headOf(file: string): string {
  const entry = entryAtSync(file)
  const descriptor =
    entry?.isFile() && entry.mode & 0o111 ? unlessFailing(() => openSync(file, 'r')) : undefined
  if (descriptor === undefined) return ''
  const head = Buffer.alloc(1024)
  const length = unlessFailing(() => readSync(descriptor, head))
  closeSync(descriptor)
  return head.toString('latin1', 0, length ?? 0)
}
