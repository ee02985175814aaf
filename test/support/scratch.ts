import { rm } from 'node:fs/promises'
import { onTestFinished } from 'vitest'
import { makeFolder } from '../../scripts/rig/folder.ts'

/** A folder that is deleted after the test. */
export function scratchFolder() {
  const folder = makeFolder('test')
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }))
  return folder
}
