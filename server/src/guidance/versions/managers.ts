// Where version managers keep what they install. None of them is run, and nothing is installed.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Variables } from '../../domain/environment.ts'
import { namesInSync } from '../../system/paths.ts'
import { namesOf } from './pins.ts'

export interface Installation {
  version: string
  /** Its folder of programs, which holds no other tool's. */
  bin: string
}

/** Below a version's folder: the usual place, fnm's, asdf's for Go, a JDK's on macOS, and a lone program's. */
const BIN_FOLDERS = ['installation/bin', 'go/bin', 'Contents/Home/bin', 'bin', '.']
const CELLARS = ['/opt/homebrew/Cellar', '/usr/local/Cellar', '/home/linuxbrew/.linuxbrew/Cellar']

export function installationsOf(tool: string, env: Variables): Installation[] {
  return versionFolders(tool, env).flatMap((folder) =>
    namesInSync(folder).flatMap((version) => {
      const bin = BIN_FOLDERS.map((name) => path.join(folder, version, name)).find((each) => existsSync(each))
      return bin && !version.startsWith('.') ? [{ version, bin }] : []
    }),
  )
}

/** Folders that hold a folder for each version. */
function versionFolders(tool: string, env: Variables): string[] {
  const home = env.HOME ?? '/nonexistent'
  const data = env.XDG_DATA_HOME ?? `${home}/.local/share`
  const at = (variable: string, usual: string, below: string): string => `${env[variable] ?? usual}/${below}`
  const own = new Map<string, string[]>(
    Object.entries({
      node: [
        at('NVM_DIR', `${home}/.nvm`, 'versions/node'),
        `${home}/.config/nvm/versions/node`,
        at('FNM_DIR', `${data}/fnm`, 'node-versions'),
        `${home}/.fnm/node-versions`,
        `${home}/Library/Application Support/fnm/node-versions`,
        at('VOLTA_HOME', `${home}/.volta`, 'tools/image/node'),
        at('NODENV_ROOT', `${home}/.nodenv`, 'versions'),
        at('N_PREFIX', '/usr/local', 'n/versions/node'),
      ],
      python: [
        at('PYENV_ROOT', `${home}/.pyenv`, 'versions'),
        env.UV_PYTHON_INSTALL_DIR ?? `${data}/uv/python`,
      ],
      ruby: [at('RBENV_ROOT', `${home}/.rbenv`, 'versions'), `${home}/.rvm/rubies`, `${home}/.rubies`],
      go: [at('GOENV_ROOT', `${home}/.goenv`, 'versions')],
      java: [`${home}/.jenv/versions`, at('SDKMAN_DIR', `${home}/.sdkman`, 'candidates/java')],
    }),
  )
  const shared = [
    at('ASDF_DATA_DIR', `${home}/.asdf`, 'installs'),
    at('MISE_DATA_DIR', `${data}/mise`, 'installs'),
  ]
  const kegs = CELLARS.flatMap((cellar) =>
    namesInSync(cellar).flatMap((name) => (name.split('@')[0] === tool ? `${cellar}/${name}` : [])),
  )
  // A manager that keeps its shims on PATH has its versions beside them.
  const besideShims = (env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && path.basename(folder) === 'shims')
    .map((folder) => path.join(folder, '../installs'))
  const general = [...shared, ...besideShims].flatMap((folder) =>
    namesOf(tool).map((name) => `${folder}/${name}`),
  )
  return [...new Set([...(own.get(tool) ?? []), ...general, ...kegs])]
}
