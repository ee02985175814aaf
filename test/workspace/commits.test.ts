// Every key here is made up, and is put together at run time so that no scanner takes it for a real one.
import { execFileSync } from 'node:child_process'
import { generateKeyPairSync, randomBytes } from 'node:crypto'
import { existsSync, readdirSync, symlinkSync, truncateSync, utimesSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { markWorktreesRestored } from '../../server/src/backup/worktrees.ts'
import { openNotebook } from '../../server/src/workspace/notebook.ts'
import { WORDS } from '../../server/src/memory/words.ts'
import { sweepLeftOut } from '../../server/src/workspace/worktree/left-out.ts'
import { openWorkspace } from '../../server/src/workspace/workspace.ts'
import { everyObject, existingProject, git, lacks, read, worktreeIn, write } from './fixture.ts'

const STRIPE = ['sk', 'live', '51Hq8ZtKd93mVbX07LwPe4RcYa'].join('_')
const GITHUB = ['ghp', 'R7c2Lq9ZtKd93mVbX07LwPe4RcYaU5nJ1sDf'].join('_')
const { privateKey } = generateKeyPairSync('ed25519')
const PEM = privateKey.export({ type: 'pkcs8', format: 'pem' }) as string

const opened = async (files?, source?) => worktreeIn(await existingProject(files), source)

describe('secrets', () => {
  test('a file that adds one is held back, and reaches no object', async () => {
    const { path, save, mirror } = await opened({ 'app.js': 'one\n' })
    const leaks = {
      '.env': `PORT=1\r\nSTRIPE_KEY=${STRIPE}\r\n`,
      'api/.env.local': '\uFEFFexport DB_PASSWORD="tr0ub4dor-and-3"\n',
      'app.js': `one\nconst token = '${GITHUB}'\n`,
      'ci.yml': 'url: postgres://app:Zq81kfLw03@db.shop.io/app\n',
      id_ed25519: PEM,
      'late.txt': `${'x\n'.repeat(600_000)}${STRIPE}`,
      'wide.ps1': Buffer.from(`\uFEFF$env:KEY = "${STRIPE}"`, 'utf16le'),
    }
    write(path, { ...leaks, 'work.js': 'work\n' })
    const { paths, held } = await save()
    expect(paths).toEqual(['work.js'])
    expect(held.map((file) => `${file.path}:${file.detail}`).sort()).toEqual([
      '.env:2',
      'api/.env.local:1',
      'app.js:2',
      'ci.yml:1',
      'id_ed25519:2',
      'late.txt:600001',
      'wide.ps1:1',
    ])
    expect(everyObject(mirror)).not.toMatch(/sk_live|ghp_|tr0ub|Zq81|PRIVATE KEY/)
  })

  test('a key store is held back, unless it is public, for tests, or only moved', async () => {
    const { path, save } = await opened({ 'old.jks': '\0old' })
    const fine = ['android/debug.keystore', 'test/server.p12', 'truststore.jks']
    write(
      path,
      Object.fromEntries([...fine, 'app/release.keystore', 'Site.PFX'].map((file) => [file, `\0${file}`])),
    )
    write(path, { 'old.jks': null, 'keys/old.jks': '\0old' })
    expect((await save()).said).toEqual(['secret Site.PFX', 'secret app/release.keystore'])
  })

  test('placeholders, local passwords and what the repository already holds pass', async () => {
    const { path, save } = await opened({ 'old.js': `key = '${STRIPE}'\n` })
    const files = {
      '.env': 'PORT=3000\nNODE_ENV=development\n',
      '.env.example': `STRIPE_KEY=sk_live_${'x'.repeat(24)}\nSECRET=change-me-please\n`,
      'README.md': 'postgres://user:password@db.example.com/app, or Bearer YOUR_TOKEN_GOES_HERE_123\n',
      'compose.yml': 'url: postgres://app:s3cr3tpw1@db:5432/app\n',
      'new.js': `key = '${STRIPE}'\n`,
      'old.js': `// moved\nkey = '${STRIPE}'\n`,
    }
    write(path, files)
    expect(await save()).toMatchObject({ paths: Object.keys(files), held: [] })
  })

  test('credential files, and random values under secret names, are held back in any format', async () => {
    const { path, save } = await opened()
    const random = ['k8Zr2LmN5v', 'T1xKd7Pw3Hs9C'].join('')
    const leaks = {
      '.env': 'DB_PASSWORD=sunflowerpie\r\n',
      '.env.development': `API_SECRET=${random}`,
      '.dev.vars': `SESSION_SECRET=${random}`,
      '.npmrc': '//registry.npmjs.org/:_authToken=3f9c2b7e-81d4-4a6b-9c0e-5d7a1b2c8e4f',
      '.netrc': 'machine api.shop.io login me password sunflowerpie',
      '.pgpass': 'db:5432:*:app:sunflowerpie',
      '.pypirc': '[pypi]\npassword = sunflowerpie',
      '.git-credentials': 'https://me:sunflowerpie@git.shop.io',
      '.docker/config.json': `{"auths":{"shop.io":{"auth":"${btoa('me:sunflowerpie')}"}}}`,
      'prod.tfvars': 'db_password = "sunflowerpie"',
      'secrets.yml': `SECRET_KEY: ${random}`,
      'config/master.key': '3f9c2b7e81d44a6b9c0e5d7a1b2c8e4f\n',
      'app.json': `{"db":"Server=db;Password=${random};"}`,
      'pod.yaml': `- name: MAIL_KEY\n  value: ${random}`,
      'settings.xml': `<password>${random}</password>`,
      'src/mail.py': `smtp.login(user, password="${random}")`,
      'settings.py': `SECRET_KEY = '${random}'`,
      'db.js': `connect('postgres://app:${random}@db.prod.internal/app')`,
    }
    const honest = {
      'a/.env': 'AUTH_PROVIDER=keycloak\nDB_PASSWORD=postgres\nTOKEN=\nSECRET=changeme\n',
      'a/.npmrc': '//registry.npmjs.org/:_authToken=${NPM_TOKEN}\nalways-auth=true',
      'a/.pypirc': 'username = __token__\npassword = <your token>',
      'a/.env.development': `DB_PASSWORD=sunflowerpie\nNEXT_PUBLIC_KEY=${random}`,
      'a/secrets.yml': `secretKey: db-password\ntoken: <%= ENV["T"] %>\npassword: ENC[AES256_GCM,data:${random}]`,
      'a/ci.yml': `token: \${{ secrets.T }}\nkey: ${random}\npassword: sunflowerpie\nsecret: k8s-oauth2-s3-v2`,
      'a/app.config': '<assemblyIdentity publicKeyToken="b77a5c561934e089" />',
      'a/config.js': 'export default { apiKey: readS3OAuth2KeyV2 }',
      'a/locales/credentials.json': '{"password": "Kennwort"}',
      'a/test/reply.json': `{"token": "${random}"}`,
    }
    write(path, { ...leaks, ...honest })
    const { paths, held } = await save()
    expect(paths).toEqual(Object.keys(honest).sort())
    expect(held.map((file) => file.path).sort()).toEqual(Object.keys(leaks).sort())
  })

  test('an approval is for that content alone, and lets no .env in', async () => {
    const { path, save } = await opened()
    write(path, { '.env': `KEY=${STRIPE}`, 'test/.env': `KEY=${GITHUB}`, 'test/key.pem': PEM })
    const [env, fixture, key] = (await save()).held
    const decided = await save({ approved: [env.id, fixture.id], declined: [key.id] })
    expect(decided).toMatchObject({
      paths: ['test/.env'],
      held: [],
      said: ['secret .env', 'secret test/key.pem'],
    })
    write(path, { 'test/.env': `KEY=${STRIPE}` })
    expect((await save()).held).toMatchObject([{ path: 'test/.env' }])
  })

  test("a copied file's content, or a value from Echelon's environment, is held under any name", async () => {
    const project = await existingProject({ '.gitignore': '.env.test\nlicence.bin\n' })
    write(project.checkout, { '.env.test': 'API_SECRET=9f8e7d6c5b4a\n', 'licence.bin': randomBytes(64) })
    const repository = openWorkspace(project.home, project.env, ['hunter2-hunter3']).open(project.project)
    const { path, save } = await worktreeIn(
      { ...project, repository },
      { copy: ['.env.test', 'licence.bin'] },
    )
    write(path, { 'a.js': "use('9f8e7d6c5b4a')", 'c.js': "use('hunter2-hunter3')" })
    execFileSync('cp', ['licence.bin', 'b.dat'], { cwd: path })
    expect(await save()).toMatchObject({ paths: [], said: ['copy a.js', 'copy b.dat', 'secret c.js'] })
  })
})

describe('limits', () => {
  test('a large file and a flood of files are held back, and the work beside them is not', async () => {
    const { path, save, mirror } = await opened({ '.gitignore': '*.log\n', 'src/a.js': 'a' })
    const flood = Array.from({ length: 2100 }, (_, at) => [`venv/lib/${at % 10}/${at}.py`, `${at}`])
    write(path, { ...Object.fromEntries(flood), 'dump.bin': '', 'src/new/b.js': 'b' })
    truncateSync(`${path}/dump.bin`, 26_000_000)
    const { paths, held } = await save()
    expect(paths).toEqual(['src/new/b.js'])
    expect(held).toMatchObject([
      { path: 'dump.bin', reason: 'large', detail: '26 MB > 25 MB' },
      { path: 'venv/', reason: 'flood', detail: '2100, 1 MB' },
    ])
    expect(everyObject(mirror).length).toBeLessThan(5000)
    expect((await save({ approved: [held[0].id] })).paths).toEqual(['dump.bin', 'src/new/b.js'])
  })
})

test.skipIf(lacks('python3'))('a virtual environment of any size and name is held back', async () => {
  const { path, save } = await opened()
  execFileSync('python3', ['-m', 'venv', '--without-pip', 'tools/py'], { cwd: path })
  // From Python 3.13 on, it ignores itself.
  write(path, { 'tools/py/.gitignore': '', 'tools/run.py': 'run' })
  expect(await save()).toMatchObject({ paths: ['tools/run.py'], said: ['venv tools/py/'] })
})

test('a link that works only on this machine is held back', async () => {
  const { path, save, checkout } = await opened()
  const local = { absolute: `${path}/a.txt`, around: '../w/a.txt', checkout: `${checkout}/a.txt` }
  const portable = { beside: '../shared/a.txt', relative: 'a.txt', system: '/dev/null' }
  for (const [name, target] of Object.entries({ ...local, ...portable }))
    symlinkSync(target, `${path}/${name}`)
  expect(await save()).toMatchObject({
    paths: Object.keys(portable),
    said: Object.keys(local).map((name) => `link ${name}`),
  })
})

describe('ignored files', () => {
  test("a path is ignored wherever the user's git ignores it", async () => {
    const project = await existingProject({ 'tracked.local': 'a' })
    write(project.root, { '.config/git/ignore': '*.local\r\n' })
    write(project.checkout, { '.git/info/exclude': '/notes.txt\nmine.js', 'notes.txt': 'mine' })
    const { path, save } = await worktreeIn(project)
    write(path, { 'notes.txt': 'x', 'new.local': 'x', 'tracked.local': 'b', 'mine.js': 'x' })
    expect(git(path, 'status', '--porcelain')).toBe('M tracked.local')
    expect(await save()).toMatchObject({
      paths: ['tracked.local'],
      said: ['ignored mine.js', 'ignored new.local', 'ignored notes.txt'],
    })

    write(project.root, { '.gitconfig': '[core]\nexcludesFile = ~/rules\n', rules: 'later.txt\n' })
    write(path, { 'later.txt': 'x' })
    expect((await save()).paths).toEqual(['new.local', 'tracked.local'])
  })

  test("lifting a rule does not let a merge overwrite the user's ignored file", async () => {
    const project = await existingProject({ '.gitignore': 'settings.json\n' })
    write(project.checkout, { 'settings.json': 'mine', 'data/.gitignore': '*', 'data/db': 'mine' })
    const { path, save } = await worktreeIn(project)
    write(path, { '.gitignore': '', 'settings.json': 'x', 'data/db': 'x' })
    expect(await save()).toMatchObject({
      paths: ['.gitignore'],
      said: ['overwrite data/db', 'overwrite settings.json'],
    })
  })

  test('ignored source is named, and ignored output by its folder', async () => {
    const rules = 'lib/\nbuild/\ndist/\ncoverage/\n*.log\n*.local.js\n'
    const { path, save } = await opened({ '.gitignore': rules, 'src/cart.ts': '', 'shop/pay.py': '' })
    const sources = [
      'build/release.py',
      'config.local.js',
      'dist/tax.js',
      'lib/price.js',
      'src/build/plan.ts',
    ]
    const output = [
      'dist/cart.js',
      'dist/chunk-1.js',
      'lib/cart.js',
      'lib/cart.d.ts',
      'build/shop/pay.py',
      'build/out.js',
      'coverage/sorter.js',
      'run.log',
    ]
    write(path, Object.fromEntries([...sources, ...output].map((file) => [file, 'x'])))
    write(path, { 'src/cart.ts': "import { tax } from '../dist/tax.js'\n" })
    expect((await save()).said).toEqual([
      ...sources.map((file) => `ignored ${file}`),
      'output build/',
      'output dist/',
    ])
  })

  test('a file written by hand among build output is named and kept, unless the setup wrote it', async () => {
    const { path, save, repository, home } = await opened({
      '.gitignore': 'dist/\nout/\n',
      'package.json': '{}',
    })
    write(path, { 'out/a.html': 'x', 'dist/a.html': 'x' })
    await repository.markPrepared('w')
    const written = ['dist/index.html', 'dist/package.json', 'dist/types.d.ts']
    write(path, Object.fromEntries([...written, 'dist/a.map'].map((file) => [file, 'x'])))
    expect((await save()).notes).toEqual([
      { path: 'dist/', reason: 'output', detail: 'index.html, package.json, types.d.ts' },
    ])
    await repository.removeWorktree('w')
    expect(written.map((file) => read(home.leftOut, 'w', file))).toEqual(['x', 'x', 'x'])
  })

  test('an ignored file of any kind is named and kept, unless a tool left it', async () => {
    const rules = '/*\n!.gitignore\n'
    const { path, save, repository, home } = await opened({ '.gitignore': rules })
    const work = [
      'bin/deploy',
      'data/words.txt',
      'lib/mail.erb',
      'lib/schema.prisma',
      'public/logo.png',
      'rates.csv',
    ]
    const left = [
      'a.o',
      'a.log.1',
      'a-1.0.tgz',
      '.coverage',
      'junit.xml',
      'db-wal',
      '.next/a.png',
      'build/a.pdf',
      'logs/a.txt',
    ]
    const many = (folder) => Array.from({ length: 250 }, (_, at) => `${folder}/${at}.png`)
    write(
      path,
      Object.fromEntries([...work, ...left, ...many('icons'), ...many('dist')].map((file) => [file, 'x'])),
    )
    write(path, { program: '\x7FELF', '.bashrc': '' }, 0o755)
    expect((await save()).said).toEqual([
      ...[...work, 'icons/'].sort().map((file) => `ignored ${file}`),
      'output build/',
      'output dist/',
    ])
    await repository.removeWorktree('w')
    expect(work.map((file) => read(home.leftOut, 'w', file))).toEqual(work.map(() => 'x'))
    expect(readdirSync(`${home.leftOut}/w/icons`)).toHaveLength(250)
  })

  test("Echelon's own notes stay out of a path that the user ignores or filters", async () => {
    const { repository, base, checkout } = await existingProject({
      '.gitattributes': 'CHANGELOG.md filter=git-crypt',
    })
    write(checkout, { '.git/info/exclude': 'MEMORY.md' })
    const edit = () => new Map([['a', 'text']])
    const { commit, refused } = await (
      await openNotebook(repository, base)
    ).write({ memory: edit, changelog: edit, issues: edit }, { say: WORDS.en, time: 1e12, message: 'Notes' })
    expect(refused.map((file): string => basename(file)).sort()).toEqual(['CHANGELOG.md', 'MEMORY.md'])
    expect(await repository.changes(base, commit)).toMatchObject([{ path: 'ISSUES.md' }])
  })
})

describe("the setup command's files", () => {
  async function prepared() {
    const files = { 'package.json': '{}', '.env.test': 'A=1', 'stamp.txt': '1', 'old.txt': '' }
    const worktree = await opened(files)
    write(worktree.path, {
      '.env': 'A=1',
      'package-lock.json': '{}',
      'schema.txt': 's',
      'stamp.txt': '2',
      'old.txt': null,
    })
    await worktree.repository.markPrepared('w')
    return worktree
  }

  test('stay out, until the worker changes or names one', async () => {
    const { path, save } = await prepared()
    expect((await save()).paths).toEqual([])
    write(path, {
      'package.json': '{"name":"shop"}',
      'package-lock.json': '{}',
      'stamp.txt': '3',
      '.env': 'A=2',
    })
    expect(await save()).toMatchObject({
      paths: ['package.json', 'stamp.txt'],
      said: ['setup .env', 'setup old.txt', 'setup package-lock.json', 'setup schema.txt'],
    })
    expect((await save({ include: ['./schema.txt'] })).paths).toContain('schema.txt')
  })

  test('work from before the setup stays work, and a setup that was cut off adds nothing to it', async () => {
    const { path, save, repository } = await opened()
    write(path, { 'a.txt': 'work' })
    for (const finished of [false, true]) {
      await repository.markPreparing('w')
      write(path, { [`made-${finished}`]: 'setup' })
      await repository.markPrepared('w', { finished })
      expect(await repository.isPrepared('w')).toBe(finished)
      expect((await save()).paths).toEqual(['a.txt'])
    }
  })

  test('after a restore the setup runs again, and the work is still told from its files', async () => {
    const { path, save, repository } = await prepared()
    write(path, { 'a.txt': 'work', 'stamp.txt': '3', '.env': 'A=2' })
    const before = await save()
    await markWorktreesRestored(resolve(path, '../../..'))
    expect(await repository.isPrepared('w')).toBe(false)
    await repository.markPreparing('w')
    write(path, { 'schema.txt': 'made again' })
    await repository.markPrepared('w')
    expect(await repository.isPrepared('w')).toBe(true)
    expect(before.paths).toEqual(['a.txt', 'stamp.txt'])
    expect(await save()).toEqual(before)
  })

  test('a lock file goes with a new dependency', async () => {
    const { path, save } = await prepared()
    write(path, { 'package.json': '{"dependencies":{"left-pad":"1"}}' })
    expect((await save()).paths).toEqual(['package-lock.json', 'package.json'])
  })
})

test('what no commit holds outlives its worktree for 30 days', async () => {
  const { path, save, repository, home, root } = await opened({ '.gitignore': 'lib/' })
  write(root, { private: 'outside' })
  write(path, { '.env': `KEY=${STRIPE}`, 'lib/a.js': 'a', 'lib/b.js': 'b', 'work.js': 'w' })
  await save()
  write(path, { 'lib/b.js': null })
  symlinkSync(`${root}/private`, `${path}/lib/b.js`)
  await repository.removeWorktree('w')
  await sweepLeftOut(home)
  expect(readdirSync(`${home.leftOut}/w`, { recursive: true, encoding: 'utf8' }).sort()).toEqual([
    '.env',
    'lib',
    'lib/a.js',
  ])
  expect(read(home.leftOut, 'w/lib/a.js')).toBe('a')
  const old = new Date(Date.now() - 31 * 86_400_000)
  utimesSync(`${home.leftOut}/w`, old, old)
  await sweepLeftOut(home)
  expect(existsSync(`${home.leftOut}/w`)).toBe(false)
})
