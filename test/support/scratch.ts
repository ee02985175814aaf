import { chmodSync, mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import os from 'node:os'
import path from 'node:path'
import { onTestFinished } from 'vitest'

/** A folder that is deleted after the test. Under root, the Postgres user can pass through it. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'echelon-test-')))
  chmodSync(folder, 0o755)
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }))
  return folder
}
