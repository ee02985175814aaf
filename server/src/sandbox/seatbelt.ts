// macOS. The profile is sandbox-runtime's. Commands share the machine's loopback, so ports are closed one by one.
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js'
import { parse } from 'shell-quote'
import type { Layout, Walls } from './contract.ts'
import type { Gates } from './gates.ts'
import { resolved } from './paths.ts'
import { findProgram } from './programs.ts'

const SANDBOX_EXEC = '/usr/bin/sandbox-exec'

/** Xcode and SwiftPM have no variable that moves these. */
const XCODE_CACHES = [
  'Library/Developer/Xcode/DerivedData',
  'Library/Caches/com.apple.dt.Xcode',
  'Library/Caches/org.swift.swiftpm',
]
const DEVICES = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/fd', '/dev/tty', '/dev/dtracehelper']

export async function buildWalls(layout: Layout, gates: Gates): Promise<Walls> {
  const { env, reach, temp } = layout
  const bash = findProgram('bash', env)
  const proxyPort = await gates.openProxy({ host: '127.0.0.1', port: 0 })
  const writable = [...layout.writable, temp, ...xcodeCaches(env.HOME)]
  function argv(): string[] {
    const open = new Set([proxyPort, ...reach.ports])
    const taken = listeningPorts(ask('/usr/sbin/netstat', '-an', '-p', 'tcp')).filter(
      (port) => !open.has(port),
    )
    return [
      SANDBOX_EXEC,
      '-p',
      profileOf({ ...layout, writable }, [...reach.closedPorts, ...taken]),
      bash,
      '-c',
    ]
  }
  return { proxyPort, temp, argv }
}

export function profileOf({ writable, readable, hidden, temp }: Layout, closedPorts: number[]): string {
  const wrapped = wrapCommandWithSandboxMacOS({
    command: 'true',
    binShell: '/bin/sh',
    needsNetworkRestriction: true,
    allowLocalBinding: true,
    allowUnixSockets: [temp],
    allowMachLookup: ['com.apple.FSEvents', 'com.apple.trustd.agent'],
    readConfig: { denyOnly: hidden, allowWithinDeny: [...readable, ...writable] },
    writeConfig: {
      allowOnly: [...writable, ...DEVICES],
      denyWithinAllow: readable.filter((file) => writable.some((folder) => file.startsWith(`${folder}/`))),
    },
  })
  const words = parse(wrapped)
  const profile = words[words.indexOf(SANDBOX_EXEC) + 2]
  if (typeof profile !== 'string' || !profile.startsWith('(version 1)')) {
    throw new Error('sandbox-runtime gave no Seatbelt profile')
  }
  // The last rule that matches decides.
  const closed = [...new Set(closedPorts)].map((port) => `(deny network-outbound (remote ip "*:${port}"))`)
  return [profile, ...closed].join('\n')
}

export function listeningPorts(netstat: string): number[] {
  return [...netstat.matchAll(/\.(\d+)\s+\S+\s+LISTEN\b/g)].map(([, port]) => Number(port))
}

function xcodeCaches(home: string | undefined): string[] {
  const [caches, temp] = ['CACHE', 'TEMP'].map((name) => ask('/usr/bin/getconf', `DARWIN_USER_${name}_DIR`))
  return [
    ...(home ? XCODE_CACHES.map((name) => path.join(home, name)) : []),
    ...['clang', 'com.apple.DeveloperTools'].map((name) => `${caches}/${name}`),
    ...['TemporaryItems', 'xcrun_db'].map((name) => `${temp}/${name}`),
  ].map(resolved)
}

function ask(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: 'utf8' }).trim()
}
