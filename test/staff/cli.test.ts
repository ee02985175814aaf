import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import pino from 'pino'
import { expect, onTestFinished, test } from 'vitest'
import { homeAt } from '../../server/src/config/home.ts'
import { PRESETS } from '../../server/src/system/installation.ts'
import { openStaff } from '../../server/src/staff/staff.ts'
import { openDatabase } from '../../server/src/store/database.ts'
import { startCompany, until } from '../support/company.ts'
import { scratchFolder } from '../support/scratch.ts'

test('the staff is hired, edited, exported and imported from the CLI, and outlives a crash and hand edits', async () => {
  const company = await startCompany()
  const agents = (...args) => company.cli(['agents', ...args])
  const json = async (...args) => JSON.parse(String((await agents(...args, '--json')).stdout))
  const write = (name, text) => (writeFileSync(path.join(company.folder, name), text), name)
  const fileOf = (id) => path.join(company.env.ECHELON_HOME, 'agents', id, 'CLAUDE.md')
  const versions = (id) =>
    company.sql('select source, files from agent_versions where agent_id = $1 order by version', [id])
  const alerts = () => company.sql(`select content from messages where msg_type = 'alert'`)

  // "Write it myself", with no front matter: the drafted name and rank stay.
  const { run_id: run } = await json('hire', '마케터 추가해줘', '--no-follow')
  const card = (await company.request(run)).payload
  expect((await company.cli(['show', String(run)])).stdout).toContain('+++ b/CLAUDE.md')
  const refused = await company.cli(['approve', '--file', write('bad.md', '---\nrank: boss\n---\nMine')])
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('was not applied') })
  const mine = '데이터로만 말한다.\r\n\r\n'
  expect(await company.cli(['approve', '--file', write('mine.md', mine)])).toMatchObject({ exitCode: 0 })
  expect((await company.settled(run)).status).toBe('done')
  expect(await json('show', 'marketer')).toMatchObject({ name: card.name, files: { 'CLAUDE.md': mine } })
  expect(readFileSync(fileOf('marketer'), 'utf8')).toBe(mine)

  expect((await agents('edit', 'marketer', '--file', write('two.md', 'Two'), '--as-is')).stdout).toContain(
    'version 2',
  )
  expect(await agents('retire', 'pm')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('cannot be retired'),
  })

  // A commit whose folder was never written, an edit made while the server is down, an invalid one, and a loss.
  await company.sql(`with agent as (update agents set version = 2 where id = 'cfo' returning id)
    insert into agent_versions (agent_id, version, source, files, profile)
    select id, 2, 'chairman', '{"CLAUDE.md": "Count twice"}', profile from agent, agent_versions where agent_id = id`)
  await company.stop('SIGKILL')
  writeFileSync(fileOf('marketer'), 'Three')
  writeFileSync(fileOf('qa'), '---\nname: QA\nrole: Judges\nrank: boss\n---\nMine')
  rmSync(path.dirname(fileOf('cto')), { recursive: true })
  expect(await json()).toContainEqual(expect.objectContaining({ id: 'marketer', version: 2 }))
  await company.start()

  expect(readFileSync(fileOf('cfo'), 'utf8')).toBe('Count twice')
  expect(readFileSync(fileOf('cto'), 'utf8')).toBe((await versions('cto'))[0].files['CLAUDE.md'])
  expect((await versions('marketer'))[2]).toMatchObject({ source: 'folder', files: { 'CLAUDE.md': 'Three' } })
  expect(readFileSync(fileOf('qa'), 'utf8')).toContain('rank: boss')

  mkdirSync(path.dirname(fileOf('번역가')))
  writeFileSync(fileOf('번역가'), '---\nname: 번역가\nrole: 번역한다\nrank: worker\n---\n옮긴다.')
  await until(async () => (await versions('번역가')).length === 1)
  expect((await alerts()).filter(({ content }) => String(content).startsWith('The edit'))).toEqual([
    { content: expect.stringContaining('rank must be one of') },
  ])

  await agents('restore', 'marketer', '1')
  expect(readFileSync(fileOf('marketer'), 'utf8')).toBe(mine)
  expect((await agents('history', 'marketer')).stdout).toMatch(/^3 .* folder +CLAUDE\.md$/m)

  await agents('export', 'out')
  await agents('retire', '번역가')
  expect(existsSync(fileOf('번역가'))).toBe(false)
  const subagent = write('r.md', '---\nname: code-reviewer\ndescription: Reviews code\n---\nReview.')
  expect(await agents('import', 'out', subagent)).toMatchObject({ exitCode: 0, stderr: '' })
  expect((await json()).map(({ id }) => id)).toEqual(expect.arrayContaining(['번역가', 'code-reviewer']))
  expect(await versions('ceo')).toHaveLength(1)

  // An upgrade reaches the presets that nobody edited, and the charter reaches everyone.
  const next = scratchFolder()
  cpSync(PRESETS, next, { recursive: true })
  for (const file of ['cfo/CLAUDE.md', 'cto/CLAUDE.md']) appendFileSync(path.join(next, file), 'Upgraded')
  writeFileSync(path.join(next, 'CHARTER.md'), 'New charter')
  const database = openDatabase(company.keys().dbUrl)
  onTestFinished(() => database.close())
  const staff = await openStaff(homeAt(scratchFolder()), database, pino({ enabled: false }), next)
  expect(staff.find('CTO')).toMatchObject({ version: 2, instructions: expect.stringMatching(/Upgraded$/) })
  expect(staff.find('cfo')).toMatchObject({ instructions: 'Count twice' })
  expect(staff.charter).toBe('New charter')
  expect(['cto', 'cfo'].map((id) => staff.isPreset(id))).toEqual([true, false])
  expect(staff.find('번역가'.normalize('NFD')).instructions).toBe('옮긴다.')
})
