// The names that the server takes out of the office once they are not in the registry.
// A session that joined by itself never was registered, so it is among them only after it has been removed.
import path from 'node:path'
import { z } from 'zod'
import type { Home } from '../config/home.ts'
import { readJson, writeJson } from '../system/json-file.ts'
import { inTurn } from './folder.ts'

const fileOf = (home: Home): string => path.join(home.terminals, 'enrolled.json')

export async function readEnrolled(home: Home): Promise<string[]> {
  return (await readJson(fileOf(home), z.array(z.string()))) ?? []
}

export function changeEnrolled(home: Home, change: (names: string[]) => string[]): Promise<void> {
  return inTurn(home, async () => writeJson(fileOf(home), [...new Set(change(await readEnrolled(home)))]))
}
