// A `command` program has no sandbox, since it needs its own files and its provider. In an eval it loses only the future.
import path from 'node:path'
import type { Variables } from '../../domain/environment.ts'
import { entryAtSync, isWithin, resolved } from '../../system/paths.ts'
import { findProgram, startedAsUsual } from '../../sandbox/programs.ts'

interface Sight {
  hidden: string[]
  /** These show even inside what is hidden. */
  readable: string[]
  writable: string[]
}

/** The words that start the program with `hidden` out of its sight. */
export function withoutSightOf(
  [program, ...args]: string[],
  env: Variables,
  sight: Sight,
  platform: string = process.platform,
): string[] {
  if (program === undefined) return []
  const words = [...startedAsUsual(program, env), ...args]
  const all = [...new Set(sight.hidden.map(resolved))].filter(entryAtSync)
  const hidden = all.filter((file) => !all.some((outer) => outer !== file && isWithin(file, outer)))
  const isOwnFile = (word: string): boolean =>
    path.isAbsolute(word) && entryAtSync(resolved(word))?.isFile() === true
  const own = words.filter(isOwnFile).map(resolved)
  const readable = [...sight.readable, ...own.filter((file) => hidden.some((outer) => isWithin(file, outer)))]
  const exact = { hidden, readable, writable: sight.writable }
  return [...(platform === 'darwin' ? seatbelt(exact) : bubblewrap(exact, env)), ...words]
}

function bubblewrap({ hidden, readable, writable }: Sight, env: Variables): string[] {
  return [
    findProgram('bwrap', env),
    // Another process's folder in /proc would lead round the mounts, and root could undo them.
    ...'--dev-bind / / --unshare-pid --proc /proc --die-with-parent --cap-drop ALL'.split(' '),
    ...hidden.flatMap((file) =>
      entryAtSync(file)?.isDirectory() ? ['--tmpfs', file] : ['--ro-bind', '/dev/null', file],
    ),
    ...readable.flatMap((file) => ['--ro-bind', file, file]),
    ...writable.flatMap((file) => ['--bind', file, file]),
    '--',
  ]
}

/** The last rule that matches decides. A folder on the way to the working one must still be seen to exist. */
function seatbelt({ hidden, readable, writable }: Sight): string[] {
  const rules = (rule: string, files: string[]): string[] =>
    files.map((file) => `(${rule} (subpath ${JSON.stringify(file)}))`)
  const profile = [
    '(version 1)',
    '(allow default)',
    ...rules('deny file-read-data file-write*', hidden),
    ...rules('allow file-read-data', readable),
    ...rules('allow file-read-data file-write*', writable),
  ]
  return ['/usr/bin/sandbox-exec', '-p', profile.join('\n')]
}
