import path from 'node:path'
import { expect, test } from 'vitest'
import { offerFor } from '../../server/src/guidance/commands/offer.ts'

/** The setup command, then the checks. */
async function offered(files: Record<string, string>, folder = '') {
  const all = Object.keys(files).flatMap((name) =>
    name.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/')),
  )
  const committed = {
    list: async (folders) =>
      [...new Set(all)].filter((name) => folders.includes(path.dirname(name).replace(/^\.$/, ''))),
    read: async (names) => new Map(names.map((name) => [name, files[name]])),
  }
  const offer = await offerFor(committed, folder)
  return offer && [offer.setup, ...offer.checks]
}

const node = (scripts, more = {}) => ({
  'package.json': JSON.stringify({ scripts, devDependencies: {}, ...more }),
})
const TESTED = node({ test: 'vitest' })
const workflow = (on, job) => `on: ${on}\njobs:\n  one: ${JSON.stringify(job)}`
const steps = (...runs) => ({ steps: runs.map((run) => ({ run })) })
const ci = (...runs) => ({ '.github/workflows/ci.yml': workflow('[push]', steps(...runs)) })
const PYTHON = '[project]\nname = "a"\n'
const VENV = 'python3 -m venv .venv && .venv/bin/pip install'

test.each([
  [{ ...TESTED, 'package-lock.json': '' }, ['npm ci', 'npm test']],
  [TESTED, ['npm install --no-package-lock', 'npm test']],
  [{ 'package.json': '{"scripts":{"test":"node --test"}}' }, [null, 'npm test']],
  [{ ...TESTED, 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile', 'pnpm test']],
  [{ ...TESTED, 'yarn.lock': '' }, ['yarn install --frozen-lockfile', 'yarn test']],
  [
    { ...node({}, { packageManager: 'yarn@4.1.0' }), 'yarn.lock': '', 'pnpm-lock.yaml': '' },
    ['yarn install --immutable'],
  ],
  [{ ...TESTED, 'bun.lock': '' }, ['bun install --frozen-lockfile', 'bun run test']],
  [
    { 'pyproject.toml': `${PYTHON}[dependency-groups]\ntest = ["pytest"]`, 'uv.lock': '' },
    ['uv sync --locked --group test', 'uv run --no-sync pytest'],
  ],
  [
    { 'pyproject.toml': '[tool.poetry.group.dev.dependencies]\npytest = "*"' },
    ['POETRY_VIRTUALENVS_IN_PROJECT=true poetry install', 'poetry run pytest'],
  ],
  [
    { 'pyproject.toml': `${PYTHON}[project.optional-dependencies]\ntests = ["pytest"]\ndocs = []` },
    [`${VENV} -e '.[tests]'`, '.venv/bin/python -m pytest'],
  ],
  [
    { 'setup.py': '', 'tests/requirements.txt': 'pytest' },
    [`${VENV} -e . -r tests/requirements.txt`, '.venv/bin/python -m pytest'],
  ],
  [
    { 'requirements.txt': 'django', 'manage.py': '' },
    [`${VENV} -r requirements.txt`, '.venv/bin/python manage.py test'],
  ],
  [
    { 'go.mod': 'module a\nrequire b v1' },
    ['go mod download && (go vet ./...; go test -exec true ./... || true)', 'go vet ./...', 'go test ./...'],
  ],
  [{ 'Cargo.toml': '[workspace]', 'Cargo.lock': '' }, ['cargo fetch --locked', 'cargo test --workspace']],
  [
    { 'pom.xml': '', mvnw: '', 'build.gradle': '' },
    ['./mvnw -B --fail-never dependency:go-offline', './mvnw -B verify'],
  ],
  [
    { 'build.gradle.kts': '', gradlew: '' },
    ['(./gradlew --no-daemon testClasses || true)', './gradlew --no-daemon check'],
  ],
  [
    { Makefile: 'lint test: build\n\t./run $@\nbuild:\n\tcc a.c' },
    [null, 'make build', 'make lint', 'make test'],
  ],
  [{ 'README.md': '' }, null],
  [
    { 'package.json': '{', 'pyproject.toml': '[', '.gitlab-ci.yml': ': [', '.github/workflows/a.yml': '- 1' },
    null,
  ],
])('%j', async (files, commands) => {
  expect(await offered(files)).toEqual(commands)
})

test.each([
  'echo "Error: no test specified" && exit 1',
  'jest --watchAll',
  'tsc -w',
  'vitest watch',
  'nodemon --exec mocha',
  'eslint --fix .',
  'jest && npm publish',
  'jest && npm run ship',
  'run-s unit deploy',
  'node scripts/deploy.js',
  './deploy.sh',
  'concurrently "tsc --watch" jest',
  'jest && git push origin main',
])('the script %j is not offered', async (script) => {
  expect(await offered({ ...node({ test: script, ship: 'vercel --prod' }), ...ci('npm test') })).toEqual([
    'npm install --no-package-lock',
  ])
})

test.each([
  'test: push\npush:\n\tdocker push me/app',
  'test:\n\t$(MAKE) up\nup:\n\t@kubectl apply -f .',
  'TOOL = cargo watch\ntest:\n\t$(TOOL) -x test',
])('the Makefile %j offers nothing', async (Makefile) => {
  expect(await offered({ Makefile })).toBeNull()
})

test('what the CI runs on each change decides the checks', async () => {
  const scripts = {
    build: 'tsc',
    lint: 'eslint',
    'check:types': 'tsc',
    format: 'prettier -w .',
    test: 'jest',
    'lint:old': 'x',
    deploy: 'x',
  }
  const files = {
    ...node(scripts),
    'package-lock.json': '',
    ...ci(
      'npm ci\nnpm run check:types && npm run format',
      'npm run deploy',
      'cd docs\nnpm run build',
      'npm run ${{ matrix.a }}',
    ),
    '.github/workflows/tag.yml': workflow('{push: {tags: [v1]}}', steps('npm run lint:old')),
    '.github/workflows/live.yml': workflow('push', { environment: 'live', ...steps('npm run lint') }),
  }
  expect(await offered(files)).toEqual(['npm ci', 'npm run check:types', 'npm test'])
  expect(await offered({ 'pom.xml': '', ...ci('mvn -B test deploy') })).toEqual([
    expect.stringContaining('go-offline'),
    'mvn -B test',
  ])
  expect(await offered({ 'go.mod': '', Makefile: 'test:\n\tgo test -race', ...ci('make test') })).toEqual([
    expect.stringContaining('go mod download'),
    'go vet ./...',
    'make test',
  ])
})

test("GitLab's jobs are read, apart from those that deploy or wait for a person", async () => {
  const jobs = `
.base: &base
  before_script: [cargo fetch]
test:
  <<: *base
  script:
    - !reference [.base, before_script]
    - cargo fmt --check
    - cargo test --all-features
by-hand: {when: manual, script: cargo clippy}
ship: {stage: deploy, script: [cargo test, cargo publish]}`
  expect(await offered({ 'Cargo.toml': '', '.gitlab-ci.yml': jobs })).toEqual([
    'cargo fetch',
    'cargo fmt --check',
    'cargo test --all-features',
  ])
})

test("a workspace's package is installed by the root's lock file, and checked by its own scripts", async () => {
  const files = {
    ...node({ lint: 'x' }),
    'pnpm-workspace.yaml': '',
    'pnpm-lock.yaml': '',
    'apps/web/package.json': TESTED['package.json'],
    ...ci('pnpm lint'),
  }
  expect(await offered(files, 'apps/web')).toEqual(['pnpm install --frozen-lockfile', 'pnpm test'])
})
