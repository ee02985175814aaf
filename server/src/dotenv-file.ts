// The file of settings: which it is, and what it says.
import { readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { parse } from 'dotenv'
import type { Variables } from './domain/environment.ts'
import { messageOf, Problem } from './domain/problem.ts'

/** A terminal session works in a project whose own .env may name another Supabase, so it is told which. */
export function dotenvFileOf(environment: NodeJS.ProcessEnv, cwd: string): string {
  const named = environment.ECHELON_ENV_FILE?.trim()
  const file = path.resolve(cwd, named || '.env')
  // A session is told even when its company has no such file.
  if (!named || environment.ECHELON_SESSION || isFile(file)) return file
  throw new Problem(`ECHELON_ENV_FILE names ${file}, which is not a file. Correct it, or unset it.`)
}

export function readDotenv(file: string): Variables {
  const text = isFile(file) ? textOf(file) : ''
  if (text.includes('\0')) throw new Problem(`${file} is not UTF-8 text. Save it as UTF-8.`)
  return parse(text)
}

/** A folder named .env is a Python environment. A pipe or /dev/null may stand for a file. */
function isFile(file: string): boolean {
  try {
    return !statSync(file).isDirectory()
  } catch {
    return false
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8')
  } catch (cause) {
    throw new Problem(`The settings cannot be read (${messageOf(cause)}). Let this user read ${file}.`, {
      cause,
    })
  }
}
