// Which files a command sees, on any system. All that is not named here is out of sight.
import { existsSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { Confinement } from '../domain/confinement.ts'
import type { Variables } from '../domain/environment.ts'
import { credentialsIn, credentialStores } from './credentials.ts'
import { installedInCheckout } from './editable.ts'
import { isWithin, linksToward, resolved } from '../system/paths.ts'
import { projectsAmongSystem, systemFolders } from './system.ts'
import { type SettingsCopy, toolSettings } from './tool-settings.ts'
import { findToolchains } from './toolchains.ts'

export type Access = 'read' | 'write' | 'hidden'

/** Showing one of these would show other processes, devices, services' sockets or other sandboxes. */
const NEVER_SHOWN = /^(\/private)?\/((var\/)?tmp)?$|^\/(proc|dev|run)(\/|$)/

export interface View {
  home: string
  /** By real path. The longest one that holds a file decides. */
  access: Map<string, Access>
  /** Symbolic links that lead to what is shown. */
  links: string[]
  settings: SettingsCopy[]
}

export function viewOf(cwd: string, env: Variables, confinement: Confinement, platform?: string): View {
  const { writable, readable, checkouts = [], approved = [] } = confinement
  const home = resolved(env.HOME ?? os.homedir())
  const checkout = env.ECHELON_CHECKOUT && resolved(env.ECHELON_CHECKOUT)
  const system = systemFolders(platform)
  const named = [
    ...approved.map((file) => file.replace(/^~(?=\/|$)/, () => home)),
    ...(checkout ? installedInCheckout(checkout) : []),
  ].filter((file) => existsSync(file))
  const { installed, programs, links } = findToolchains(env, home, named)
  const isOwnCode = (file: string): boolean =>
    !!checkout && isWithin(file, checkout) && !isWithin(home, checkout)
  const tools = [...installed, ...[...programs].filter((file) => !isOwnCode(file))]
  const hidden = [...confinement.hidden, ...credentialStores(env), ...credentialsIn(tools)].map(resolved)
  const isOpen = (file: string): boolean => !hidden.some((secret) => isWithin(file, secret))

  const access = new Map<string, Access>()
  const set = (files: string[], kind: Access): void => files.forEach((file) => access.set(file, kind))
  const show = (files: string[]): void =>
    set(
      files.filter((file) => isOpen(file) && !NEVER_SHOWN.test(file)),
      'read',
    )
  set(system.map(resolved).filter(isOpen), 'read')
  set(projectsAmongSystem(), 'hidden')
  show(tools)
  set([home, ...checkouts.map(resolved)], 'hidden')
  show(named.map(resolved))
  set([...hidden, ...(checkout ? [checkout] : [])], 'hidden')
  set(readable.map(resolved), 'read')
  set([cwd, ...writable].map(resolved), 'write')

  const spelled = [
    ...system,
    ...named,
    ...readable,
    ...writable,
    cwd,
    env.HOME ?? '',
    env.ECHELON_CHECKOUT ?? '',
  ]
  const prefixes = (env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => resolved(path.dirname(folder)))
  const shownPrefixes = [...new Set(['/', '/usr', '/usr/local', ...installed, ...prefixes])]
  return {
    home,
    access,
    links: [...new Set([...links, ...spelled.flatMap(linksToward)])].filter(
      (link) => isOpen(link) && !(isOwnCode(link) && isOwnCode(resolved(link))),
    ),
    settings: toolSettings(home, shownPrefixes).filter(({ original }) => isOpen(resolved(original))),
  }
}

/** Outer paths first, without those that repeat what the folder above them says. */
export function rulesOf(access: View['access']): [string, Access][] {
  const above = (file: string): Access =>
    file === '/' ? 'hidden' : (access.get(path.dirname(file)) ?? above(path.dirname(file)))
  return [...access]
    .filter(([file, kind]) => kind !== above(file))
    .toSorted(([a], [b]) => a.length - b.length)
}
