// Changes against what a user does in plain git.
import { existsSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { entriesAfter } from '../../server/src/workspace/changes/reflog.ts'
import { commit, existingProject, git, machine, projectAt, read, write } from './fixture.ts'
import { changesOf, deliver, openRun, sync } from './ledger.ts'

const INTEGRATION = 'echelon/integration'

async function project(files?) {
  const opened = await existingProject(files)
  const { repository, checkout, work } = opened
  return {
    ...opened,
    run: (...args) => git(checkout, ...args),
    filesOn: (branch) => git(checkout, 'ls-tree', '-r', '--name-only', branch).split('\n'),
    async order(edits) {
      const { base } = await openRun(repository)
      return deliver(repository, base, await work(base, edits))
    },
    async states() {
      await sync(repository)
      return [...changesOf(repository).values()].map(({ state }) => state)
    },
  }
}

test('a delivery writes only echelon branches, and runs no hook or signer of the user', async () => {
  const { root, repository, checkout, order } = await project()
  const base = commit(checkout, { b: 'b' })
  write(checkout, { 'a.txt': 'staged', untracked: 'u' })
  git(checkout, 'add', 'a.txt')
  const index = readFileSync(`${checkout}/.git/index`)
  write(root, { 'hooks/reference-transaction': `#!/bin/sh\ntouch ${root}/ran\nexit 1\n` }, 0o755)
  write(root, {
    '.gitconfig': `[core]\nhooksPath=${root}/hooks\n[commit]\ngpgSign=true\n[gpg]\nprogram=false\n`,
  })

  const done = (await order({ 'a.txt': 'delivered' })).commit
  for (const name of ['main', 'echelon/../main', INTEGRATION])
    await expect(repository.keep(name, done)).rejects.toThrow(name)
  const refs = git(checkout, 'for-each-ref', '--format=%(refname:short) %(objectname)').split('\n')
  expect(refs).toEqual([`${INTEGRATION} ${done}`, `echelon/run-1 ${done}`, `main ${base}`])
  expect(readFileSync(`${checkout}/.git/index`)).toEqual(index)
  expect(read(checkout, 'a.txt')).toBe('staged')
  expect([`${root}/ran`, `${checkout}/.git/FETCH_HEAD`].filter(existsSync)).toEqual([])
})

test('a change stands alone unless it needs another, and the integration branch has all', async () => {
  const { order, filesOn, run } = await project()
  run('config', 'user.name', 'Kim')
  run('config', 'user.email', 'kim@example.com')
  await order({ one: '1\n' })
  expect(await order({ two: '2\n' })).toMatchObject({ needs: [], files: ['two'] })
  expect(await order({ one: 'uno\n', three: '3' })).toMatchObject({ needs: [1], files: ['one', 'three'] })
  expect(await order({ two: null })).toMatchObject({ needs: [2] })
  expect(filesOn(INTEGRATION)).toEqual(['a.txt', 'one', 'three'])
  expect(run('log', '--format=%an %s', 'main..echelon/run-3')).toBe('Kim Do run 3\nKim Do run 1')
  expect(run('log', '-1', '--format=%(trailers)', 'echelon/run-3')).toContain('Echelon')
})

const WAYS_TO_TAKE = {
  'a fast-forward': (run) => run('merge', 'echelon/run-1'),
  'a merge commit': (run) => run('merge', '--no-ff', '--no-edit', 'echelon/run-1'),
  'a cherry-pick': (run) => run('cherry-pick', '-x', 'echelon/run-1'),
  'a rebase': (run) => [run('commit', '--allow-empty', '-m', 'Mine'), run('rebase', 'echelon/run-1')],
  'a squash': (run) => [run('merge', '--squash', 'echelon/run-1'), run('commit', '-m', 'Squashed')],
}

test('a reset within the second in which the branch was made hides no entry of its reflog', () => {
  expect(entriesAfter(['base 1', 'squash 1', 'base 1'], ['base 1'])).toEqual(['base 1', 'squash 1'])
})

test.for(Object.keys(WAYS_TO_TAKE))(
  'a change taken by %s, and reset away unseen, never returns',
  async (how) => {
    const { order, run, states, filesOn, base } = await project()
    await order({ one: '1' })
    await order({ two: '2' })
    WAYS_TO_TAKE[how](run)
    run('reset', '--hard', base)
    expect(await states()).toEqual(['accepted', 'pending'])
    await order({ three: '3' })
    expect(filesOn(INTEGRATION)).toEqual(['a.txt', 'three', 'two'])
    expect(filesOn('echelon/run-3')).toEqual(['a.txt', 'three'])
  },
)

test("a squash of the integration branch takes all, and later edits are the user's", async () => {
  const { order, run, states, checkout } = await project()
  await order({ one: '1\n' })
  await order({ one: '2\n' })
  run('merge', '--squash', INTEGRATION)
  run('commit', '-m', 'Squashed')
  commit(checkout, { one: 'mine\n' })
  expect(await states()).toEqual(['accepted', 'accepted'])
  expect(await order({ three: '3' })).toMatchObject({ needs: [], files: ['three'] })
})

test('a change that is edited as it is taken is accepted, and what was left out does not return', async () => {
  const { order, run, states, checkout, filesOn } = await project()
  await order({ one: '1', junk: 'j' })
  await order({ 'a.txt': 'theirs\n' })
  await order({ three: '3' })
  run('merge', '--squash', 'echelon/run-1')
  run('rm', '--force', 'junk')
  run('commit', '--no-edit')
  commit(checkout, { 'a.txt': 'mine\n' })
  expect(() => run('cherry-pick', 'echelon/run-2')).toThrow('cherry-pick')
  write(checkout, { 'a.txt': 'both\n' })
  run('commit', '--all', '--no-edit')
  expect(await states()).toEqual(['accepted', 'accepted', 'pending'])
  expect(filesOn(INTEGRATION)).toEqual(['a.txt', 'one', 'three'])
})

test("a second company in the repository discards none of the first's changes, and they do not take turns", async () => {
  const { order, run, states, checkout, base } = await project()
  const first = await order({ one: '1' })
  const other = projectAt(machine(), checkout)
  await sync(other.repository)
  expect([await states(), run('rev-parse', INTEGRATION)]).toEqual([['pending'], first.commit])
  const second = await deliver(other.repository, base, await other.work(base, { two: '2' }))
  expect([await states(), run('rev-parse', INTEGRATION)]).toEqual([['pending'], second.commit])
})

test.for(['reset', 'amend'])('a secret that is removed by %s is on no pending branch', async (how) => {
  const { order, run, checkout, repository, filesOn } = await project()
  commit(checkout, { secret: 's', kept: 'k' })
  await order({ one: '1' })
  if (how === 'reset') run('reset', '--hard', 'HEAD~')
  else for (const command of ['rm secret', 'commit --amend --no-edit']) run(...command.split(' '))
  await sync(repository)
  for (const branch of [INTEGRATION, 'echelon/run-1']) {
    expect(filesOn(branch)).toContain('one')
    expect(run('log', '--format=%H', branch, '--', 'secret')).toBe('')
  }
})

test('deleting a branch discards its work, and what needed it no longer applies', async () => {
  const { order, run, states, repository, filesOn } = await project()
  await order({ one: '1\n' })
  await order({ one: '2\n' })
  await order({ three: '3' })
  run('branch', '-D', 'echelon/run-1')
  expect(await states()).toEqual(['discarded', 'pending', 'pending'])
  expect(changesOf(repository).get(2)).toMatchObject({ files: [], obstacle: { cause: 'conflict' } })
  expect(filesOn(INTEGRATION)).toEqual(['a.txt', 'three'])
  run('branch', '-D', INTEGRATION)
  await order({ four: '4' })
  expect(await states()).toEqual(['discarded', 'pending', 'discarded', 'pending'])
  expect(filesOn(INTEGRATION)).toEqual(['a.txt', 'four'])
})

test('a change that conflicts with the user is marked, and blocks nothing', async () => {
  const { order, checkout, repository } = await project()
  await order({ 'a.txt': 'theirs\n' })
  commit(checkout, { 'a.txt': 'mine\n' })
  expect(await order({ two: '2' })).toMatchObject({ files: ['two'], obstacle: null })
  expect(changesOf(repository).get(1).obstacle).toEqual({ cause: 'conflict', names: ['a.txt'] })
})

test("the user's commit on a change's branch revises it", async () => {
  const { order, run, checkout, repository, filesOn } = await project()
  await order({ one: '1' })
  run('switch', 'echelon/run-1')
  const mine = commit(checkout, { more: 'm' })
  run('switch', 'main')
  await sync(repository)
  expect(changesOf(repository).get(1)).toMatchObject({ revision: 2, commit: mine, files: ['more', 'one'] })
  expect(filesOn(INTEGRATION)).toEqual(['a.txt', 'more', 'one'])
})

test('a change that is rebased through a conflict and merged unseen is accepted, and one that is skipped is not', async () => {
  const { order, run, checkout, states } = await project()
  await order({ 'a.txt': 'theirs\n' })
  await order({ two: '2' })
  commit(checkout, { 'a.txt': 'mine\n' })
  expect(() => run('rebase', 'main', 'echelon/run-1')).toThrow()
  write(checkout, { 'a.txt': 'both\n' })
  run('commit', '--all', '--reuse-message=REBASE_HEAD')
  run('rebase', '--continue')
  run('switch', 'main')
  run('branch', '--force', 'echelon/run-2', 'main')
  run('merge', 'echelon/run-1')
  expect(await states()).toEqual(['accepted', 'discarded'])
})

test('a change that the user rebased still needs the other, and does not keep it once that is discarded', async () => {
  const { order, run, checkout, repository, filesOn } = await project()
  await order({ one: '1\n', secret: 's' })
  await order({ one: '2\n' })
  commit(checkout, { mine: 'm' })
  run('rebase', 'main', 'echelon/run-2')
  const rebased = run('rev-parse', 'HEAD')
  await sync(repository)
  expect(changesOf(repository).get(2)).toMatchObject({ needs: [1], branch: 'echelon/run-2', commit: rebased })
  run('switch', 'main')
  run('branch', '-D', 'echelon/run-1')
  await sync(repository)
  for (const branch of [INTEGRATION, 'echelon/run-2']) expect(filesOn(branch)).toEqual(['a.txt', 'mine'])
})

test.for(['discarded', 'reset away'])('an undo does not bring back a file that was %s', async (how) => {
  const { order, run, checkout, repository, states, base } = await project()
  if (how === 'discarded') await order({ secret: 's' })
  else commit(checkout, { secret: 's' })
  const { run_id, branch } = await order({ secret: null })
  if (how === 'discarded') run('branch', '-D', 'echelon/run-1')
  else run('reset', '--hard', base)
  expect((await states()).at(-1)).toBe('accepted')
  expect(run('rev-parse', branch)).toBe(base)
  const reverted = await repository.branches.revert(changesOf(repository).get(run_id), base, 1)
  expect(reverted).toEqual({ ok: true, commit: base })
})

test('an undo leaves the part of a change that the user had written before the accept', async () => {
  const { order, checkout, repository } = await project()
  const change = await order({ one: '1', two: '2' })
  const mine = commit(checkout, { one: '1' })
  await sync(repository)
  const [{ start, commit: landed }] = (await repository.branches.stack(mine, [change])).steps
  const reverted = await repository.branches.revert({ ...change, start, commit: landed }, landed, 1)
  expect(await repository.changes(landed, reverted.commit)).toMatchObject([{ path: 'two' }])
})

test.for([
  ['edited', { 'a.txt': 'mine' }],
  ['deleted', { 'a.txt': null }],
  ['untracked', { new: 'mine' }],
  ['ignored', { new: 'mine', '.git/info/exclude': 'new' }],
])('the branch does not move over a file that is %s', async ([, mine]) => {
  const { order, run, checkout, repository, base } = await project()
  const change = await order({ 'a.txt': 'theirs', new: 'theirs' })
  write(checkout, mine)
  const status = run('status', '--porcelain', '--ignored')
  await expect(repository.branches.advance(base, change.commit, {})).rejects.toThrow(Object.keys(mine)[0])
  expect([run('rev-parse', 'main'), run('status', '--porcelain', '--ignored')]).toEqual([base, status])
})

test('commits are signed as they reach the branch, and a failure to sign moves nothing', async () => {
  const { root, order, run, repository, base, states } = await project()
  const signer =
    'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; printf "%s\\n" "-----BEGIN PGP SIGNATURE-----" x'
  write(root, { sign: `#!/bin/sh\n${signer}\n` }, 0o755)
  run('config', 'commit.gpgSign', 'true')
  run('config', 'gpg.program', 'false')
  const change = await order({ one: '1' })
  await expect(repository.branches.advance(base, change.commit, {})).rejects.toThrow('could not sign')
  expect(run('rev-parse', 'main')).toBe(base)
  run('config', 'gpg.program', `${root}/sign`)
  await repository.branches.advance(base, change.commit, {})
  expect(run('cat-file', 'commit', 'main')).toContain('gpgsig')
  expect(await states()).toEqual(['accepted'])
})

test('a deleted integration branch discards its work, even if the server dies as it makes the next', async () => {
  const { order, run, states, repository, checkout } = await project()
  await order({ one: '1' })
  await order({ 'a.txt': 'theirs\n' })
  commit(checkout, { 'a.txt': 'mine\n' })
  await sync(repository)
  run('branch', '-D', INTEGRATION)
  const dies = repository.branches.sync([...changesOf(repository).values()], () =>
    Promise.reject(new Error('Killed')),
  )
  await expect(dies).rejects.toThrow('Killed')
  expect(await states()).toEqual(['discarded', 'pending'])
})

test('a squash is seen in a file that the user has renamed', async () => {
  const text = '1\n2\n3\n4\n5\n'
  const { order, run, states } = await project({ old: text })
  await order({ old: `${text}6\n` })
  run('mv', 'old', 'new')
  run('commit', '-m', 'Rename')
  WAYS_TO_TAKE['a squash'](run)
  run('reset', '--hard', 'HEAD~')
  expect(await states()).toEqual(['accepted'])
})

test('taking the move of a file does not take the change that put another in its place', async () => {
  const { order, run, states } = await project({ old: 'text\n' })
  await order({ old: null, new: 'text\n' })
  await order({ old: 'other\n' })
  WAYS_TO_TAKE['a squash'](run)
  expect(await states()).toEqual(['accepted', 'pending'])
})

test('work that another data folder left on the integration branch is kept', async () => {
  const { order, run, checkout, filesOn } = await project()
  const { commit: theirs } = await order({ one: '1' })
  run('branch', '-D', 'echelon/run-1')
  const other = projectAt(machine(), checkout)
  const { base } = await openRun(other.repository)
  await deliver(other.repository, base, await other.work(base, { two: '2' }))
  expect(filesOn(`echelon/yours-${theirs.slice(0, 7)}`)).toContain('one')
})
