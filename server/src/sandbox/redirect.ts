// Where nothing can be mounted, variables lead from the user's checkout to the command's own worktree.
import { existsSync, globSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { Variables } from '../domain/environment.ts'
import { BIN } from '../system/installation.ts'
import { shellWords } from '../domain/text/shell-words.ts'
import { isInstalledEditable } from './editable.ts'
import { makePrivateFolder, removePrivateFolder } from './folder.ts'
import { entryAtSync, filesIn, isWithin, resolved } from '../system/paths.ts'
import { headOf, isInstallation } from './toolchains.ts'

/** Holds the files that do this inside Python and Node. */
export const REDIRECTS = path.join(path.dirname(BIN), 'redirect')

const PYTHONS = ['python', 'python3', 'pytest']

/** A Makefile or a script may set PYTHONPATH anew, and `-I` and `-E` ignore it. */
const KEEP_REDIRECT = `case $1 in -I* | -E*)
  echo "Not run: with $1, Python would import your own checkout, which is installed editable. Leave $1 out, or use the sandbox on Linux." >&2
  exit 125 ;;
esac
export PYTHONPATH=${shellWords([REDIRECTS])}\${PYTHONPATH:+:$PYTHONPATH}
`

const SETS_PYTHONPATH = /(?<=(^|[;&|(\n]|\b(env|export|\w+=\S*) )\s*PYTHONPATH=)/g

/** Where npm, pnpm, Yarn and Bun keep their links: from a folder on PATH, and from the home folder. */
const GLOBAL_PACKAGES = {
  onPath: ['../lib/node_modules', 'global/*/node_modules'],
  inHome: ['.config/yarn/link', '.bun/install/global/node_modules'],
}

/** As pipx writes it. */
const IGNORES_PYTHONPATH = /^#!(\S*python[\d.]*) -[EI]\n/

const PACKAGES = '{,*/,*/*/}node_modules'

export interface Redirect {
  env: Variables
  /** The command as it must be run. */
  reword(command: string): string
  close(): Promise<void>
}

/** For commands that have no sandbox. */
export function openRedirect(cwd: string, env: Variables): Redirect {
  if (!env.ECHELON_CHECKOUT) return { env, reword: (command) => command, close: async () => {} }
  const [checkout, folder] = [resolved(env.ECHELON_CHECKOUT), makePrivateFolder()]
  const paths = new RegExp(`(?<![\\w./-])${RegExp.escape(checkout)}(?![\\w.-])[^\\s'":;&|)]*`, 'g')
  // Unlike the worktree's own path, this one needs no quoting.
  const plain = path.join(folder, 'work')
  symlinkSync(resolved(cwd), plain)
  return {
    env: { ...env, ...redirectVariables(cwd, env, folder) },
    reword: (command) =>
      command
        .replaceAll(
          paths,
          (file) => ownCopyOf(file, checkout, resolved(cwd))?.replace(resolved(cwd), plain) ?? file,
        )
        .replaceAll(SETS_PYTHONPATH, () => '"$ECHELON_PYTHON":'),
    close: () => removePrivateFolder(folder),
  }
}

/** Keeps the files that the variables name in `folder`, and points the worktree's linked packages at itself. */
export function redirectVariables(cwd: string, env: Variables, folder: string): Variables {
  if (!env.ECHELON_CHECKOUT) return {}
  const [checkout, worktree] = [resolved(env.ECHELON_CHECKOUT), resolved(cwd)]
  const own = (file: string): string | null => ownCopyOf(file, checkout, worktree)
  const entries = (name: string): string[] => env[name]?.split(path.delimiter) ?? []
  const moved = (name: string): string[] => entries(name).map((entry) => own(entry) ?? entry)

  relinkPackages(worktree, own)
  const isEditable = isInstalledEditable(checkout, env)
  const programs = entries('PATH').map((entry, index) => {
    const linked = own(entry) ? [] : linksIn(entry).filter(own)
    const pythons =
      isEditable && path.isAbsolute(entry) && !own(entry)
        ? PYTHONS.map((name) => path.join(entry, name)).filter(existsSync)
        : []
    const isolated = own(entry) ? [] : linksIn(entry).filter(isolatedPythonOf)
    if (linked.length + pythons.length + isolated.length === 0) return own(entry) ?? entry
    const stand = path.join(folder, `bin-${index}`)
    mkdirSync(stand)
    // Not links: one to a program that the commit has deleted would be passed over, and the user's found next.
    for (const file of [...linked, ...pythons, ...isolated]) {
      const words = [isolatedPythonOf(file) ?? [], own(file) ?? file].flat()
      const script = `#!/bin/sh\n${pythons.includes(file) ? KEEP_REDIRECT : ''}exec ${shellWords(words)} "$@"\n`
      writeFileSync(path.join(stand, path.basename(file)), script, { mode: 0o755 })
    }
    return `${stand}${path.delimiter}${entry}`
  })
  const modules = moved('NODE_PATH').map((entry, index) => {
    const packages = packagesIn(entry)
    if (!packages.some(own)) return entry
    const stand = path.join(folder, `modules-${index}`)
    for (const file of packages) {
      const link = path.join(stand, path.relative(entry, file))
      mkdirSync(path.dirname(link), { recursive: true })
      symlinkSync(own(file) ?? file, link)
    }
    return stand
  })
  const globalModules = [
    ...entries('PATH').flatMap((entry) => foldersIn(entry, GLOBAL_PACKAGES.onPath)),
    ...foldersIn(env.HOME ?? '', GLOBAL_PACKAGES.inHome),
  ]
  const preload = `--require ${JSON.stringify(path.join(REDIRECTS, 'node.cjs'))} ${env.NODE_OPTIONS ?? ''}`
  const searched = Object.keys(env).filter((name) => /(PATH|LIB)$/.test(name))
  return {
    ...Object.fromEntries(searched.map((name) => [name, moved(name).join(path.delimiter)])),
    PATH: programs.join(path.delimiter),
    ...(env.NODE_PATH && { NODE_PATH: modules.join(path.delimiter) }),
    ...(globalModules.flatMap(packagesIn).some(own) && { NODE_OPTIONS: preload }),
    PYTHONPATH: [REDIRECTS, ...moved('PYTHONPATH')].join(path.delimiter),
    ECHELON_PYTHON: REDIRECTS,
    ECHELON_CHECKOUT: checkout,
    ECHELON_WORKTREE: worktree,
  }
}

/** The worktree's path for one that leads into the checkout's own code, and null for any other. */
function ownCopyOf(name: string, checkout: string, worktree: string): string | null {
  if (!path.isAbsolute(name)) return null
  const file = resolved(name)
  if (!isWithin(file, checkout) || isWithin(file, worktree)) return null
  for (let folder = file; folder !== checkout; folder = path.dirname(folder))
    if (path.basename(folder) === 'node_modules' || isInstallation(folder)) return null
  return path.join(worktree, path.relative(checkout, file))
}

/** A `copy` of node_modules, or `npm link` in the setup command, leaves such links. */
function relinkPackages(worktree: string, own: (file: string) => string | null): void {
  const exclude = (name: string): boolean => /node_modules\/./.test(name)
  for (const name of globSync(PACKAGES, { cwd: worktree, exclude })) {
    const modules = path.join(worktree, name)
    for (const link of [...packagesIn(modules), ...filesIn(path.join(modules, '.bin'))]) {
      const isOwnLink =
        entryAtSync(link)?.isSymbolicLink() && resolved(path.dirname(link)) === path.dirname(link)
      const target = isOwnLink && existsSync(link) && own(link)
      if (!target) continue
      rmSync(link)
      symlinkSync(path.relative(path.dirname(link), target), link)
    }
  }
}

function isolatedPythonOf(program: string): string | undefined {
  return IGNORES_PYTHONPATH.exec(headOf(resolved(program)))?.[1]
}

function foldersIn(folder: string, patterns: string[]): string[] {
  return path.isAbsolute(folder)
    ? globSync(patterns, { cwd: folder }).map((name) => path.join(folder, name))
    : []
}

function packagesIn(modules: string): string[] {
  return filesIn(modules).flatMap((file) => (path.basename(file).startsWith('@') ? filesIn(file) : [file]))
}

function linksIn(folder: string): string[] {
  if (!path.isAbsolute(folder)) return []
  return filesIn(folder).filter((file) => entryAtSync(file)?.isSymbolicLink())
}
