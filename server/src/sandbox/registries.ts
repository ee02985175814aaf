// Where packages come from. Only the user's own files are read here: a worker can write the repository's.
import path from 'node:path'
import type { Variables } from '../domain/environment.ts'
import { textOf } from '../system/paths.ts'
import { withoutSecrets } from './tool-settings.ts'

/** These serve files and take none. */
export const DOWNLOAD_HOSTS =
  `repo.yarnpkg.com npm.jsr.io nodejs.org files.pythonhosted.org conda.anaconda.org
  index.crates.io static.crates.io proxy.golang.org sum.golang.org repo.maven.apache.org repo1.maven.org
  services.gradle.org plugins-artifacts.gradle.org maven.google.com dl.google.com cdn.cocoapods.org api.nuget.org
  repo.packagist.org repo.hex.pm builds.hex.pm objects.githubusercontent.com release-assets.githubusercontent.com
  codeload.github.com static.rust-lang.org binaries.prisma.sh cdn.playwright.dev playwright.download.prss.microsoft.com`.split(
    /\s+/,
  )

/** Installs need these too, but anyone with an account can publish there, or to another site at that address. So only downloads are let through. */
export const UPLOAD_HOSTS =
  `registry.npmjs.org registry.yarnpkg.com jsr.io pypi.org rubygems.org index.rubygems.org
  plugins.gradle.org pub.dev github.com raw.githubusercontent.com fonts.googleapis.com fonts.gstatic.com`.split(
    /\s+/,
  )

const CERTIFICATES_LINE = /^\s*(?:cafile|cert|httpsCaFilePath)\s*[=:]\s*"?([^"\r\n]+)/gm
const REGISTRY_VARIABLE =
  /^(npm_config_registry|YARN_(NPM_)?REGISTRY(_SERVER)?|(PIP|UV)_(EXTRA_)?INDEX_URL|UV_(DEFAULT_)?INDEX|GOPROXY)$/i
const REGISTRY_LINE = /^\s*(@\S+:)?(registry|(extra-)?index[-_]url|npmRegistryServer|GOPROXY)\s*[=:].*/gm

const IN_HOME = ['.yarnrc.yml', '.config/pip/pip.conf', '.pip/pip.conf', '.config/go/env']
const OF_THE_SYSTEM = [
  '/etc/npmrc',
  '/usr/etc/npmrc',
  '/usr/local/etc/npmrc',
  '/etc/pip.conf',
  '/etc/xdg/pip/pip.conf',
]

export interface UserNetwork {
  registries: URL[]
  /** The user's own proxy, through which the sandbox's goes on. */
  proxy: { http: string; https: string; noProxy: string }
  /** Files of further certificates that the user trusts. */
  certificates: string[]
  /** The user's `.npmrc` without its tokens and its proxy. A token given as `${NAME}` stays. */
  npmrc: string
}

export function userNetwork(env: Variables): UserNetwork {
  const inHome = (name: string): string => (env.HOME ? textOf(path.join(env.HOME, name)) : '')
  const npmrc = inHome('.npmrc')
  const files = [npmrc, ...IN_HOME.map(inHome), ...OF_THE_SYSTEM.map(textOf)].join('\n')
  const settings = [
    ...(files.match(REGISTRY_LINE) ?? []),
    ...Object.entries(env).flatMap(([name, value]) => (REGISTRY_VARIABLE.test(name) ? [value] : [])),
  ]
  const addresses = settings.join(' ').match(/https?:\/\/[^\s"',|]+/g) ?? []
  const setting = (variable: string, key: string): string =>
    env[variable] ??
    env[variable.toUpperCase()] ??
    new RegExp(`^\\s*${key}\\s*=\\s*"?([^\\s"]+)`, 'm').exec(npmrc)?.[1] ??
    ''
  const http = setting('http_proxy', 'proxy') || setting('all_proxy', 'proxy')
  return {
    registries: addresses.flatMap((address) => URL.parse(address) ?? []),
    proxy: {
      http,
      https: setting('https_proxy', 'https-proxy') || http,
      noProxy: setting('no_proxy', 'noproxy'),
    },
    certificates: [...files.matchAll(CERTIFICATES_LINE)].map(([, file = '']) =>
      file.trim().replace(/^~/, () => env.HOME ?? ''),
    ),
    npmrc: withoutSecrets(npmrc),
  }
}
