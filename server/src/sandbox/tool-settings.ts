// Settings that tools need, in files that may also hold a token. Commands get a copy without it.
import path from 'node:path'
import { textOf } from '../system/paths.ts'

/** Each with the variable that names another file in its place, where there is one. */
const IN_HOME = {
  '.config/pip/pip.conf': 'PIP_CONFIG_FILE',
  '.pip/pip.conf': 'PIP_CONFIG_FILE',
  'Library/Application Support/pip/pip.conf': 'PIP_CONFIG_FILE',
  '.config/uv/uv.toml': 'UV_CONFIG_FILE',
  '.config/go/env': 'GOENV',
  '.condarc': 'CONDARC',
  '.config/mise/config.toml': 'MISE_GLOBAL_CONFIG_FILE',
  '.cargo/config.toml': null,
  '.yarnrc': null,
}

const IN_PREFIX = ['etc/npmrc', 'etc/pip.conf', 'pip.conf', '.condarc']

const SECRET_LINE = /^[^=]*(token|password|secret|_auth|\bkey)"?\s*[=:\s](?!\s*"?\$\{\w+\}"?\s*$)/i
const PROXY_LINE = /^\s*(https?[-_]|no)?proxy\s*=/i

export interface SettingsCopy {
  original: string
  text: string
  variable: string | null
}

/** `prefixes` are folders that commands see, whose own settings are replaced only if they hold a secret. */
export function toolSettings(home: string, prefixes: string[]): SettingsCopy[] {
  const copy = (original: string, variable: string | null): SettingsCopy => ({
    original,
    text: withoutSecrets(textOf(original)),
    variable,
  })
  const own = Object.entries(IN_HOME).map(([name, variable]) => copy(path.join(home, name), variable))
  const installed = prefixes.flatMap((prefix) => IN_PREFIX.map((name) => copy(path.join(prefix, name), null)))
  return [
    { original: path.join(home, '.gitconfig'), text: gitIdentity(home), variable: 'GIT_CONFIG_GLOBAL' },
    ...own.filter(({ text }) => text),
    ...installed.filter(({ original, text }) => text !== textOf(original)),
  ]
}

/** A token given as `${NAME}` stays. The user's proxy goes too, since the sandbox has its own. */
export function withoutSecrets(text: string): string {
  return text
    .replaceAll(/^\[\[?env\b.*(\n(?!\[).*)*/gm, '')
    .split('\n')
    .filter((line) => !SECRET_LINE.test(line) && !PROXY_LINE.test(line) && !/^\s*[#;]/.test(line))
    .join('\n')
    .replaceAll(/(?<=:\/\/)[^\s/]+@|(?<=:\/\/[^\s/]+)\/t\/[^\s/]+/g, '')
}

/** Tests that make commits need a name. */
function gitIdentity(home: string): string {
  const text = ['.config/git/config', '.gitconfig'].map((name) => textOf(path.join(home, name))).join('\n')
  const sections = text.match(/^\s*\[(user|init)\].*(\n(?!\s*\[).*)*/gim) ?? []
  return (sections.join('\n').match(/^\s*(\[\w+\]|(name|email|defaultBranch)\s*=.*)/gim) ?? []).join('\n')
}
