// A data folder's name among the company's hosts. It is kept in a file, because a machine's own name can change.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import os from 'node:os'
import { z } from 'zod'
import { writeWholeSync } from '../system/write-whole.ts'
import type { Config } from './config.ts'
import { HostName } from '../domain/company/host.ts'
import { Problem } from '../domain/problem.ts'
import { makeDataFolder } from './home.ts'

const Identity = z.object({ name: HostName, folderId: z.string() })
export type Identity = z.infer<typeof Identity>

export function identityOf({ home, host }: Pick<Config, 'home' | 'host'>): Identity {
  if (!existsSync(home.host)) {
    const folderId = randomUUID()
    const machine = /[a-z0-9][a-z0-9-]{0,40}/.exec(os.hostname().toLowerCase())?.[0] ?? 'host'
    const name = host.name ?? `${machine}-${folderId.slice(0, 4)}`
    makeDataFolder(home.root)
    writeWholeSync(home.host, JSON.stringify({ name, folderId }))
  }
  const identity = Identity.parse(JSON.parse(readFileSync(home.host, 'utf8')))
  if (host.name && host.name !== identity.name) {
    throw new Problem(
      `${home.root} is the host "${identity.name}", and its projects know it by that name. Unset ECHELON_HOST, or set it to that.`,
    )
  }
  return identity
}
