import { chmodSync, mkdtempSync, realpathSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'

/** A new temporary folder. Under root, the Postgres user can pass through it. */
export function makeFolder(purpose: string): string {
  const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), `echelon-${purpose}-`)))
  chmodSync(folder, 0o755)
  return folder
}
