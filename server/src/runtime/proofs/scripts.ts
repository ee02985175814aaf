import type { Tree } from '../../proof/named.ts'
import type { Repository } from '../../workspace/contract.ts'
import { holdsScripts, inFolder } from './read-change.ts'

const RUNS_SCRIPTS = /\b(npm|pnpm|yarn|bun|make)\b|\.sh\b/

/** The package scripts, makefiles and shell scripts of a commit, if these commands may start one. */
export async function scriptsAt(repository: Repository, commit: string, commands: string[]): Promise<Tree> {
  if (!commands.some((command) => RUNS_SCRIPTS.test(command))) return { paths: [], texts: new Map() }
  const read = await repository.readFiles(commit, (await repository.listFiles(commit)).filter(holdsScripts))
  const texts = new Map([...read].map(([file, text]) => [inFolder(repository.folder, file), text ?? '']))
  return { paths: [...texts.keys()], texts }
}
