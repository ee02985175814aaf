// What a push holds, on a plain remote. The model is scripted.
import { writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { changesIn, OBEDIENT } from '../support/changes.ts'
import { git } from '../support/git.ts'
import { shareCompany } from '../support/shared-company.ts'

const useCompany = shareCompany()

async function shopWithRemote() {
  const company = await useCompany(OBEDIENT)
  const shop = await changesIn(company)
  const bare = `${shop.repository}.git`
  await shop.run('clone', '--bare', '.', bare)
  await shop.run('remote', 'add', 'origin', bare)
  async function revise(run, command) {
    company.script({
      ...OBEDIENT,
      work: ({ call, sh }) => void sh([...call.prompt.matchAll(/Now <<(.*?)>>/g)].at(-1)[1]),
    })
    expect(await company.settled(await company.order(`Now <<${command}>>`, { revises: run }))).toMatchObject({
      status: 'done',
    })
  }
  return { ...shop, company, bare, revise, head: (run) => git(bare, 'rev-parse', `echelon/run-${run}`) }
}

test("a revision is pushed only if the checks pass on it together with others' commits", async () => {
  const shop = await shopWithRemote()
  const run = await shop.deliver('echo 1 > one', 'test -f one && ! { test -f mine && test -f theirs; }')
  const checksRun = async () =>
    (await shop.company.sql(`select distinct job from logs where step = 'push'`)).length
  expect((await shop.ask('pr', run)).payload.done).toBe(true)
  expect(await checksRun()).toBe(0)

  const [branch, clone] = [`echelon/run-${run}`, `${shop.bare}-clone`]
  await git(shop.bare, 'clone', '-b', branch, '.', clone)
  writeFileSync(`${clone}/theirs`, 'theirs\n')
  await git(clone, 'add', '.')
  await git(clone, 'commit', '-m', 'Theirs')
  await git(clone, 'push')
  const theirs = await shop.head(run)
  await shop.revise(run, 'echo 2 > mine')
  expect((await shop.ask('pr', run)).content).toMatch(
    /fail once it is merged[^]*echelon rework[^]*test -f theirs/,
  )
  expect([await shop.head(run), await checksRun()]).toEqual([theirs, 1])

  // The next step that the refusal names.
  await shop.run('fetch', 'origin')
  await shop.run('switch', branch)
  await shop.run('cherry-pick', theirs)
  await shop.run('switch', 'main')
  await shop.revise(run, 'test -f theirs && mv mine ours')
  expect((await shop.ask('pr', run)).payload.done).toBe(true)
  expect(await git(shop.bare, 'ls-tree', '--name-only', branch)).toBe('old.txt\none\nours\ntheirs')
  expect(await git(shop.bare, 'rev-parse', `${branch}~`)).toBe(theirs)
})

test('a newer revision of a needed change is listed, and leaves only once that is agreed', async () => {
  const shop = await shopWithRemote()
  const needed = await shop.deliver('echo 1 > one', 'test -f one')
  const run = await shop.deliver('echo 2 > two', 'test -f one && test -f two')
  const kinds = ({ payload }) => payload.leaving.commits.map(({ of }) => of)
  const agree = ({ payload }) => shop.ask('pr', run, { agreed: payload.leaving.id })
  await agree(await shop.ask('pr', run))
  const first = await shop.head(run)

  await shop.revise(needed, 'echo private > one')
  await shop.revise(run, 'echo 3 > two')
  const refused = await shop.ask('pr', run)
  expect([refused.payload.done, await shop.head(run)]).toEqual([false, first])
  expect(kinds(refused)).toContain('needed')
  await agree(refused)
  expect(await git(shop.bare, 'show', `echelon/run-${run}:one`)).toBe('private')
})
