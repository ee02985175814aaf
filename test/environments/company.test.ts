import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { startCompany, until } from '../support/company.ts'
import { git, makeRepository } from '../support/git.ts'

const SCRIPT = 'mkdir node_modules && cp package-lock.json node_modules/dep && echo installed'
const CHECK = 'grep -qf package-lock.json node_modules/dep && test ! -e "$GOMODCACHE/edited"'

test('a project installs once for each lock file, while the plan is read, and no agent can spoil the result', async () => {
  const company = await startCompany({
    plan: ({ task, call }) => ({ tasks: [task(`t${call.call_id.slice(-8)}`)] }),
    work: ({ call, write, sh }) => {
      sh('grep -qf package-lock.json node_modules/dep')
      sh('echo spoiled > node_modules/dep; mkdir -p "$GOMODCACHE"; touch "$GOMODCACHE/edited"')
      write(`${call.task.id}.txt`)
    },
  })
  const folder = await makeRepository(path.join(company.folder, 'shop'), {
    'package-lock.json': '1\n',
    'setup.sh': SCRIPT,
  })
  await company.cli(['project', 'add', folder])
  await company.cli(['project', 'set', 'shop', '--setup', 'sh setup.sh', '--check', CHECK])
  const installs = async () =>
    (await company.cli(['logs', String(run)])).stdout
      .split('\n')
      .filter((line) => /^\W*installed$/.test(line)).length

  let run = await company.order('A file', { project: 'shop' })
  await company.request(run)
  await until(installs)
  await company.decide(run)
  expect([(await company.settled(run)).status, await installs()]).toEqual(['done', 1])

  run = (await company.complete('Another', { project: 'shop' })).id
  expect([(await company.run(run)).status, await installs()]).toEqual(['done', 0])

  writeFileSync(path.join(folder, 'package-lock.json'), '2\n')
  await git(folder, 'commit', '-am', 'Upgrade')
  run = (await company.complete('A third', { project: 'shop' })).id
  expect([(await company.run(run)).status, await installs()]).toEqual(['done', 1])
})
