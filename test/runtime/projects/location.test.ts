import { renameSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { until } from '../../support/company.ts'
import { git, makeRepository } from '../../support/git.ts'
import { shareCompany } from '../../support/shared-company.ts'

const useCompany = shareCompany()

async function add(company, folder, name) {
  return JSON.parse((await company.cli(['project', 'add', folder, '--name', name, '--json'])).stdout)
}

test('two folders of one repository are projects, each with its own start and its own branches', async () => {
  const company = await useCompany({
    plan: ({ task }) => ({
      settings: {
        setup: 'touch ../../installed',
        copy: ['local.cfg'],
        checks: ['test -f own.txt -a -f local.cfg -a -f ../../installed'],
      },
      tasks: [task('a')],
    }),
    work: ({ sh }) => void sh('cat own.txt local.cfg ../../shared.txt > a.txt'),
  })
  const files = {
    '.gitignore': 'local.cfg\ninstalled\n',
    'shared.txt': '!',
    'apps/web/AGENTS.md': 'Rules of web',
    'apps/내 api/AGENTS.md': 'Rules of api',
    'apps/web/own.txt': 'web',
    'apps/내 api/own.txt': 'api',
  }
  const repository = await makeRepository(path.join(company.folder, 'mono'), files)
  for (const [name, folder, branch] of [
    ['web', 'apps/web', 'echelon/integration'],
    ['api', 'apps/내 api', 'echelon/integration-2'],
  ]) {
    writeFileSync(path.join(repository, folder, 'local.cfg'), '-')
    expect(await add(company, path.join(repository, folder), name)).toMatchObject({
      path: repository,
      folder,
    })
    expect(await company.complete('Use own.txt', { project: name })).toMatchObject({ status: 'done' })
    expect(await git(repository, 'show', `${branch}:${folder}/a.txt`)).toBe(`${name}-!`)
    for (const kind of ['plan', 'work', 'evaluate'])
      expect(company.calls(kind).at(-1).cwd).toMatch(new RegExp(`/${folder}$`))
    expect(
      company
        .calls('work')
        .at(-1)
        .prompt.match(/Rules of \w+/g),
    ).toEqual([`Rules of ${name}`])
    expect(company.calls('plan').at(-1).prompt).toContain(`${folder}/own.txt`)
  }
  expect(await git(repository, 'diff', '--name-only', 'main', 'echelon/integration')).toBe('apps/web/a.txt')
  expect(await git(repository, 'rev-list', '--count', 'main..echelon/integration-2')).toBe('1')

  await git(repository, 'worktree', 'add', '../linked')
  expect((await add(company, `${company.folder}/linked`, 'linked')).integration_branch).toBe(
    'echelon/integration-3',
  )
  const again = await company.cli(['project', 'add', `${repository}/apps/web`, '--name', 'again'])
  expect(again.stderr).toContain('is already the project "web"')
})

test('a run follows a folder that is moved while its worker works, and a branch that is renamed', async () => {
  const company = await useCompany({
    work: async ({ holdAt, write }) => {
      await holdAt('moved')
      write('a.txt')
    },
  })
  const [before, after] = ['before', 'after it'].map((name) => path.join(company.folder, name))
  await add(company, await makeRepository(before, { 'old.txt': 'old\n' }), 'my shop')
  const run = await company.order('Change it', { project: 'my shop' })
  await company.decide(run)
  await until(() => company.calls('work')[0])
  renameSync(before, after)
  company.release('moved')
  expect((await company.request(run)).content).toContain("echelon project set 'my shop' --path")
  expect((await company.cli(['project', 'set', 'my shop', '--path', after])).exitCode).toBe(0)
  await git(after, 'branch', '-m', 'trunk')
  await company.decide(run)

  expect((await company.request(run)).content).toContain("echelon project set 'my shop' --branch")
  expect((await company.cli(['project', 'set', 'my shop', '--branch', 'trunk'])).exitCode).toBe(0)
  await company.decide(run)
  expect(await company.settled(run)).toMatchObject({ status: 'done', workspace: after })
  expect(company.calls('work')).toHaveLength(1)
  expect((await company.report(run)).merge_command).toContain(after)
  expect(await git(after, 'diff', '--name-only', 'trunk', `echelon/run-${run}`)).toBe('a.txt')
})

test("a run follows its project's folder to another place in the repository", async () => {
  const company = await useCompany({
    plan: ({ task }) => ({ tasks: [task('a', { checks: ['grep edited own.txt'] })] }),
    work: ({ sh }) => void sh('echo edited >> own.txt'),
  })
  const repository = await makeRepository(path.join(company.folder, 'tidied'), { 'site/own.txt': 'own\n' })
  await add(company, `${repository}/site`, 'site')
  const run = await company.order('Change it', { project: 'site' })
  await company.request(run)
  await git(repository, 'mv', 'site', 'www')
  await git(repository, 'commit', '-m', 'Tidy')
  const next = await company.order('Change more', { project: 'site' })
  expect((await company.request(next)).content).toContain('echelon project set site --path')
  await company.control('cancel', next)

  await company.cli(['project', 'set', 'site', '--path', `${repository}/www`])
  await company.decide(run)
  expect(await company.settled(run)).toMatchObject({ status: 'done' })
  expect(await git(repository, 'show', `echelon/run-${run}:www/own.txt`)).toBe('own\nedited')
})
