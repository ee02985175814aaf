import { readFileSync, writeFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { startGithub } from '../../scripts/rig/forges/github.ts'
import { until } from '../support/company.ts'
import { scratchFolder } from '../support/scratch.ts'
import { companyFor, projectOn } from './journey.ts'

test('a change goes out over ssh, and its deploy card outlasts a merge that is not pulled yet', async () => {
  const repositories = scratchFolder()
  const forge = await startGithub(repositories)
  onTestFinished(() => forge.close())
  const company = await companyFor(forge)
  company.script({
    plan: ({ task }) => ({ tasks: [task('a')], actions: [{ command: 'ls', reason: 'Ship it' }] }),
  })
  const shop = await projectOn(company, forge)
  // Stands in for ssh: it runs git's side of the exchange here, and connects to nothing.
  const ssh = `${company.folder}/ssh`
  writeFileSync(ssh, `#!/bin/sh\necho "$*" >> ${ssh}.log\ncd ${repositories} && eval "git \${2#git-}"`, {
    mode: 0o755,
  })
  await shop.run('config', 'core.sshCommand', ssh)
  await shop.run('config', 'ssh.variant', 'simple')
  await shop.run('remote', 'set-url', 'origin', `git@127.0.0.1:${shop.name}.git`)

  const run = await shop.deliver()
  expect((await company.cli(['pr', `${run}`])).stdout).toContain('The pull request is open')
  expect(await shop.head(run)).toBe((await shop.change(run)).commit)
  expect(readFileSync(`${ssh}.log`, 'utf8')).toContain(`git@127.0.0.1 git-receive-pack '${shop.name}.git'`)

  const [{ number }] = await forge.pulls(shop.name)
  await forge.end(shop.name, number, 'squash')
  await until(async () => (await shop.change(run)).state === 'accepted')
  await company.decide(run)
  await company.settled(run)
  expect((await company.report(run)).actions).toMatchObject([{ outcome: 'succeeded' }])
})
