// Installed copies of the project itself. A dependency or a toolchain may hold one that is later than a trial's start.
import { globSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { Variables } from '../../domain/environment.ts'
import { type CommitFiles, textsOf } from '../../guidance/commit-files.ts'
import { readManifest } from '../../proof/mixed.ts'
import { entryAtSync, isWithin, namesInSync, resolved, textOf } from '../../system/paths.ts'
import { findToolchains } from '../../sandbox/toolchains.ts'

export interface OwnPackage {
  registry: 'npm' | 'pypi'
  name: string
  version: string | null
}

const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg))$/
const NOT_SHIPPED = /(^|\/)(node_modules|vendor|tests?|__\w+__|fixtures?|examples?|benchmarks?|docs?)\//
const PYTHON_NAME =
  /(?:^\[(?:project|tool\.poetry|metadata)\][^]*?^|\bsetup\([^]*?\b)name\s*=\s*['"]?([\w.-]+)/m
const SITE = '{lib,lib64,local/lib,versions/*/lib,envs/*/lib,.}/python*/{site,dist}-packages'

export async function ownPackages(files: CommitFiles): Promise<OwnPackage[]> {
  const manifests = (await files.tree()).names.filter(
    (file) => MANIFEST.test(file) && !NOT_SHIPPED.test(file),
  )
  return (await textsOf(files, manifests)).flatMap(([file, text]): OwnPackage[] => {
    if (!file.endsWith('.json')) {
      const name = PYTHON_NAME.exec(text)?.[1]
      return name ? [{ registry: 'pypi', name, version: null }] : []
    }
    const { name, version } = readManifest(text) ?? {}
    if (typeof name !== 'string' || !/^(@\w[\w.-]*\/)?\w[\w.-]*$/.test(name)) return []
    return [{ registry: 'npm', name, version: typeof version === 'string' ? version : null }]
  })
}

/** What setup installed in a checkout. An npm package that is older than the checkout's own is the past, and stays. */
export function copiesInCheckout(checkout: string, installed: string[], packages: OwnPackage[]): string[] {
  const folders = installed.map((entry) => path.resolve(checkout, entry))
  const ofNpm = packages.filter(({ registry }) => registry === 'npm')
  const copies = folders.flatMap((folder) => [
    ...modulesIn(folder).filter((copy) => {
      const { name, version } = readManifest(textOf(path.join(copy, 'package.json'))) ?? {}
      return ofNpm.some((own) => own.name === name && !isOlder(version, own.version))
    }),
    ...pythonCopies(folder, packages),
  ])
  // A link leads to the checkout's own files.
  return copies.filter((copy) => folders.some((folder) => isWithin(resolved(copy), folder)))
}

/** What the user has installed for all of their projects. */
export function copiesInToolchains(env: Variables, packages: OwnPackage[]): string[] {
  const home = resolved(env.HOME ?? os.homedir())
  const onPath = (env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder))
  const prefixes = ['/usr', ...onPath.map((folder) => path.dirname(folder))]
  const names = packages.flatMap(({ registry, name }) => (registry === 'npm' ? name : []))
  const modules = names.map(
    (name) => `{lib/node_modules,versions/node/*/lib/node_modules,share/nodejs}/${name}`,
  )
  const copies = [...new Set([...prefixes, ...findToolchains(env, home, []).installed])].flatMap((cwd) => [
    ...globSync(modules, { cwd }).map((copy) => path.join(cwd, copy)),
    ...(path.basename(cwd) === 'node_modules' ? names.map((name) => path.join(cwd, name)) : []),
    ...pythonCopies(cwd, packages),
  ])
  return [...new Set(copies.filter(entryAtSync))]
}

/** Every package under a folder, at any depth and by any alias. No link is followed. */
function modulesIn(folder: string): string[] {
  if (!entryAtSync(folder)?.isDirectory()) return []
  const inside = namesInSync(folder).map((name) => path.join(folder, name))
  if (/\/(node_modules|\.pnpm|\.bun|\.store|@[^/]+)$/.test(folder)) return inside.flatMap(modulesIn)
  return [folder, ...modulesIn(path.join(folder, 'node_modules'))]
}

function pythonCopies(prefix: string, packages: OwnPackage[]): string[] {
  const canonical = (name: string): string => name.toLowerCase().replaceAll(/[-_.]+/g, '_')
  const names = packages.flatMap(({ registry, name }) => (registry === 'pypi' ? canonical(name) : []))
  if (names.length === 0) return []
  return globSync(`${SITE}/*.{dist,egg}-info`, { cwd: prefix }).flatMap((found) => {
    const info = path.join(prefix, found)
    const read = (name: string): string => textOf(path.join(info, name))
    const isOwn = names.includes(canonical(path.parse(info).name.split('-')[0] ?? ''))
    if (!isOwn || /"editable":\s*true/.test(read('direct_url.json'))) return []
    const listed = read('RECORD').match(/^(__pycache__\/)?\w[^/,\n]*/gm) ?? []
    const modules = (read('top_level.txt').match(/^\w+/gm) ?? []).flatMap((name) => [name, `${name}.py`])
    return [...new Set([...listed, ...modules])]
      .map((name) => path.join(info, '..', name))
      .filter(entryAtSync)
  })
}

function isOlder(version: unknown, than: string | null): boolean {
  const isPlain = (text: unknown): text is string => typeof text === 'string' && /^\d+\.\d+\.\d+$/.test(text)
  return isPlain(version) && isPlain(than) && version.localeCompare(than, 'en', { numeric: true }) < 0
}
