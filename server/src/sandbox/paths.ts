import { realpathSync } from 'node:fs'
import path from 'node:path'

export function isWithin(file: string, folder: string): boolean {
  return file === folder || file.startsWith(path.join(folder, path.sep))
}

/** Follows symbolic links in a path whose last parts may not exist. */
export function resolved(file: string): string {
  try {
    return realpathSync.native(file)
  } catch {
    return path.join(resolved(path.dirname(file)), path.basename(file))
  }
}
