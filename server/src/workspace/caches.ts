import path from 'node:path'
import type { Variables } from '../domain/environment.ts'

const FOLDERS = {
  npm_config_cache: 'npm',
  YARN_CACHE_FOLDER: 'yarn/cache',
  YARN_GLOBAL_FOLDER: 'yarn/global',
  // pnpm keeps its store under this. Its own setting, npm_config_store_dir, makes npm print a warning.
  PNPM_HOME: 'pnpm',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  GOCACHE: 'go/build',
  GOMODCACHE: 'go/modules',
  CARGO_HOME: 'cargo',
  GRADLE_USER_HOME: 'gradle',
  // In a sandbox the home folder is read-only, so all that would write there is moved.
  GOPATH: 'go/path',
  ANDROID_USER_HOME: 'android',
  CLANG_MODULE_CACHE_PATH: 'clang',
  CP_HOME_DIR: 'cocoapods/home',
  CP_CACHE_DIR: 'cocoapods/cache',
  DOTNET_CLI_HOME: 'dotnet',
  NUGET_PACKAGES: 'nuget',
  PUB_CACHE: 'pub',
  PLAYWRIGHT_BROWSERS_PATH: 'playwright',
  CYPRESS_CACHE_FOLDER: 'xdg/Cypress',
  XDG_CACHE_HOME: 'xdg',
}

/** Otherwise a virtualenv would lie in the shared caches, or be made of hard links to them. */
const PRIVATE_INSTALLS = {
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  PIPENV_VENV_IN_PROJECT: '1',
  UV_LINK_MODE: 'copy',
}

/** An agent's pnpm must use the store that the install used, which checks what it holds. Browsers are large. */
const FOR_ALL = ['PNPM_HOME', 'PLAYWRIGHT_BROWSERS_PATH', 'CYPRESS_CACHE_FOLDER']

/** The caches of a project's setup command and checks, which agents may only read. `root` is that of the agents. */
export const checksCaches = (root: string): string => `${root}-checks`

export function cacheVariables(root: string, own: string = root): Variables {
  const folders = Object.entries(FOLDERS).map(([name, folder]) => [
    name,
    path.join(FOR_ALL.includes(name) ? root : own, folder),
  ])
  return { ...PRIVATE_INSTALLS, ...Object.fromEntries(folders) }
}
