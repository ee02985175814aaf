// Each checkout has package caches of its own, so that nothing written in one can reach another.
import path from 'node:path'
import type { Variables } from '../domain/environment.ts'

/** From a checkout's root. Here no commit, linter or test runner finds them, and they go when the checkout does. */
export const CACHES = '.git/caches'

const FOLDERS = {
  npm_config_cache: 'npm',
  YARN_GLOBAL_FOLDER: 'yarn',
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

/** Otherwise packages would be loaded from the caches, or be made of hard links to them. */
const INSTALLS_IN_PROJECT = {
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  PIPENV_VENV_IN_PROJECT: '1',
  UV_LINK_MODE: 'copy',
  YARN_ENABLE_GLOBAL_CACHE: 'false',
}

/** Only an install needs these. Other tools, such as Go and Gradle, load the dependencies from their caches. */
export const DOWNLOADS = `npm yarn pnpm/store bun pip uv cocoapods/cache
  xdg/yarn xdg/pnpm xdg/node-gyp xdg/pypoetry xdg/pipenv xdg/pdm xdg/composer`.split(/\s+/)

export const BROWSERS = FOLDERS.PLAYWRIGHT_BROWSERS_PATH

export const cachesOf = (checkout: string): string => path.join(checkout, CACHES)

export function cacheVariables(caches: string): Variables {
  const folders = Object.entries(FOLDERS).map(([name, folder]) => [name, path.join(caches, folder)])
  return { ...INSTALLS_IN_PROJECT, ...Object.fromEntries(folders) }
}
