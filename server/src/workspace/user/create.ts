import path from 'node:path'
import type { Home } from '../../config/home.ts'
import type { Variables } from '../../domain/environment.ts'
import type { Project } from '../../domain/projects/project.ts'
import { buildOnce, namesIn, removeTree } from '../../system/files.ts'
import { git, privateVariables } from '../git/git.ts'
import { mirrorFolder } from '../mirror/mirror.ts'

const BRANCH = 'main'

export async function createRepository(
  projects: string,
  env: Variables,
  { id, name }: { id: number; name: string },
): Promise<{ path: string; branch: string }> {
  const folder = path.join(projects, `${folderName(name)}-${id}`)
  await buildOnce(folder, async (draft) => {
    const context = { cwd: draft, env: privateVariables(env) }
    await git(context, ['init', '--quiet', '--template=', `--initial-branch=${BRANCH}`])
    await git(context, ['commit', '--quiet', '--allow-empty', '--message', 'Start the project'])
  })
  return { path: folder, branch: BRANCH }
}

export async function isUntouched(home: Home, env: Variables, project: Project): Promise<boolean> {
  if (path.dirname(project.path) !== home.projects || (await namesIn(project.path)).join() !== '.git')
    return false
  const context = { cwd: project.path, env: privateVariables(env) }
  const [commits, files] = await Promise.all([
    git(context, ['rev-list', '--all', '--reflog', '--count']),
    git(context, ['log', '--all', '--format=', '--name-only', '--max-count=1']),
  ])
  return commits === '1' && files === ''
}

export function removeRepository(home: Home, project: Project): Promise<void> {
  const own = [home.worktrees, home.environments].map((folder) => path.join(folder, String(project.id)))
  return removeTree(project.path, mirrorFolder(home, project), ...own)
}

/** Letters and digits of any script, joined by dashes. */
function folderName(name: string): string {
  const words = name
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{M}\p{N}]+/gu, '-')
  return /[^-](.{0,38}[^-])?/u.exec(words)?.[0] ?? 'project'
}
