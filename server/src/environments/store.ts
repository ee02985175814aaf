// The environments on disk: a folder for each, which holds its record and its files.
import { randomUUID } from 'node:crypto'
import { existsSync, globSync, readFileSync, statSync } from 'node:fs'
import { rename, utimes, writeFile } from 'node:fs/promises'
import os from 'node:os'
import path from 'node:path'
import { buildOnce, removeTree, unlessMissing } from '../system/files.ts'
import { freeDisk } from '../system/resources.ts'
import { parseJsonAs, unlessFailing } from '../system/unless-failing.ts'
import { Environment, type EnvironmentSpec } from './contract.ts'

const RECORD = 'environment.json'
/** How the name of each spare copy in an environment's folder begins. */
export const SPARE = 'spare-'
const DAY_MS = 86_400_000

/** With this file, a failing check causes no new install. It is written once checks pass, or after a second install. */
const TRUSTED = 'trusted'
const MOST_OF_A_PROJECT = 6
const LEFT_FREE_BYTES = 2e9

export interface Kept extends Environment {
  folder: string
  usedAt: number
}

export const filesOf = (folder: string): string => path.join(folder, 'files')

/** Null for one that is too old. Its files were not flushed, so none is trusted after the machine has restarted. */
function read(folder: string): Kept | null {
  const file = path.join(folder, RECORD)
  const record = parseJsonAs(Environment, unlessFailing(() => readFileSync(file, 'utf8')) ?? '')
  const usedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs
  const bootedAt = Date.now() - os.uptime() * 1000
  if (!record || !usedAt || record.expiresAt < Date.now() || record.madeAt < bootedAt) return null
  return { ...record, folder, usedAt }
}

function readAll(root: string, pattern: string): Kept[] {
  return globSync(pattern, { cwd: root })
    .flatMap((name) => read(path.join(root, name)) ?? [])
    .toSorted((a, b) => b.usedAt - a.usedAt)
}

/** The last used come first. */
export const listEnvironments = ({ folder }: EnvironmentSpec, key: string): Kept[] =>
  readAll(folder, `${key}-*`)

/** Fails if it has been removed meanwhile. */
export async function markUsed({ folder }: Kept): Promise<void> {
  await utimes(path.join(folder, RECORD), new Date(), new Date())
}

export const isTrusted = ({ folder }: Kept): boolean => existsSync(path.join(folder, TRUSTED))

export async function trust({ folder }: Kept): Promise<void> {
  await unlessMissing(writeFile(path.join(folder, TRUSTED), ''))
}

/** It is renamed first, so whoever is copying it fails, and is not left with half of it. */
export async function discard(folder: string): Promise<void> {
  const hidden = path.join(path.dirname(folder), `.gone-${randomUUID()}`)
  await unlessMissing(rename(folder, hidden))
  await removeTree(hidden)
}

export async function hasRoom({ folder, limitBytes }: EnvironmentSpec, bytes: number): Promise<boolean> {
  return bytes <= limitBytes && (await freeDisk(folder)) > bytes + LEFT_FREE_BYTES
}

export async function keepEnvironment(
  { folder, limitBytes }: EnvironmentSpec,
  key: string,
  environment: Environment,
  fill: (files: string) => Promise<void>,
): Promise<void> {
  await buildOnce(path.join(folder, `${key}-${randomUUID()}`), async (draft) => {
    await fill(filesOf(draft))
    await writeFile(path.join(draft, RECORD), JSON.stringify(environment))
  })
  await trimEnvironments(path.dirname(folder), limitBytes)
}

const isSibling = (one: string, other: string): boolean => path.dirname(one) === path.dirname(other)

/** Removes those that are too old, and then those that were used longest ago, until the rest are within the limits. */
export async function trimEnvironments(root: string, limitBytes: number): Promise<void> {
  const all = globSync('*/*-*', { cwd: root }).map((name) => path.join(root, name))
  const staying: { folder: string; size: number }[] = []
  let bytes = 0
  const sizes = readAll(root, '*/*-*').map(({ folder, outputs }) => ({ folder, size: outputs?.bytes ?? 0 }))
  for (const { folder, size } of sizes) {
    const siblings = staying.filter((other) => isSibling(other.folder, folder))
    if (siblings.length === MOST_OF_A_PROJECT || bytes + size > limitBytes) continue
    bytes += size
    staying.push({ folder, size })
  }
  const gone = all.filter((each) => !staying.some(({ folder }) => folder === each))
  // Spares get the room that is left, and only those of the environment that a project used last.
  for (const { folder, size } of staying) {
    const isLatest = staying.find((other) => isSibling(other.folder, folder))?.folder === folder
    for (const name of globSync(`${SPARE}*`, { cwd: folder })) {
      if (isLatest && bytes + size <= limitBytes) bytes += size
      else gone.push(path.join(folder, name))
    }
  }
  for (const folder of gone) await discard(folder)
  // Locks, and what a killed runner left half made.
  const isAbandoned = (file: string): boolean =>
    existsSync(file) && Date.now() - statSync(file).ctimeMs > DAY_MS
  for (const name of globSync(['*/.*', '*/*/.*'], { cwd: root }))
    if (isAbandoned(path.join(root, name))) await removeTree(path.join(root, name))
}
