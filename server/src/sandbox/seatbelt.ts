// macOS. The profile is sandbox-runtime's. Commands share the machine's loopback, so ports are closed one by one.
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js'
import { commandsIn } from '../guards/shell-commands.ts'
import type { Layout, Isolation } from './contract.ts'
import { listeningPorts } from './macos/listening.ts'
import { inOwnGroup } from './macos/own-group.ts'
import { STAND_INS, withStandIns } from './macos/stand-ins.ts'
import { resolved } from '../system/paths.ts'
import { findProgram } from './programs.ts'
import { REDIRECTS, redirectVariables } from './redirect.ts'
import { type Access, rulesOf, type View } from './view.ts'

const SANDBOX_EXEC = '/usr/bin/sandbox-exec'

/** Xcode and SwiftPM have no variable that moves these. */
const XCODE_CACHES = [
  'Library/Developer/Xcode/DerivedData',
  'Library/Caches/com.apple.dt.Xcode',
  'Library/Caches/org.swift.swiftpm',
]
const DEVICES = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/tty', '/dev/dtracehelper']

export async function isolate(layout: Layout): Promise<Isolation> {
  const { env, cwd, fixed, folder, reach, temp, view, copies, connections } = layout
  const bash = findProgram('bash', env)
  const proxyPort = await connections.openProxy({ host: '127.0.0.1', port: 0 })
  const access = new Map(view.access).set(REDIRECTS, 'read').set(STAND_INS, 'read')
  const userFolders = { caches: userFolder('CACHE'), temp: userFolder('TEMP') }
  for (const file of [temp, ...xcodeCaches(env.HOME, userFolders)]) access.set(file, 'write')
  for (const { original } of copies) access.set(original, 'hidden')
  const redirected = redirectVariables(cwd, env, folder)
  const variables = {
    ...Object.fromEntries(
      copies.flatMap(({ file, variable }) => (variable ? [[variable, file] as const] : [])),
    ),
    ...redirected,
    PATH: withStandIns(redirected.PATH ?? env.PATH ?? '', 'darwin'),
  }
  function argv(): string[] {
    const open = new Set([proxyPort, ...reach.ports])
    const taken = listeningPorts(proxyPort, ask).filter((port) => !open.has(port))
    const profile = [
      profileOf(access, temp, [...reach.closedPorts, ...taken]),
      ...toolRules(cwd, userFolders.temp),
      ...fixed.map((file) => `(deny file-write-unlink (literal ${JSON.stringify(file)}))`),
    ].join('\n')
    return inOwnGroup(bash, [SANDBOX_EXEC, '-p', profile, bash, '-c'])
  }
  // Seatbelt does not take 127.0.0.1 for loopback when Java writes it as an IPv6 address.
  return { proxyPort, temp, variables, javaOptions: ['-Djava.net.preferIPv4Stack=true'], argv }
}

export function profileOf(access: View['access'], temp: string, closedPorts: number[]): string {
  const rules = rulesOf(access)
  const those = (wanted: Access): string[] =>
    [...access].flatMap(([file, kind]) => (kind === wanted ? [file] : []))
  const [writable, readable, hidden] = [those('write'), those('read'), those('hidden')]
  const wrapped = wrapCommandWithSandboxMacOS({
    command: 'true',
    binShell: '/bin/sh',
    needsNetworkRestriction: true,
    allowLocalBinding: true,
    allowUnixSockets: [temp],
    allowMachLookup: ['com.apple.FSEvents', 'com.apple.trustd.agent'],
    readConfig: { denyOnly: hidden, allowWithinDeny: writable },
    writeConfig: {
      allowOnly: [...writable, ...DEVICES],
      denyWithinAllow: readable.filter((file) => writable.some((folder) => file.startsWith(`${folder}/`))),
    },
  })
  const words = commandsIn(wrapped).flatMap((command) => command.words)
  const profile = words[words.indexOf(SANDBOX_EXEC) + 2]
  if (!profile?.startsWith('(version 1)')) {
    throw new Error('sandbox-runtime gave no Seatbelt profile')
  }
  // The last rule that matches decides.
  const reads = [
    '(deny file-read* (subpath "/"))',
    ...rules.map(
      ([file, kind]) =>
        `(${kind === 'hidden' ? 'deny' : 'allow'} file-read* (subpath ${JSON.stringify(file)}))`,
    ),
    // No program starts without the first. The second lets a path be followed, and lists no folder.
    '(allow file-read* (literal "/"))',
    '(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))',
  ]
  const closed = [...new Set(closedPorts)].map((port) => `(deny network-outbound (remote ip "*:${port}"))`)
  return [profile, ...reads, ...closed].join('\n')
}

/** What common tools need beyond files. `userTemp` is the temporary folder that macOS gives the user. */
export function toolRules(cwd: string, userTemp: string): string[] {
  const above = cwd
    .split('/')
    .slice(2)
    .map((_, depth) => cwd.split('/', depth + 2).join('/'))
  const xcrunFiles = `^${userTemp.replaceAll(/[^\w/-]/g, '.')}/xcrun_db[^/]*$`
  const browsers = String.raw`^(org\.chromium|com\.google\.chrome\.for\.testing)\..*MachPortRendezvousServer\.[0-9]+$`
  return [
    // Bun lists each folder above its own. That shows names, and no file.
    ...above.map((folder) => `(allow file-read-data (literal ${JSON.stringify(folder)}))`),
    `(allow file-read* file-write* (regex #"${xcrunFiles}"))`,
    // A test's Chromium finds its own processes by such a name. The user's Google Chrome has another.
    `(allow mach-register mach-lookup (global-name-regex #"${browsers}"))`,
  ]
}

function userFolder(name: 'CACHE' | 'TEMP'): string {
  return resolved(ask('/usr/bin/getconf', `DARWIN_USER_${name}_DIR`))
}

function xcodeCaches(home: string | undefined, { caches, temp }: { caches: string; temp: string }): string[] {
  return [
    ...(home ? XCODE_CACHES.map((name) => path.join(home, name)) : []),
    ...['clang', 'com.apple.DeveloperTools'].map((name) => `${caches}/${name}`),
    `${temp}/TemporaryItems`,
  ].map(resolved)
}

function ask(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: 'utf8' }).trim()
}
