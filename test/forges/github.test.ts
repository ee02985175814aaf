import { writeFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { startGithub } from '../../scripts/rig/forges/github.ts'
import { changesIn } from '../support/changes.ts'
import { until } from '../support/company.ts'
import { git } from '../support/git.ts'
import { scratchFolder } from '../support/scratch.ts'
import { companyFor, fromAFork, fromLabelToClose, fromOpeningToMerge, projectOn } from './journey.ts'

async function start(settings?) {
  const forge = await startGithub(scratchFolder())
  onTestFinished(() => forge.close())
  return { forge, company: await companyFor(forge, settings) }
}

test('a pull request is opened, revised for CI and a reviewer, and merged', async () => {
  const { forge, company } = await start()
  await fromOpeningToMerge(company, forge)
  expect(company.calls('work')[1].prompt).not.toMatch(/Cleaning up|2030-01-01/)
  expect(forge.requests.filter((line) => line.includes('/logs'))).toHaveLength(1)
  expect(forge.requests.some((line) => line.endsWith(' 304'))).toBe(true)
})

test('a label makes an order of an issue, a fork is served, and a plain remote gets the branch', async () => {
  const { forge, company } = await start()
  await fromLabelToClose(company, forge)
  await fromAFork(company, forge)

  const shop = await changesIn(company)
  const { id: run } = await company.complete('Make a file', { project: shop.project })
  expect((await company.cli(['pr', `${run}`])).stderr).toContain('has no remote')
  const bare = `${shop.repository}.git`
  await shop.run('clone', '--bare', '--single-branch', '.', bare)
  await shop.run('remote', 'add', 'origin', bare)
  await git(
    bare,
    'branch',
    `echelon/run-${run}`,
    await git(bare, 'commit-tree', 'main^{tree}', '-m', 'Theirs'),
  )
  expect((await shop.ask('pr', run)).content).toContain("overwrites nobody's commits")
  await git(bare, 'branch', '-D', `echelon/run-${run}`)
  expect((await company.cli(['pr', `${run}`])).stdout).toContain('no pull request was opened')
  expect(await git(bare, 'rev-parse', `echelon/run-${run}`)).toBe((await shop.change(run)).commit)

  // A revision that conflicts with somebody's commit counts as sent once it is merged there by hand.
  const [branch, clone] = [`echelon/run-${run}`, `${bare}-clone`]
  await git(company.folder, 'clone', '-b', branch, bare, clone)
  writeFileSync(`${clone}/f${run}.txt`, 'theirs\n')
  await git(clone, 'commit', '-am', 'Theirs')
  await git(clone, 'push')
  company.script({ work: ({ sh }) => void sh('echo two > $(ls f*.txt)') })
  await company.settled(await company.order('Make it two', { revises: run }))
  expect((await shop.ask('pr', run)).content).toContain('conflicts with commits that others pushed')
  await git(clone, 'pull', '--no-rebase', '--no-edit', '-X', 'ours', shop.repository, branch)
  await git(clone, 'push')
  expect((await shop.ask('pr', run)).content).toContain('has this revision already')
})

test("gh's sign-in serves, and a crash while the pull request is being opened opens no second one", async () => {
  const { forge, company } = await start({ ECHELON_FORGE_TOKENS: '' })
  const shop = await projectOn(company, forge)
  const run = await shop.deliver()
  // Stands in for gh, which prints the token of a host that it is signed in to, and otherwise exits with 1.
  const gh = `#!/bin/sh\n[ "$*" = 'auth token --hostname ${new URL(forge.root).host}' ] && echo ${forge.token}`
  writeFileSync(`${company.folder}/bin/gh`, gh, { mode: 0o755 })
  const killed = Promise.withResolvers()
  forge.intercept = async (route, answer) => {
    if (route.startsWith('POST')) killed.resolve(await company.stop('SIGKILL'))
    return answer
  }
  const { leaving } = (await shop.ask('pr', run, { preview: true })).payload
  const { id } = await company.send({
    msg_type: 'control',
    content: 'pr',
    run_id: run,
    payload: { agreed: leaving.id },
  })
  await killed.promise
  await company.start()
  const reply = await until(
    async () => (await company.sql('select * from messages where parent_id = $1', [id]))[0],
  )
  expect(reply.payload).toMatchObject({ done: true, url: expect.stringContaining('/pull/1') })
  expect(forge.requests.filter((line) => line.startsWith('POST'))).toHaveLength(1)
  expect(JSON.stringify([company.output(), await company.sql('select * from messages')])).not.toContain(
    forge.token,
  )
})
