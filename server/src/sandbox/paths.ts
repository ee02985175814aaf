import { existsSync, realpathSync } from 'node:fs'
import path from 'node:path'

export function isWithin(file: string, folder: string): boolean {
  return file === folder || file.startsWith(path.join(folder, path.sep))
}

/** Follows symbolic links in a path whose last parts may not exist. */
export function resolved(file: string): string {
  try {
    // Most that are asked about are absent, and an exception costs ten times this look.
    if (existsSync(file) || file === path.dirname(file)) return realpathSync.native(file)
  } catch {
    // It has gone since.
  }
  return path.join(resolved(path.dirname(file)), path.basename(file))
}
