import { closeSync, fstatSync, openSync, readSync } from 'node:fs'

/** Gives the whole lines that were added to a file since it was last asked. */
export function tailOf(file: string): () => string[] {
  let offset = 0
  return () => {
    const descriptor = openSync(file, 'a+')
    try {
      const added = Buffer.alloc(Math.max(0, fstatSync(descriptor).size - offset))
      readSync(descriptor, added, { position: offset })
      const length = added.lastIndexOf('\n') + 1
      offset += length
      return added.toString('utf8', 0, length).split('\n').slice(0, -1)
    } finally {
      closeSync(descriptor)
    }
  }
}
