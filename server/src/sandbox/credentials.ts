import os from 'node:os'
import path from 'node:path'
import type { Variables } from '../domain/environment.ts'
import { entryAtSync } from '../system/paths.ts'

const IN_HOME = `.ssh .gnupg .netrc .git-credentials .pgpass .my.cnf .password-store .vault-token .env
  .bash_history .zsh_history .psql_history .echelon .claude .claude.json .claude.json.backup .codex .gemini
  .aws .azure .kube .docker .oci .terraform.d .pulumi .supabase .fly .netlify .wrangler .expo .mozilla
  .npmrc .yarnrc.yml .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml .m2/settings.xml
  .gradle/gradle.properties .composer/auth.json .cache/huggingface/token .local/share/keyrings
  .local/share/com.vercel.cli .config/gh .config/hub .config/glab-cli .config/git/credentials .config/gcloud
  .config/doctl .config/op .config/rclone .config/stripe .config/netlify .config/configstore .config/.wrangler
  .config/containers/auth.json .config/github-copilot .config/anthropic .config/google-chrome .config/chromium
  .config/pypoetry/auth.toml .config/pnpm/rc .local/share/uv/credentials .local/share/gem/credentials
  .bunfig.toml .bundle/config .rbenv/vars .nuget/NuGet Library/Keychains Library/Cookies`.split(/\s+/)

const IN_APPLICATION_SUPPORT = ['Google/Chrome', 'Firefox', 'com.vercel.cli']

/** These matter when Echelon runs as root. */
const OF_THE_SYSTEM = ['/etc/shadow', '/etc/shadow-', '/etc/ssh', '/etc/ssl/private']

/** Where the usual tools keep sign-ins and keys. */
export function credentialStores({ HOME = os.homedir() }: Variables): string[] {
  const own = [...IN_HOME, ...IN_APPLICATION_SUPPORT.map((name) => `Library/Application Support/${name}`)]
  return [...OF_THE_SYSTEM, ...own.map((name) => path.join(HOME, name))]
}

const IN_A_TOOLCHAIN = ['.env', '.npmrc', 'credentials', 'credentials.toml', 'auth.json']

/** Those at the top of folders that are shown for their programs, and the databases that Homebrew keeps. */
export function credentialsIn(folders: string[]): string[] {
  const tops = folders.filter((folder) => entryAtSync(folder)?.isDirectory())
  return [
    ...tops
      .flatMap((top) => IN_A_TOOLCHAIN.map((name) => path.join(top, name)))
      .filter((file) => entryAtSync(file)?.isFile()),
    ...tops.filter((top) => entryAtSync(path.join(top, 'Cellar'))).map((top) => path.join(top, 'var')),
  ]
}
