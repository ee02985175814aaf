import { existsSync, readFileSync, renameSync, rmSync, utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { commit, existingProject, git, machine, projectAt, read, write } from './fixture.ts'

const BRANCH = 'echelon/integration'
const lines = (first, last) => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`

test('landing gives one commit, the same one each time, and follows a rename', async () => {
  const { repository, base, work, mirror } = await existingProject({ a: lines(1, 9) })
  const first = await work(base, { a: null, moved: lines('one', 9) })
  const second = await work(base, { a: lines(1, 'nine') })
  expect(await repository.land(first, base)).toEqual({ ok: true, commit: first })
  const landed = await repository.land(second, first)
  expect(git(mirror, 'show', `${landed.commit}:moved`)).toBe(lines('one', 'nine').trim())
  expect(git(mirror, 'log', '-1', '--format=%P %s', landed.commit)).toBe(`${first} Do task-2`)
  expect(await repository.land(second, first)).toEqual(landed)
  expect(await repository.land(second, landed.commit)).toEqual(landed)
  const rival = await work(base, { a: lines(1, 'NINE') })
  expect(await repository.land(rival, second)).toEqual({ ok: false, conflicts: ['a'] })
})

test('delivery writes only echelon branches, and runs no hook or signer of the user', async () => {
  const { root, repository, checkout, work } = await existingProject()
  const base = commit(checkout, { b: 'b' })
  write(checkout, { 'a.txt': 'staged', untracked: 'u' })
  git(checkout, 'add', 'a.txt')
  const index = readFileSync(`${checkout}/.git/index`)
  write(root, { 'hooks/reference-transaction': `#!/bin/sh\ntouch ${root}/ran\nexit 1\n` }, 0o755)
  write(root, {
    '.gitconfig': `[core]\nhooksPath=${root}/hooks\n[commit]\ngpgSign=true\n[gpg]\nprogram=false\n`,
  })

  expect(await repository.openRun()).toEqual({ base, empty: false })
  const done = await work(base, { 'a.txt': 'delivered' })
  expect(await repository.catchUp(done, base)).toEqual({ ok: true, commit: done, integration: base })
  expect(await Promise.all([repository.deliver(done), repository.deliver(done)])).toEqual([true, true])
  await repository.keep('echelon/run-7', done)
  for (const name of ['main', 'echelon/../main', BRANCH])
    await expect(repository.keep(name, done)).rejects.toThrow(name)

  const refs = git(checkout, 'for-each-ref', '--format=%(refname:short) %(objectname)').split('\n')
  expect(refs).toEqual([`${BRANCH} ${done}`, `echelon/run-7 ${done}`, `main ${base}`])
  expect(readFileSync(`${checkout}/.git/index`)).toEqual(index)
  expect(read(checkout, 'a.txt')).toBe('staged')
  expect([`${root}/ran`, `${checkout}/.git/FETCH_HEAD`].filter(existsSync)).toEqual([])
})

test("a run starts from delivered work and the user's commits, or says how to settle them", async () => {
  const { repository, checkout, base, work } = await existingProject()
  const done = await work(base, { 'a.txt': 'delivered\n' })
  await repository.deliver(done)
  commit(checkout, { mine: 'm' })
  git(checkout, 'switch', '--detach')
  const next = await repository.openRun()
  expect(await repository.changes(base, next.base)).toMatchObject([{ path: 'a.txt' }, { path: 'mine' }])
  expect(await repository.openRun()).toEqual(next)
  expect(git(checkout, 'rev-parse', BRANCH)).toBe(done)
  expect((await repository.catchUp(next.base, next.base)).integration).toBe(next.base)

  git(checkout, 'switch', 'main')
  commit(checkout, { 'a.txt': 'mine\n' })
  await expect(repository.openRun()).rejects.toThrow(/conflict in a.txt.*merge echelon\/integration/)
})

test("the later of two runs catches up, and the user's commits are not counted as its changes", async () => {
  const { repository, checkout, base, work } = await existingProject()
  const first = await work(base, { first: '1' })
  const rival = await work(base, { first: '2' })
  commit(checkout, { mine: 'm' })
  const later = (await repository.openRun()).base
  const second = await work(later, { second: '2' })
  await repository.deliver(first)
  expect(await repository.catchUp(rival, base)).toEqual({
    ok: false,
    conflicts: ['first'],
    integration: first,
  })

  expect(await repository.deliver(second)).toBe(false)
  const merged = await repository.catchUp(second, later)
  expect(await repository.changes(merged.integration, merged.commit)).toMatchObject([{ path: 'second' }])
  expect(await repository.catchUp(merged.commit, later)).toEqual(merged)
  expect(await repository.deliver(merged.commit)).toBe(true)
  expect(await repository.deliver(first)).toBe(true)
  expect(git(checkout, 'rev-parse', BRANCH)).toBe(merged.commit)
})

test('a checked-out integration branch is not moved', async () => {
  const { root, repository, checkout, base, work } = await existingProject()
  git(checkout, 'worktree', 'add', '-b', BRANCH, `${root}/look`)
  const done = await work(base, { b: 'b' })
  await expect(repository.deliver(done)).rejects.toThrow(`checked out in ${root}/look`)
  expect(git(checkout, 'rev-parse', BRANCH)).toBe(base)
  git(`${root}/look`, 'switch', '--detach')
  expect(await repository.deliver(done)).toBe(true)
})

test('a shallow clone works from start to delivery, past locks that a crash left', async () => {
  const host = machine()
  git(host.root, 'init', '-b', 'main', 'origin')
  for (const text of ['1', '2', '3']) commit(`${host.root}/origin`, { a: text })
  git(host.root, 'clone', '--depth=1', `file://${host.root}/origin`, 'clone')
  const { repository, checkout, work, mirror } = projectAt(host, `${host.root}/clone`)
  await repository.removeWorktree('none')
  write(mirror, { 'shallow.lock': '', 'index.lock': '', 'packed-refs.lock': '', 'HEAD.lock': '' })
  write(checkout, { [`.git/refs/heads/${BRANCH}.lock`]: '' })
  utimesSync(`${checkout}/.git/refs/heads/${BRANCH}.lock`, 0, 0)

  const done = await work((await repository.openRun()).base, { b: 'b' })
  expect(git(repository.worktreePath('task-1'), 'rev-list', '--count', 'HEAD')).toBe('1')
  expect(await repository.deliver(done)).toBe(true)
  commit(checkout, { c: 'c' })
  expect(await repository.deliver(await work((await repository.openRun()).base, { d: 'd' }))).toBe(true)
  expect(git(checkout, 'ls-tree', '--name-only', BRANCH)).toBe('a\nb\nc\nd')
  git(checkout, 'fsck')
})

test("a managed project's checkout follows only while it is clean", async () => {
  const host = machine()
  const { repository, checkout, work } = projectAt(host, (await host.workspace.create(1, 'Shop')).path, true)
  const { base, empty } = await repository.openRun()
  expect(empty).toBe(true)
  const first = await work(base, { a: '1' })
  await repository.deliver(first)
  expect(read(checkout, 'a')).toBe('1')
  write(checkout, { a: 'edited' })
  expect(await repository.deliver(await work(first, { b: '2' }))).toBe(true)
  expect(git(checkout, 'rev-parse', 'HEAD')).toBe(first)
  expect(read(checkout, 'a')).toBe('edited')
})

test('a lost branch or a moved repository is named, with the way out', async () => {
  const { root, repository, checkout } = await existingProject()
  git(checkout, 'branch', '-m', 'trunk')
  await expect(repository.openRun()).rejects.toThrow('follows the branch "main"')
  git(checkout, 'branch', '-m', 'echelon')
  await expect(repository.openRun()).rejects.toThrow('Rename it')
  git(root, 'init', '-b', 'main')
  rmSync(`${checkout}/.git`, { recursive: true })
  await expect(repository.openRun()).rejects.toThrow('echelon project add')
  renameSync(checkout, `${root}/elsewhere`)
  await expect(repository.openRun()).rejects.toThrow('echelon project add')
})
