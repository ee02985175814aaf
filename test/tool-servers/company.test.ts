import { readFileSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { joinOffice } from '../../scripts/rig/office-client.ts'
import { callTool, listTools } from '../../server/src/adapters/toolbox/office-client.ts'
import { startCompany, until } from '../support/company.ts'

const TOKEN = 'plain-words-only'

test("named agents get a server's tools, and only the read-only ones run unasked", async () => {
  const company = await startCompany({
    intake: ({ holdAt }) => holdAt('intake'),
    plan: ({ holdAt }) => holdAt('plan'),
  })
  const log = path.join(company.folder, 'uses.log')
  writeFileSync(log, '')
  const uses = () => readFileSync(log, 'utf8').split('\n').slice(0, -1)
  const program = ['--', process.execPath, path.join(import.meta.dirname, 'tracker.mjs'), log]
  const add = (...options) =>
    company.cli(['tools', 'add', 'Tracker', '--agent', 'ceo,backend-lead', ...options, ...program])
  expect((await add()).stderr).toMatch(/cannot be used[^]*No token/)
  const added = await add('--env', `TRACKER_TOKEN=${TOKEN}`, '--read-only', 'get_*')
  expect(added.stdout).toMatch(/get_issue +read-only[^]*close_issue +asks you/)
  expect(statSync(path.join(company.home, 'tools.json')).mode & 0o077).toBe(0)

  // An agent that may not use the office still gets what it was given by name.
  const limited = '---\nname: CEO\nrole: Leads\nrank: ceo\ntools: [read]\n---\nLead.'
  writeFileSync(path.join(company.home, 'agents/ceo/CLAUDE.md'), limited)
  await until(async () => (await company.sql('select from agents where tools is not null')).length > 0)

  const id = await company.order('Close issue 4')
  const { office, prompt } = await until(() => company.calls('intake')[0])
  expect(prompt).toMatch(/tracker[^]{0,20}ceo, backend-lead \(domain backend\)/)
  const names = async (access) =>
    (await listTools(access, new AbortController().signal))
      .map(({ name }) => name)
      .filter((name) => name.includes('__'))
  expect(JSON.stringify(await listTools(office, new AbortController().signal))).not.toContain(
    String(Number.MAX_SAFE_INTEGER),
  )
  expect(await listTools(office, new AbortController().signal)).toHaveLength((await names(office)).length)
  const crash = (await names(office))[2]
  expect(crash).toMatch(/^tracker__crash_now_\w{6}$/)
  const use = (name, input) => callTool(office, { name, arguments: input }, new AbortController().signal)
  expect(await use('tracker__get_issue', { id: 4 })).toEqual({
    text: 'get_issue 4 with [redacted]',
    isError: false,
  })
  expect(await use('tracker__get_issue', { id: 'four' })).toMatchObject({ isError: true })

  const close = (issue) => use('tracker__close_issue', { id: issue })
  for (const { text } of await Promise.all([close(4), close(4)])) expect(text).toContain('has not run')
  await close(5)
  await use(crash, { id: 6 })
  const [approved, declined, cut] = [id + 1, id + 2, id + 3]
  expect(await company.sql('select from runs')).toHaveLength(4)
  expect((await company.messages(approved, 'approval_request'))[0].payload).toMatchObject({
    kind: 'sil4',
    reason: `ceo wants to use close_issue of tracker, for run ${id}.`,
    tool: { server: 'tracker', name: 'close_issue', input: { id: 4 } },
  })
  const { stdout: card } = await company.cli(['show', String(approved)])
  expect(card).toContain('on your tool server')
  expect(card).not.toContain('The work is done')
  expect(uses()).toEqual(['get_issue 4'])

  await company.decide(declined, 'reject')
  await company.decide(cut)
  expect(await until(() => company.report(cut))).toMatchObject({ actions: [{ outcome: 'unknown' }] })
  await company.decide(approved)
  expect(await until(() => company.report(approved))).toMatchObject({
    status: 'done',
    actions: [{ outcome: 'succeeded' }],
  })
  expect((await close(4)).text).toContain('close_issue 4 with [redacted]')
  expect((await close(5)).text).toContain('declined')
  expect(uses()).toEqual(['get_issue 4', 'crash.now 6', 'close_issue 4'])

  company.release('intake')
  const leader = await until(() => company.calls('plan')[0])
  await company.cli(['tools', 'set', 'tracker', '--agent', 'ceo'])
  expect(await names(leader.office)).toEqual([])
  expect(await joinOffice(leader.office)('tracker__get_issue', { id: 4 })).toHaveProperty('refused')
  const seen = [company.calls(), await company.sql('select * from messages'), company.output(), added.stdout]
  expect(JSON.stringify(seen)).not.toContain(TOKEN)
})
