import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execaSync } from 'execa'
import { expect, test } from 'vitest'
import { whichCommandSync } from 'which-command'
import { scrubbedEnvironment } from '../../scripts/scrubbed.ts'
import { homeAt } from '../../server/src/config/home.ts'
import { trimEnvironments } from '../../server/src/environments/store.ts'
import { runShell } from '../../server/src/runner/shell.ts'
import { cachesOf, cacheVariables } from '../../server/src/workspace/caches.ts'
import { openRepository } from '../../server/src/workspace/repository.ts'
import { git, makeRepository } from '../support/git.ts'
import { needs } from '../support/needs.ts'
import { scratchFolder } from '../support/scratch.ts'
import { openRun } from '../workspace/ledger.ts'

const FILES = {
  '.gitattributes': '* text=auto\n',
  'package.json': '{}\n',
  'package-lock.json': '{"dep": 1}\n',
  'README.md': 'An app\n',
  'src/app.js': 'export const answer = "one"\n',
}
const INSTALL = 'mkdir -p node_modules/dep && cat package-lock.json > node_modules/dep/index.js'

/** A project whose setup command counts its runs. */
async function projectWith(command, files = {}) {
  const folder = scratchFolder()
  const env = {
    ...scrubbedEnvironment(folder),
    COUNT: path.join(folder, 'count'),
    ECHELON_CHECKOUT: path.join(folder, 'repo'),
  }
  const [home, checkout] = [homeAt(path.join(folder, 'home')), path.join(folder, 'repo')]
  const project = {
    id: 1,
    name: 'p',
    path: await makeRepository(checkout, { ...FILES, ...files }),
    branch: 'main',
  }
  const repository = openRepository(home, env, project)
  const setup = `printf x >> $COUNT; ${command}`
  const store = {
    setup,
    lines: [],
    programs: [],
    folder: path.join(home.environments, '1'),
  }
  let made = 0

  async function prepare({ checks = [], secondTry = false, variables = {}, work, ...environment } = {}) {
    const name = `job-${'1'.repeat(++made)}`
    const { base } = await openRun(repository)
    const source = { base: work ? await commitOfWorker(base, work) : base, throwaway: true }
    const { path: cwd } = await repository.openWorktree(name, source)
    const how = { setup, changed: [], rewrittenBefore: null, secondTry, timeoutsAllowed: 1 }
    const { results, failure } = await runShell(
      {
        commands: [setup, ...checks],
        cwd,
        env: { ...env, ...cacheVariables(cachesOf(cwd)), ...variables },
        timeoutMs: 60_000,
        environment: { ...store, limitBytes: 1e9, checkout: 'new', ...environment },
        checking: checks.length > 0 && { ...how, folder: { home, env, project, name, source } },
      },
      { mark: `test-${path.basename(folder)}-${name}`, control: new AbortController() },
    )
    expect(failure).toBeUndefined()
    return { cwd, results, read: (file) => readFileSync(path.join(cwd, file), 'utf8') }
  }

  async function commitOfWorker(base, files) {
    const { path: cwd } = await repository.openWorktree(`task-${made}`, { base })
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(cwd, name), text)
    return (await repository.commitWorktree(`task-${made}`, 'Work')).commit
  }

  async function commit(changes) {
    for (const [name, text] of Object.entries(changes)) {
      const file = path.join(checkout, name)
      mkdirSync(path.dirname(file), { recursive: true })
      if (text === null) rmSync(file)
      else writeFileSync(file, text)
    }
    await git(checkout, 'add', '--force', '.')
    await git(checkout, 'commit', '--allow-empty', '-m', 'Change')
  }

  const kept = () => globSync('*/*-*', { cwd: home.environments })
  return { prepare, commit, kept, home, runs: () => readFileSync(env.COUNT, 'utf8').length }
}

const EDIT = { 'src/app.js': 'export const answer = "two"\n' }

test.each([
  [
    'an edit, a new file, a new folder and a removal',
    { ...EDIT, 'b.js': 'b', 'lib/c.js': 'c', 'README.md': null },
    1,
  ],
  ['a new lock file', { 'package-lock.json': '{"dep": 2}\n' }, 2],
  ['a changed manifest that it did not read', { 'package.json': '{"name": "a"}' }, 2],
  ['a new package of a workspace', { 'packages/a/package.json': '{}' }, 2],
  ['a new .npmrc', { '.npmrc': 'omit=dev\n' }, 2],
  ['a committed file where it installs', { 'node_modules/other.js': '' }, 2],
])('an install, after %s', async (_, changes, runs) => {
  const project = await projectWith(INSTALL)
  await project.prepare()
  await project.commit(changes)
  const { read, results } = await project.prepare()
  expect(read('node_modules/dep/index.js')).toBe(read('package-lock.json'))
  expect([results[0].outcome, project.runs()]).toEqual(['passed', runs])
})

test.each([
  ['reads the source', 'cat src/app.js > out', EDIT, 'two'],
  [
    'copies the source among the dependencies',
    'cp -R src node_modules/app; ln -s node_modules/app/app.js out',
    EDIT,
    'two',
  ],
  ['reads through a link', 'ln -s src here; cat here/app.js > out', EDIT, 'two'],
  [
    'copies an empty file, which takes no read',
    `node -e "fs.copyFileSync('src/'+'em'+'pty.js', 'out')"`,
    { 'src/empty.js': 'fresh' },
    'fresh',
  ],
  ['reads the index through git', 'g=git; $g ls-files > out', { 'src/new.js': '' }, 'new.js'],
  ['moves the source', 'mv src/app.js out', EDIT, 'two'],
  ['hides that it read the source', 'cat src/app.js > out; touch -a -t 200001010000 src/app.js', EDIT, 'two'],
  ['reads the source through git', 'g=git; $g show HEAD:src/app.js > out', EDIT, 'two'],
  ['takes every file of a folder', 'cat src/*.js > out', { 'src/new.js': 'fresh' }, 'fresh'],
  ['lists a folder', 'ls src > out', { 'src/new.js': '' }, 'new.js'],
  ['looks for a file', 'cat extra.txt > out; true', { 'extra.txt': 'fresh' }, 'fresh'],
  ['looks for a folder', 'cat more/* > out; true', { 'more/a': 'fresh' }, 'fresh'],
  ['has a script look for a file', 'sh tool.sh', { 'extra.txt': 'fresh' }, 'fresh'],
  ['runs a script', 'sh tool.sh', { 'tool.sh': 'echo fresh > out' }, 'fresh'],
])('a setup command that %s runs again when that has changed', async (_, build, changes, expected) => {
  const project = await projectWith(`${INSTALL}; ${build}`, {
    'tool.sh': 'cat extra.txt > out; true',
    'src/empty.js': '',
  })
  await project.prepare()
  await project.commit(changes)
  expect((await project.prepare()).read('out')).toContain(expected)
})

test('a copy of the source counts as a read, also where the file system noted none', async () => {
  needs(process.platform === 'linux', 'Only the dd of Linux can read without a trace.')
  const project = await projectWith(
    'mkdir node_modules; dd iflag=noatime if=src/app.js of=node_modules/app.js',
  )
  await project.prepare()
  await project.commit(EDIT)
  expect((await project.prepare()).read('node_modules/app.js')).toContain('two')
})

test('a script that only installs is not run again for new files, whatever its remarks say', async () => {
  const script = `# You need no docker for this\necho "No need to migrate"\n${INSTALL}; mkdir deps\n`
  const project = await projectWith('sh tool.sh', { 'tool.sh': script })
  await project.prepare()
  await project.commit({ 'b.js': 'b', 'src/c.js': 'c' })
  await project.prepare()
  expect(project.runs()).toBe(1)
})

test('a build is reused for the same source, with what it changed and removed', async () => {
  const project = await projectWith('cat src/*.js > out; echo 2 > package-lock.json; rm README.md')
  await project.prepare()
  await project.commit({})
  const { read, cwd } = await project.prepare()
  expect([read('out'), read('package-lock.json')]).toEqual([FILES['src/app.js'], '2\n'])
  expect([existsSync(path.join(cwd, 'README.md')), project.runs()]).toEqual([false, 1])
})

test.each([
  ['takes a version from git', 'g=git; $g describe --always --dirty > src/_version.py'],
  ['installs hooks and copies a template', 'git config core.hooksPath .husky; echo A=1 > .env'],
  ['installs a tool for migrations', ': npm install alembic seed; : npm run db:generate'],
])('an install that %s is reused', async (_, more) => {
  const project = await projectWith(`${INSTALL}; ${more}`)
  await project.prepare()
  await project.commit(EDIT)
  await project.prepare()
  expect(project.runs()).toBe(1)
})

test('what a check or a worker writes reaches no other checkout', async () => {
  const project = await projectWith(INSTALL)
  const spoil = 'echo spoiled >> node_modules/dep/index.js; touch node_modules/extra'
  await project.prepare({ checks: [spoil] })
  const worker = await project.prepare({ checkout: 'reopened' })
  execaSync('sh', ['-c', spoil], { cwd: worker.cwd })
  const { results } = await project.prepare({
    checks: ['! grep spoiled node_modules/dep/index.js && test ! -e node_modules/extra'],
  })
  expect([results[1].outcome, project.runs()]).toEqual(['passed', 1])
})

const FETCH = `for cache in "$GOMODCACHE" "$npm_config_cache" "$XDG_CACHE_HOME/tool" "$PLAYWRIGHT_BROWSERS_PATH/b-1"; do
  mkdir -p "$cache" && cat package-lock.json >> "$cache/dep"; done`

const FOLDERS = Object.values(cacheVariables('.git/caches')).filter((value) => value.includes('/'))
const MARK = `for cache in ${FOLDERS.join(' ')} $TMPDIR; do mkdir -p $cache && touch $cache/marker; done`
const UNMARKED = '! find .git $TMPDIR -name marker | grep .'

test('what a check or a worker writes into a package cache reaches no other checkout, second try or install', async () => {
  const project = await projectWith(FETCH)
  const { results } = await project.prepare({
    checks: [`${UNMARKED} || exit 0; ${MARK}; false`],
    secondTry: true,
  })
  expect(results[1].outcome).toBe('failed')
  const worker = await project.prepare({ checkout: 'reopened' })
  execaSync('sh', ['-c', MARK], { cwd: worker.cwd })
  for (const changes of [{}, { 'package-lock.json': '2' }]) {
    await project.commit(changes)
    expect((await project.prepare({ checks: [UNMARKED] })).results[1].outcome).toBe('passed')
  }
})

test('dependencies that lie in a cache come with each copy, and downloads only with an install', async () => {
  const project = await projectWith(FETCH)
  const cached = ({ cwd }) => globSync('.git/caches/**/dep', { cwd }).map((file) => file.split('/')[2])
  await project.prepare()
  expect(cached(await project.prepare()).toSorted()).toEqual(['go', 'playwright', 'xdg'])
  await project.commit({ 'package-lock.json': '2' })
  const { read } = await project.prepare()
  expect([read('.git/caches/npm/dep'), project.runs()]).toEqual([`${FILES['package-lock.json']}2`, 2])
})

test("an install on a worker's commit starts with the earlier downloads, and adds nothing to them", async () => {
  const project = await projectWith(FETCH)
  await project.prepare()
  for (const lock of ['2', '3']) {
    const { read } = await project.prepare({ work: { 'package-lock.json': lock } })
    expect(read('.git/caches/npm/dep')).toBe(FILES['package-lock.json'] + lock)
  }
})

test.each(['.git/caches', '.git/caches/xdg'])('a link at %s brings nothing from outside', async (link) => {
  const project = await projectWith(
    `mkdir -p .git/caches ~/tool; touch ~/tool/private; rm -rf ${link}; ln -s ~ ${link}; ${INSTALL}`,
  )
  await project.prepare()
  expect(project.kept()).not.toEqual([])
  expect(execaSync('find', [project.home.environments, '-name', 'private']).stdout).toBe('')
})

test('scripts and links that name the checkout lead to the one that got the copy', async () => {
  const script = `echo "cat '$PWD/src/app.js'" > node_modules/show; chmod 555 node_modules/show`
  const project = await projectWith(`${INSTALL}; ${script}; ln -s "$PWD/src" node_modules/app`)
  await project.prepare()
  await project.commit(EDIT)
  const { results, read } = await project.prepare({ checks: ['node_modules/show'] })
  expect([results[1].output, read('node_modules/app/app.js').trim()]).toEqual(
    Array(2).fill(EDIT['src/app.js'].trim()),
  )
  expect(project.runs()).toBe(1)
})

test("a virtualenv with an editable install imports each checkout's own code", async () => {
  const python = whichCommandSync('python3', { path: '/usr/bin:/usr/local/bin:/opt/homebrew/bin' })
  needs(python, 'python3 is not installed.')
  // As an installer does it: a module with the path in it, compiled, and the version read from the source.
  const install = `${python} -m venv --without-pip .venv && cd .venv/lib/*/site-packages && root=$OLDPWD
    echo "import sys; sys.path.append('$root/src')" > finder.py && echo 'import finder' > app.pth
    mkdir app.dist-info && grep __version__ $root/src/app.py > app.dist-info/METADATA
    echo "{\\"dir_info\\": {\\"editable\\": true}, \\"url\\": \\"file://$root\\"}" > app.dist-info/direct_url.json
    $root/.venv/bin/python -c pass`
  const module = (version, answer) => ({ 'src/app.py': `__version__ = "${version}"\nanswer = ${answer}\n` })
  const project = await projectWith(install, module(1, 1))
  const ask = async () =>
    (await project.prepare({ checks: ['.venv/bin/python -c "import app; print(app.answer)"'] })).results[1]
      .output
  expect(await ask()).toBe('1')
  await project.commit(module(1, 2))
  expect([await ask(), project.runs()]).toEqual(['2', 1])
  await project.commit(module(2, 3))
  expect([await ask(), project.runs()]).toEqual(['3', 2])
})

test.each([
  ['fails', `${INSTALL}; false`],
  ['writes nothing in the checkout', 'true'],
  ['puts its path into a binary file', `${INSTALL}; printf '\\0%s' "$PWD" > node_modules/addon.node`],
  ['makes a pipe', `${INSTALL}; mkfifo node_modules/pipe`],
  ['prepares a database', `${INSTALL}; : npm run db:reset`],
  ['has a script start a database', `${INSTALL}; sh tool.sh`],
  ["installs into the machine's Python", `${INSTALL}; : pip install -e .`],
])('a setup command that %s runs in each checkout', async (_, command) => {
  const project = await projectWith(command, { 'tool.sh': 'false && docker compose up -d; true' })
  for (const checkout of ['new', 'new', 'reopened']) await project.prepare({ checkout })
  expect(project.runs()).toBe(3)
})

test('checkouts that are made together share one install', async () => {
  const project = await projectWith(`sleep 0.3; ${INSTALL}`)
  const checkouts = await Promise.all([1, 2, 3].map(() => project.prepare()))
  expect(checkouts.map(({ read }) => read('node_modules/dep/index.js'))).toEqual(
    Array(3).fill('{"dep": 1}\n'),
  )
  expect(project.runs()).toBe(1)
})

test('none is kept from a reopened checkout, or used with other variables', async () => {
  const project = await projectWith(INSTALL)
  await project.prepare({ checkout: 'reopened' })
  expect(project.kept()).toEqual([])
  await project.prepare({ checkout: 'ahead' })
  await project.prepare({ checkout: 'reopened' })
  expect(project.runs()).toBe(2)
  await project.prepare({ variables: { NODE_ENV: 'production' } })
  expect(project.runs()).toBe(3)
})

test('copies that were made ahead are private too, and each is used once', async () => {
  const project = await projectWith(`${INSTALL}; ln -s "$PWD/src" node_modules/app`)
  const spares = () => globSync('*/*/spare-*', { cwd: project.home.environments }).length
  await project.prepare({ checkout: 'ahead' })
  await project.commit(EDIT)
  for (const left of [3, 2, 1, 0, 0]) {
    const { cwd, read } = await project.prepare({ checkout: 'reopened' })
    expect([read('node_modules/dep/index.js'), read('node_modules/app/app.js'), spares()]).toEqual([
      FILES['package-lock.json'],
      EDIT['src/app.js'],
      left,
    ])
    writeFileSync(path.join(cwd, 'node_modules/dep/index.js'), 'spoiled')
  }
  expect(project.runs()).toBe(1)
})

test('an install that went wrong in silence is made again when a check fails, but only once', async () => {
  const project = await projectWith(`${INSTALL}; grep -q xx $COUNT && touch node_modules/native; true`)
  const outcome = async (check) =>
    (await project.prepare({ checks: [check], secondTry: true })).results[1].outcome
  expect([await outcome('test -e node_modules/native'), project.runs()]).toEqual(['flaky', 2])
  expect([await outcome('test -e node_modules/native'), await outcome('false')]).toEqual(['passed', 'failed'])
  expect(project.runs()).toBe(2)
})

test('a failing check costs no install once the checks have passed with that environment', async () => {
  const project = await projectWith(INSTALL)
  for (const check of ['true', 'false']) await project.prepare({ checks: [check], secondTry: true })
  expect(project.runs()).toBe(1)
})

test.each([
  ['a package script migrates', INSTALL, { lines: ['prisma migrate reset'] }],
  ['a package script runs the migrations', INSTALL, { lines: ['typeorm migration:run'] }],
  ['it reads a script and may reach a service', `${INSTALL}; node src/app.js`, { hasPorts: true }],
])('none is kept where %s', async (_name, command, environment) => {
  const project = await projectWith(command)
  for (const _ of [1, 2]) await project.prepare(environment)
  expect(project.runs()).toBe(2)
})

test('an editable install that lists its packages runs again for a new one', async () => {
  const project = await projectWith(`${INSTALL}; touch node_modules/__editable___app_1_finder.py`, {
    'app/__init__.py': '',
  })
  const runs = []
  for (const changes of [{}, { 'app/more/a.py': '' }, { 'app_cli/a.py': '' }]) {
    await project.commit(changes)
    await project.prepare()
    runs.push(project.runs())
  }
  expect(runs).toEqual([1, 1, 2])
})

test.each(['~/.config/a', '"${HOME}/a"', '../../a', '/etc/a'])(
  'a command that names %s is kept for an hour',
  async (file) => {
    const project = await projectWith(`${INSTALL}; : ${file}`)
    await project.prepare()
    const record = path.join(project.home.environments, project.kept()[0], 'environment.json')
    const { madeAt, expiresAt } = JSON.parse(readFileSync(record, 'utf8'))
    expect(expiresAt - madeAt).toBe(3_600_000)
  },
)

test('a lack of room is not remembered, and spares give way to any environment', async () => {
  const project = await projectWith(`${INSTALL}; head -c 400000 /dev/zero > node_modules/large`)
  for (const limitBytes of [1, 1e9, 1e9]) await project.prepare({ limitBytes })
  expect(project.runs()).toBe(2)
  await project.prepare({ checkout: 'ahead', folder: path.join(project.home.environments, '2') })
  await trimEnvironments(project.home.environments, 1.3e6)
  expect([project.kept().length, globSync('*/*/spare-*', { cwd: project.home.environments }).length]).toEqual(
    [2, 1],
  )
})

test('a damaged environment is replaced', async () => {
  const project = await projectWith(INSTALL)
  await project.prepare()
  rmSync(path.join(project.home.environments, project.kept()[0], 'files'), { recursive: true })
  for (const _ of [1, 2, 3])
    expect((await project.prepare()).read('node_modules/dep/index.js')).toContain('dep')
  expect(project.runs()).toBe(3)
})

test('the disk is bounded: the one used longest ago goes, and an old one, and a large one is not kept', async () => {
  const project = await projectWith(`${INSTALL}; head -c 400000 /dev/zero > node_modules/large`)
  const prepare = (N) => project.prepare({ limitBytes: 1e6, variables: { N } })
  for (const N of ['a', 'b', 'a', 'c', 'a']) await prepare(N)
  expect([project.runs(), project.kept().length]).toEqual([3, 2])

  const record = path.join(project.home.environments, project.kept()[0], 'environment.json')
  writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), expiresAt: 0 }))
  await trimEnvironments(project.home.environments, 1e6)
  expect(project.kept()).toHaveLength(1)

  const before = project.kept()
  await project.prepare({ limitBytes: 300_000 })
  expect(project.kept()).toEqual(before)
})

test('downloads count towards the same bound', async () => {
  const project = await projectWith(
    `${INSTALL}; mkdir -p $PIP_CACHE_DIR; head -c 400000 /dev/zero > $PIP_CACHE_DIR/large`,
  )
  await project.prepare()
  expect(project.kept()).toHaveLength(2)
  await trimEnvironments(project.home.environments, 300_000)
  expect(project.kept()).toEqual([expect.not.stringContaining('caches')])
})
