// The embedded stack's secrets, in one file that only its owner can read.
import { hash, randomBytes, timingSafeEqual } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { z } from 'zod'
import { Problem } from '../domain/problem.ts'
import type { Home } from '../config/home.ts'
import { writeWholeSync } from '../system/write-whole.ts'

const Keys = z.object({
  secretKey: z.string(),
  publishableKey: z.string(),
  jwtSecret: z.string(),
  /** Its port is the one Postgres was last started on. */
  dbUrl: z.url(),
  chairman: z.object({ email: z.string(), password: z.string() }),
})
export type Keys = z.infer<typeof Keys>

export function createKeys(dbPort: number): Keys {
  const secret = (): string => randomBytes(24).toString('hex')
  return {
    secretKey: `sb_secret_${secret()}`,
    publishableKey: `sb_publishable_${secret()}`,
    jwtSecret: secret(),
    dbUrl: `postgres://postgres:${secret()}@127.0.0.1:${dbPort}/postgres`,
    chairman: { email: 'chairman@echelon.localhost', password: secret() },
  }
}

/** Null if the embedded stack never started in this home. */
export function readKeys(home: Home): Keys | null {
  if (!existsSync(home.keys)) return null
  try {
    return Keys.parse(JSON.parse(readFileSync(home.keys, 'utf8').trim()))
  } catch (cause) {
    throw new Problem(
      `${home.keys} is damaged or belongs to another user. Run Echelon as the user who first started it, or restore the file from a backup.`,
      { cause },
    )
  }
}

export function writeKeys(home: Home, keys: Keys): void {
  writeWholeSync(home.keys, `${JSON.stringify(keys, null, 2)}\n`)
}

/** Takes the same time wherever they differ. */
export const isSameKey = (a: string, b: string): boolean =>
  timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'))

export const secretsIn = ({ secretKey, jwtSecret, chairman, dbUrl }: Keys): string[] => [
  secretKey,
  jwtSecret,
  chairman.password,
  new URL(dbUrl).password,
]

/** The token of an `Authorization: Bearer` header. */
export const bearerOf = (headers: Headers): string | undefined =>
  /^Bearer\s+(.+)$/i.exec(headers.get('authorization') ?? '')?.[1]
