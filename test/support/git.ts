import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'

const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }

export async function git(cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid']
  return (await execa('git', [...identity, ...args], { cwd, env })).stdout
}

/** A repository with these files in one commit on `main`. */
export async function makeRepository(folder: string, files: Record<string, string>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true })
    writeFileSync(path.join(folder, name), content)
  }
  await git(folder, 'init', '--initial-branch=main')
  await git(folder, 'add', '.')
  await git(folder, 'commit', '-m', 'Start')
  return folder
}
