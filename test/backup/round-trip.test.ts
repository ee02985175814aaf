// Agents are scripted throughout.
import {
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { foundCompany, startCompany, until } from '../support/company.ts'
import { git, makeRepository } from '../support/git.ts'
import { processesIn } from '../support/processes.ts'

const halted = async (company) => (await company.sql('select halted from company'))[0].halted

test('a running company comes back elsewhere, halted, and its waiting and working runs finish', async () => {
  const original = await startCompany()
  const done = await original.complete('넷플릭스 \\N "quoted"\n\u2028\ttext')
  original.script({
    plan: () => ({ settings: { setup: 'echo installed > deps.log' } }),
    work: async ({ write, sh, holdAt, folder }) => {
      for (const file of [
        'half.txt',
        'src/new.js',
        'src/debug.log',
        'node_modules/big/index.js',
        '.git/caches/npm/blob',
        'yarn.lock',
      ])
        write(file)
      write('.gitignore', '*.log\n')
      sh('chmod +x src/new.js; ln -s /usr/bin/env outward; ln -s half.txt inward')
      write(`${folder}/working`)
      await holdAt('never')
    },
  })
  const working = await original.order('Work for long', {
    project: (await original.sql('select name from projects'))[0].name,
  })
  await original.decide(working)
  await until(() => existsSync(`${original.folder}/working`))
  const waiting = await original.order('Wait for approval')
  await original.request(waiting)
  const planted = ['agents/ceo/CLAUDE.md', 'caches/1/npm/blob', 'scratch/x/y']
  const inProject = ['.env', 'node_modules/a/b.js', '.git/index.lock'].map((name) =>
    path.join(done.workspace, name),
  )
  for (const file of [...planted.map((name) => path.join(original.home, name)), ...inProject]) {
    mkdirSync(path.dirname(file), { recursive: true })
    writeFileSync(file, 'mine')
  }

  const archive = path.join(original.folder, 'company.tar.gz')
  expect(await original.cli(['backup', archive])).toMatchObject({ exitCode: 0, stderr: '' })
  expect(statSync(archive).mode & 0o777).toBe(0o600)
  expect((await original.cli(['restore', archive])).stderr).toContain('Echelon is running')

  // The original is still up, on the same machine.
  const copy = await foundCompany({
    work: ({ sh, write }) => write('a.txt', sh('git log --format=%s; cat deps.log || true')),
  })
  const restored = await copy.cli(['restore', archive])
  expect(restored).toMatchObject({ exitCode: 0, stderr: '' })
  expect(restored.stdout).toMatch(new RegExp(`Run ${working} was unfinished[^]*halted[^]*echelon lift`))
  expect(processesIn(copy.home)).toEqual([])
  expect(planted.map((name) => existsSync(path.join(copy.home, name)))).toEqual([true, false, false])
  const inCopy = (file) => file.replace(original.home, copy.home)
  expect(inProject.map((file) => existsSync(inCopy(file)))).toEqual([true, false, false])
  const worktree = inCopy(original.calls('work').at(-1).cwd)
  expect(readdirSync(`${worktree}/.git`)).not.toContain('caches')
  expect(readdirSync(worktree).sort().join(' ')).toBe(
    '.git .gitignore CHANGELOG.md a.txt docs half.txt inward outward src yarn.lock',
  )
  expect(readdirSync(`${worktree}/src`)).toEqual(['new.js'])
  expect(statSync(`${worktree}/src/new.js`).mode & 0o100).toBeTruthy()
  expect(readlinkSync(`${worktree}/outward`)).toBe('/usr/bin/env')

  await copy.start()
  expect(await halted(copy)).toContain('Restored from a backup')
  expect(await halted(original)).toBeNull()
  expect({ ...copy.keys(), dbUrl: '' }).toEqual({ ...original.keys(), dbUrl: '' })
  const chairman = copy.client(copy.keys().publishableKey)
  expect((await chairman.auth.signInWithPassword(copy.keys().chairman)).error).toBeNull()
  expect((await chairman.from('runs').select()).data).toHaveLength(3)
  const history = JSON.stringify(await original.messages(done.id))
  expect(JSON.stringify(await copy.messages(done.id))).toBe(history.replaceAll(original.home, copy.home))
  expect(processesIn(original.calls('work').at(-1).cwd)).not.toEqual([])
  await original.stop()
  rmSync(original.home, { recursive: true })

  expect(copy.calls()).toEqual([])
  await copy.control('lift')
  await copy.decide(waiting)
  for (const id of [working, waiting]) await until(async () => (await copy.run(id)).status === 'done')
  const { workspace, commit } = await copy.run(working)
  expect(workspace.startsWith(copy.home)).toBe(true)
  expect(await git(workspace, 'show', `${commit}:half.txt`)).toBe('made')
  // The worker's own git found its history through the moved alternates, and the setup had run again.
  expect(await git(workspace, 'show', `${commit}:a.txt`)).toMatch(/Start the project\ninstalled/)
  expect(copy.calls().filter(({ kind }) => ['intake', 'plan'].includes(kind))).toEqual([])
  const cut = await copy.sql(`select tokens from calls where outcome = 'interrupted' and run_id = $1`, [
    working,
  ])
  expect(cut).toEqual([{ tokens: 110 }])
  expect(await copy.order()).toBe(waiting + 1)
})

test('a call that finished while the server was down is not paid for again, and the outbox is kept', async () => {
  const original = await startCompany({
    work: async ({ write, holdAt }) => {
      await holdAt('down')
      write('a.txt', 'paid once')
    },
  })
  const run = await original.order()
  await original.decide(run)
  const call = await until(() => original.calls('work')[0])
  await original.stop('SIGKILL')
  original.release('down')
  await until(() => existsSync(`${original.home}/spool/work/${call.call_id}/end.json`))
  await original.cli(['order', 'Left in the outbox'])

  expect(await original.cli(['backup'])).toMatchObject({ exitCode: 0, stderr: '' })
  const name = readdirSync(original.folder).find((file) => /^echelon-\d{8}T\d{6}Z\.tar\.gz$/.test(file))
  expect(existsSync(`${original.home}/database/data/postmaster.pid`)).toBe(false)

  const copy = await foundCompany()
  expect(await copy.cli(['restore', `${original.folder}/${name}`])).toMatchObject({ exitCode: 0, stderr: '' })
  expect(readdirSync(`${copy.home}/spool/work`)).toContain(call.call_id)
  await copy.start()
  await copy.control('lift')
  await until(async () => (await copy.run(run)).status === 'done')
  expect(readFileSync(`${(await copy.run(run)).workspace}/a.txt`, 'utf8')).toBe('paid once')
  expect(copy.calls('work')).toEqual([])
  await copy.request(run + 1)
  expect(copy.calls('intake').map(({ prompt }) => prompt)).toEqual([
    expect.stringContaining('Left in the outbox'),
  ])
})

test('a setup that finished while the server was down runs again in the restored worktree', async () => {
  const original = await startCompany(
    {
      plan: () => ({
        settings: {
          setup:
            'case $PWD in *-task-*) touch begun.log; until test -f go; do sleep 0.1; done;; esac; echo installed > deps.log',
        },
      }),
    },
    { ECHELON_ENVIRONMENTS_MB: '0' },
  )
  const shop = await makeRepository(`${original.folder}/shop`, { '.gitignore': '*.log\n' })
  await original.cli(['project', 'add', shop])
  const run = await original.order('Change it', { project: 'shop' })
  await original.decide(run)
  const begun = await until(() => globSync(`${original.home}/worktrees/*/run-*/begun.log`)[0])
  await original.stop('SIGKILL')
  writeFileSync(path.join(begun, '../go'), '')
  await until(() => existsSync(path.join(begun, '../deps.log')))
  await until(() =>
    globSync(`${original.home}/spool/work/*.shell`).every((job) => existsSync(`${job}/end.json`)),
  )
  await original.cli(['backup', `${original.folder}/company.tar.gz`])

  const copy = await foundCompany({ work: ({ sh }) => void sh('cat deps.log > a.txt || true') })
  await copy.cli(['restore', `${original.folder}/company.tar.gz`])
  await copy.start()
  await copy.control('lift')
  await until(async () => (await copy.run(run)).status === 'done')
  expect(await git(shop, 'show', `echelon/run-${run}:a.txt`)).toBe('installed')
  expect((await copy.report(run)).files).toEqual(['a.txt'])
})
