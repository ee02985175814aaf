// Installs this checkout's files elsewhere, as a user would.
import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'

const ROOT = path.resolve(import.meta.dirname, '../..')
const NODE_20 = 'node@20.19.5'

/** `node` is the Node that runs npm. */
export interface Installer {
  folder: string
  node: string
  signal: AbortSignal
}

/** `npm run` puts this checkout's programs on PATH, and they would hide one that the package lacks. */
const usersPath = (process.env.PATH ?? '')
  .split(path.delimiter)
  .filter((each) => !each.includes('node_modules'))

async function npm({ node, signal }: Installer, cwd: string, args: string[]): Promise<string> {
  const env = { PATH: [path.dirname(node), ...usersPath].join(path.delimiter) }
  const quiet = ['--no-audit', '--no-fund', '--prefer-offline']
  return (await execa('npm', [...args, ...quiet], { cwd, env, cancelSignal: signal })).stdout
}

/** Returns the `node_modules` that `spec` was installed in. */
async function addTo(installer: Installer, name: string, spec: string): Promise<string> {
  const project = path.join(installer.folder, name)
  mkdirSync(project)
  writeFileSync(path.join(project, 'package.json'), '{"private": true}')
  await npm(installer, project, ['install', spec])
  return path.join(project, 'node_modules')
}

/** The machine's own, if it has one. */
export async function findNode20(installer: Installer): Promise<string> {
  for (const node of usersPath.map((each) => path.join(each, 'node')).filter(existsSync)) {
    if ((await execa(node, ['--version'])).stdout.startsWith('v20.')) return node
  }
  return path.join(await addTo(installer, 'node-20', NODE_20), 'node/bin/node')
}

/** A repository of the files as they are now, committed or not. */
export async function snapshot(repository: string): Promise<string> {
  const { stdout } = await execa('git', ['ls-files', '-coz', '--exclude-standard'], { cwd: ROOT })
  for (const file of stdout.split('\0').filter((name) => name && existsSync(path.join(ROOT, name)))) {
    cpSync(path.join(ROOT, file), path.join(repository, file))
  }
  const git = execa({ cwd: repository, env: { GIT_CONFIG_GLOBAL: '/dev/null' } })
  await git`git init -q`
  await git`git add -A`
  await git`git -c user.name=Echelon -c user.email=echelon@localhost commit -qm Snapshot`
  return repository
}

/** Returns the tarball. Nothing else is left of the clone that it was built in. */
export async function pack(installer: Installer, repository: string): Promise<string> {
  const { folder } = installer
  const clone = path.join(folder, 'clone')
  await execa('git', ['clone', '-q', repository, clone])
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(clone, 'node_modules'))
  const name = await npm(installer, clone, ['pack', '--silent', '--pack-destination', folder])
  rmSync(clone, { recursive: true })
  return path.join(folder, name.trim())
}

/** So that the dependencies are nested. Returns the command. */
export async function installGlobally(installer: Installer, name: string, args: string[]): Promise<string> {
  const prefix = path.join(installer.folder, name)
  await npm(installer, installer.folder, ['install', '--global', '--prefix', prefix, ...args])
  return path.join(prefix, 'bin/echelon')
}

/** Into a project, so the dependencies are hoisted. Returns the command. */
export async function installFromGit(installer: Installer, repository: string): Promise<string> {
  return path.join(await addTo(installer, 'local', `git+file://${repository}`), '.bin/echelon')
}
