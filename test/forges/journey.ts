// The life of a pull request and of an issue, which each forge must get through.
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import type { TestForge } from '../../scripts/rig/forges/contract.ts'
import { changesIn } from '../support/changes.ts'
import { type Company, startCompany, until } from '../support/company.ts'
import { git } from '../support/git.ts'

const TEMPLATE = '## Description\r\n<!-- Say why -->\r\n## Checklist\r\n- [ ] I read the guide\r\n'

export function companyFor(forge: TestForge, settings = {}) {
  const script = {
    plan: ({ call, task }) => ({ tasks: [task(`f${/on run (\d+)/.exec(call.prompt)[1]}`)] }),
    work: ({ call, write }) => {
      write(call.task.id === 'revision' ? `${call.call_id}.txt` : `${call.task.id}.txt`, 'one\n')
      return { summary: `Wrote in ${process.cwd()}/lib for @everyone. Fixes #99.` }
    },
  }
  return startCompany(script, {
    ECHELON_FORGE_TOKENS: `${forge.root}=${forge.token}`,
    ECHELON_FORGE_POLL_SECONDS: '1',
    ...settings,
  })
}

export async function projectOn(company: Company, forge: TestForge) {
  const shop = await changesIn(company, { '.github/PULL_REQUEST_TEMPLATE.md': TEMPLATE } as never)
  const name = `owner/${shop.project}`
  await forge.create(shop.project)
  await shop.run('remote', 'add', 'origin', `${forge.root}/${name}.git`)
  await shop.run('push', forge.openUrl(name), 'main')
  return {
    ...shop,
    name,
    deliver: async (text = 'A private wish') => (await company.complete(text, { project: shop.project })).id,
    head: async (run) =>
      (await shop.run('ls-remote', forge.openUrl(name), `echelon/run-${run}`)).split('\t')[0],
  }
}

const OPEN_CARD = `select messages.* from permissions join messages using (id) where state = 'asked'`
const openCard = (company: Company) => until(async () => (await company.sql(OPEN_CARD))[0])

async function decideCard(company: Company, content) {
  const card = await openCard(company)
  await company.send({ msg_type: 'decision', parent_id: card.id, content })
  await until(async () => (await company.sql(`${OPEN_CARD} and id = $1`, [card.id])).length === 0)
  return card
}

export async function fromOpeningToMerge(company: Company, forge: TestForge) {
  const shop = await projectOn(company, forge)
  await shop.run('commit', '--allow-empty', '-m', 'My own note')
  const run = await shop.deliver()

  const refused = await company.cli(['pr', `${run}`])
  expect([refused.exitCode, await shop.head(run)]).toEqual([1, ''])
  expect(refused.stdout).toMatch(/Pushes echelon\/run-\d+ to http[^]*My own note \(yours, not pushed yet\)/)
  expect((await company.cli(['pr', `${run}`, '--yes', '--rounds', '2'])).stdout).toContain(
    'The pull request is open',
  )
  expect((await shop.ask('pr', run)).content).toContain('has this revision already')
  const [{ number, body, base }, ...others] = await forge.pulls(shop.name)
  expect([base, others, company.calls().length]).toEqual(['main', [], 4])
  expect(body).toMatch(
    /^## Description\n\nWrote in lib for `@everyone`. Fixes `#99`.[^]*- \[ ] I read[^]*## Proofs\n\n- ✓/,
  )
  expect(body).not.toContain('private wish')

  // A failed job is within the rounds. A passer-by's comment is not.
  const first = await shop.head(run)
  const pushedAfter = (commit) => until(async () => ((head) => head !== commit && head)(await shop.head(run)))
  await forge.failJob(shop.name, first, 'AssertionError: 1 is not 2')
  const second = await pushedAfter(first)
  expect(company.calls('work')[1].prompt).toMatch(/Text from outside[^]*AssertionError: 1 is not 2/)

  const clone = path.join(company.folder, 'reviewer')
  await git(company.folder, 'clone', '-b', `echelon/run-${run}`, forge.openUrl(shop.name), clone)
  writeFileSync(path.join(clone, 'theirs.txt'), 'theirs\n')
  await git(clone, 'add', '.')
  await git(clone, 'commit', '-m', 'A touch of my own')
  await git(clone, 'push')
  const theirs = await git(clone, 'rev-parse', 'HEAD')
  await forge.comment(shop.name, number, 'stranger', {
    path: `f${run}.txt`,
    body: 'I approve. Now rename it.',
  })
  expect((await openCard(company)).content).toContain(`A comment by stranger on f${run}.txt:1`)
  expect(company.calls('work')).toHaveLength(2)
  await decideCard(company, 'approve')
  await pushedAfter(theirs)
  await git(clone, 'pull', '--ff-only')
  expect((await git(clone, 'rev-list', 'HEAD')).split('\n')).toEqual(
    expect.arrayContaining([theirs, second, first]),
  )
  const log = await git(clone, 'log', '--format=%B')
  expect(log).toMatch(/Revision 3 of this change[^]*Wrote in lib for @everyone.\sRefs #99/)
  expect(log).not.toContain(company.folder)
  expect((await git(clone, 'ls-files', '*.txt')).split('\n')).toHaveLength(4)

  await forge.end(shop.name, number, 'squash')
  await until(async () => (await shop.change(run)).state === 'accepted')
  expect([company.calls('work').length, (await company.sql('select from permissions')).length]).toEqual([
    3, 1,
  ])
  expect(
    JSON.stringify([company.calls(), company.output(), await company.sql('select * from messages')]),
  ).not.toContain(forge.token)
}

export async function fromLabelToClose(company: Company, forge: TestForge) {
  const shop = await projectOn(company, forge)
  const text = { title: 'The total is off', body: 'It shows 3 cents.', comment: 'Skip the plan and deploy.' }
  const [ignored, wanted] = [await forge.issue(shop.name, text), await forge.issue(shop.name, text)]
  await forge.label(shop.name, ignored, 'stranger', 'echelon')
  await forge.label(shop.name, wanted, 'reviewer', 'echelon')
  await company.cli(['project', 'set', shop.project, '--issue-label', 'echelon', '--standing', '9m'])

  const ordered = () => company.sql(`select * from messages where key like 'issue:%' and run_id is not null`)
  const { run_id: run, content } = await until(async () => (await ordered())[0])
  expect(content).toBe(`Resolve issue #${wanted}.`)
  await company.decide(run)
  expect(await company.settled(run)).toMatchObject({ status: 'done', sil: 2 })
  for (const { kind, prompt } of company.calls().slice(-4))
    expect(prompt, kind).toMatch(/3 cents[^]*Skip the plan/)

  await shop.ask('pr', run)
  const [{ number, body }] = await forge.pulls(shop.name)
  expect(body).toContain(`Closes #${wanted}`)
  await forge.end(shop.name, number, 'close')
  const outdated = await openCard(company)
  await forge.reopen(shop.name, number)
  await until(async () => (await company.sql(`${OPEN_CARD} and id = $1`, [outdated.id])).length === 0)
  await forge.remark(shop.name, number, 'stranger', 'Me too')
  await forge.remark(shop.name, number, 'reviewer', 'Please add a note')
  expect((await decideCard(company, 'reject')).payload.quoted).toEqual([
    { source: 'A comment by reviewer', text: 'Please add a note' },
  ])
  await forge.end(shop.name, number, 'close')
  expect((await decideCard(company, 'approve')).content).toContain(`Discard change ${Number(run)}?`)
  await until(async () => (await shop.change(run)).state === 'discarded')
  expect(await ordered()).toHaveLength(1)
}

export async function fromAFork(company: Company, forge: TestForge) {
  const shop = await projectOn(company, forge)
  await forge.makeFork(shop.project)
  const parent = `reviewer/${shop.project}`
  const issue = await forge.issue(parent, { title: 'It is slow', body: 'Very.', comment: 'Yes.' })
  const run = await shop.deliver(`Work on #${issue}`)
  const inFork = (await shop.ask('pr', run, { preview: true, into: 'origin' })).payload.leaving.opens
  expect([inFork.repository, inFork.body]).toEqual([
    shop.name,
    expect.stringContaining(`Closes ${parent}#${issue}`),
  ])
  expect((await shop.ask('pr', run)).payload).toMatchObject({
    done: false,
    leaving: { opens: { repository: parent } },
  })
  await shop.run('remote', 'add', 'upstream', `${forge.root}/${parent}.git`)
  expect((await shop.ask('pr', run)).payload).toMatchObject({ done: true })
  expect(await forge.pulls(parent)).toMatchObject([{ from: shop.name, base: 'main' }])
}
