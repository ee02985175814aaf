// The certificates that commands trust: the user's, and one with which the proxy answers for download-only hosts.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { Variables } from '../domain/environment.ts'
import { writeWholeSync } from '../system/write-whole.ts'
import { textOf } from '../system/paths.ts'
import { stampFile } from './tool-stamps.ts'

const OF_THE_SYSTEM = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
]

/** Each replaces a tool's own list. Node's adds to it. */
const BUNDLE_VARIABLES =
  `SSL_CERT_FILE NIX_SSL_CERT_FILE CURL_CA_BUNDLE REQUESTS_CA_BUNDLE PIP_CERT GIT_SSL_CAINFO
  CARGO_HTTP_CAINFO DENO_CERT npm_config_cafile`.split(/\s+/)

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g
const AUTHORITY_DAYS = 7300

export interface Trust {
  authority: { certPem: string; keyPem: string }
  roots: string[]
  /** For commands. */
  variables: Variables
}

interface Bundles {
  roots: string[]
  files: Record<'all.pem' | 'extra.pem' | 'all.jks', Buffer>
}

/** Each command has a sandbox of its own, so they are made again only when a file that they come from has changed. */
let latest: (Bundles & { stamp: string }) | undefined

/** Writes what the variables name into `folder`. `named` are the files of certificates in the user's settings. */
export async function prepareTrust(
  keyFile: string,
  folder: string,
  env: Variables,
  named: string[],
): Promise<Trust> {
  const own = [...new Set([...named, env.NODE_EXTRA_CA_CERTS ?? ''])]
  const system = [...new Set([...OF_THE_SYSTEM, ...BUNDLE_VARIABLES.flatMap((name) => env[name] ?? [])])]
  const authority = await authorityIn(keyFile)
  const stamp = JSON.stringify([authority.certPem, own.map(stampFile), system.map(stampFile)])
  if (latest?.stamp !== stamp) latest = { stamp, ...bundlesOf(authority.certPem, own, system) }
  const { roots, files } = latest
  const write = (name: keyof Bundles['files']): string => {
    writeFileSync(path.join(folder, name), files[name])
    return path.join(folder, name)
  }
  const all = write('all.pem')
  const variables = {
    ...Object.fromEntries(BUNDLE_VARIABLES.map((name) => [name, all])),
    NODE_EXTRA_CA_CERTS: write('extra.pem'),
    JAVA_TOOL_OPTIONS:
      `-Djavax.net.ssl.trustStore=${write('all.jks')} -Djavax.net.ssl.trustStoreType=JKS ${env.JAVA_TOOL_OPTIONS ?? ''}`.trim(),
  }
  return { authority, roots, variables }
}

function bundlesOf(authority: string, ownFiles: string[], systemFiles: string[]): Bundles {
  const [own, system] = [certificatesIn(ownFiles), certificatesIn(systemFiles)]
  const usual = system.length > 0 ? system : process.getBuiltinModule('node:tls').rootCertificates
  const roots = [...new Set([...own, ...usual])]
  const pemOf = (certificates: string[]): Buffer => Buffer.from([authority, ...certificates].join('\n'))
  const files = {
    'all.pem': pemOf(roots),
    'extra.pem': pemOf(own),
    'all.jks': javaStoreOf([authority, ...roots]),
  }
  return { roots, files }
}

function certificatesIn(files: string[]): string[] {
  return files.flatMap((file) => textOf(file).match(CERTIFICATE) ?? [])
}

/** Kept in a file, because making a key takes longer than most commands. */
async function authorityIn(file: string): Promise<Trust['authority']> {
  if (!existsSync(file)) {
    const { generateCa } = await import('@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js')
    const { certPem, keyPem } = generateCa({ cn: 'Echelon sandbox', validityDays: AUTHORITY_DAYS })
    mkdirSync(path.dirname(file), { recursive: true })
    writeWholeSync(file, certPem + keyPem)
  }
  const [certPem = '', keyPem = ''] = readFileSync(file, 'utf8').split(/(?=-----BEGIN)/)
  return { certPem: certPem.trim(), keyPem }
}

/** The JKS format, less its last field: a checksum, which Java reads only when it is given a password. */
function javaStoreOf(certificates: string[]): Buffer {
  const [MAGIC, VERSION, TRUSTED_ENTRY, NO_DATE] = [0xfeedfeed, 2, 2, Buffer.alloc(8)]
  const number = (value: number, bytes = 4): Buffer =>
    Buffer.from(value.toString(16).padStart(2 * bytes, '0'), 'hex')
  const text = (value: string): Buffer[] => [number(value.length, 2), Buffer.from(value)]
  const entries = certificates.flatMap((pem, index) => {
    const der = Buffer.from(pem.replaceAll(/-----.+?-----/g, ''), 'base64')
    return [number(TRUSTED_ENTRY), ...text(String(index)), NO_DATE, ...text('X.509'), number(der.length), der]
  })
  return Buffer.concat([number(MAGIC), number(VERSION), number(certificates.length), ...entries])
}
