import { execSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { existingProject, git, worktreeIn, write } from './fixture.ts'
import { openRun } from './ledger.ts'

const TEXT = 'one\ntwo\nthree\nfour\n'

/** Two tasks run these commands, and the second is carried onto the first. */
async function conflict(first: string, second: string) {
  const project = await existingProject({ f: TEXT, bin: '\0base' })
  const commits = []
  for (const command of [first, second]) {
    const { path } = await project.repository.openWorktree(`t${commits.length}`, { base: project.base })
    execSync(command, { cwd: path })
    commits.push((await project.repository.commitWorktree(`t${commits.length}`, 'Task')).commit)
  }
  const [current, carried] = commits
  const treeOf = (commit) => git(project.mirror, 'ls-tree', '-r', commit)
  return {
    ...(await worktreeIn(project, { base: current, carry: carried })),
    sides: { current, carried },
    treeOf,
  }
}

test.each([
  ['binary', String.raw`printf '\0a' > bin`, String.raw`printf '\0b' > bin`],
  ['two new binaries', String.raw`printf '\0a' > new`, String.raw`printf '\0b' > new`],
  ['delete and modify', 'rm f', 'echo five >> f'],
  ['modify and delete', 'echo five >> f', 'rm f'],
  ['two renames', 'mv f a', 'mv f b'],
  ['rename and delete', 'mv f a', 'rm f'],
  ['rename, and copy and rewrite', 'mv f a', 'cp f a; echo new > f'],
  ['copy and rewrite, and rename', 'cp f a; echo five >> f', 'mv f a'],
  ['rename, and a link left behind', 'mv f a', 'mv f a; ln -s a f'],
  ['mode', 'echo x > new', 'echo x > new; chmod +x new'],
  ['two links', 'ln -s a link', 'ln -s b link'],
  ['file and link', 'echo five >> f', 'rm f; ln -s bin f'],
  ['file and folder', 'echo x > new', 'mkdir new; echo y > new/y'],
  ['text', 'echo a >> f', 'echo b >> f'],
])('%s: unresolved while the worker does nothing, and settled by either side', async (_, first, second) => {
  const { path, save, sides, treeOf } = await conflict(first, second)
  execSync('git add -A; touch -c f bin new', { cwd: path })
  const { unresolved } = await save()
  expect(unresolved).not.toEqual([])
  for (const side of ['carried', 'current']) {
    const made = await save({ keep: unresolved.map((file) => ({ path: file, side })) })
    expect(made.unresolved).toEqual([])
    expect(treeOf(made.commit)).toBe(treeOf(sides[side]))
    expect(made.notes).toContainEqual(expect.objectContaining({ reason: 'one_side', detail: side }))
  }
})

test("a rescue keeps the task's own bytes, and new bytes settle the conflict", async () => {
  const { path, save, mirror } = await conflict(
    String.raw`printf '\0a' > bin`,
    String.raw`printf '\0b' > bin`,
  )
  expect(git(mirror, 'show', `${(await save()).commit}:bin`)).toBe('\0b')
  write(path, { bin: '\0ab' })
  expect(await save()).toMatchObject({ paths: ['bin'], unresolved: [], said: [] })
})

test('two moves of one submodule conflict', async () => {
  const project = await existingProject()
  const { checkout, repository } = project
  const pointAt = async (digit) => {
    git(checkout, 'update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},lib`)
    git(checkout, 'commit', '-m', 'Move the submodule')
    return (await openRun(repository)).base
  }
  const start = await pointAt('1')
  const carry = await pointAt('2')
  git(checkout, 'reset', start)
  await pointAt('3')
  const { save, mirror } = await worktreeIn(project, { carry })
  expect((await save()).unresolved).toEqual(['lib'])
  const { commit } = await save({ keep: [{ path: 'lib', side: 'carried' }] })
  expect(git(mirror, 'rev-parse', `${commit}:lib`)).toBe('2'.repeat(40))
})
