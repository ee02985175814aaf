// The operating system's own folders, which every command sees.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { entryAtSync, filesIn } from '../system/paths.ts'

const OF_LINUX = `/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /sys /nix /gnu /snap /var/cache/fontconfig
  /var/lib/alternatives /var/lib/ca-certificates /var/lib/dpkg /var/lib/gems /var/lib/ghc /var/lib/rpm
  /var/lib/snapd/snap /var/lib/texmf`

const OF_MACOS = `/System /Library /Applications /usr /bin /sbin /opt /nix /dev /private/etc /private/var/db
  /private/var/select`

/** People also keep their own projects in these. */
const SHARED_WITH_PROJECTS = ['/opt', '/usr/src', '/usr/local', '/usr/local/src', '/usr/local/var/www']

export function systemFolders(platform: string = process.platform): string[] {
  return (platform === 'darwin' ? OF_MACOS : OF_LINUX).split(/\s+/)
}

export function isProject(folder: string): boolean {
  return existsSync(path.join(folder, '.git')) || entryAtSync(path.join(folder, '.env'))?.isFile() === true
}

/** Homebrew is a git checkout too. */
export function projectsAmongSystem(): string[] {
  const folders = [...SHARED_WITH_PROJECTS, ...filesIn('/opt')].flatMap(filesIn)
  return folders.filter(
    (folder) => !/\/homebrew(\/|$)/i.test(folder) && entryAtSync(folder)?.isDirectory() && isProject(folder),
  )
}
