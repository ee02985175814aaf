import { readdirSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { openWorkspace } from '../../server/src/workspace/workspace.ts'
import { existingProject, git, machine, write } from './fixture.ts'

test.each([
  ['스트리밍 앱!', '스트리밍-앱-3'],
  ['../../My $(App)', 'my-app-3'],
  ['🎬', 'project-3'],
  ['가'.repeat(300), `${'가'.repeat(40)}-3`],
])('a project gets one safe folder (%#)', async (name, folder) => {
  const { workspace, home } = machine()
  const [made, again] = await Promise.all([workspace.create(3, name), workspace.create(3, name)])
  expect(made).toEqual({ path: path.join(home.projects, folder), branch: 'main' })
  expect(again).toEqual(made)
  expect(readdirSync(home.projects)).toEqual([folder])
  expect(git(made.path, 'rev-list', '--count', 'main')).toBe('1')
})

test('a subfolder or ~ path resolves to the root, the folder and the branch', async () => {
  const files = { 'src/a': '', 'apps/web/src/ui/a': '', 'src/Api/Api.csproj': '', 'src/Api/Models/a': '' }
  const { workspace, checkout } = await existingProject(files)
  const folders = {
    src: '',
    'apps/web': 'apps/web',
    'apps/web/src/ui': 'apps/web',
    'src/Api/Models': 'src/Api',
  }
  for (const [given, folder] of Object.entries(folders))
    expect(await workspace.inspect(`~/내 가게/${given}`)).toEqual({
      path: checkout,
      folder,
      branch: 'main',
      remote: null,
    })
})

test('a path that cannot be a project says why', async () => {
  const { workspace, root, checkout } = await existingProject()
  write(root, { 'plain/a': 'a' })
  git(root, 'init', 'unborn')
  git(root, 'init', '--bare', 'bare')
  await expect(workspace.inspect('~/absent')).rejects.toThrow('no folder')
  await expect(workspace.inspect('~/plain')).rejects.toThrow('not in a git repository')
  await expect(workspace.inspect('~/unborn')).rejects.toThrow('no commits')
  await expect(workspace.inspect('~/bare')).rejects.toThrow('no checkout')
  write(checkout, { 'uncommitted/a': 'a' })
  await expect(workspace.inspect(`${checkout}/uncommitted`)).rejects.toThrow('no files in uncommitted')
  git(checkout, 'switch', '--detach')
  await expect(workspace.inspect(checkout)).rejects.toThrow('detached HEAD')
  git(checkout, 'switch', '-c', 'echelon/integration')
  await expect(workspace.inspect(checkout)).rejects.toThrow('a name that Echelon uses')
})

test('a machine without git is told to install it', async () => {
  const { home, root } = machine()
  await expect(openWorkspace(home, { PATH: root }).create(1, 'a')).rejects.toThrow('Install git')
})
