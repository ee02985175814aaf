import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { probeSandbox } from '../../server/src/sandbox/probe.ts'
import { openSandbox } from '../../server/src/sandbox/sandbox.ts'
import { cacheVariables } from '../../server/src/workspace/caches.ts'
import { connect, NOTHING, place, put, reached, refused, sandboxTest, serve, tunnel } from './rig.ts'

sandboxTest(
  'a command writes only to its folders, and reads nothing that is hidden, whatever is approved',
  async () => {
    const { at, cwd, tryAll } = place()
    const secrets = ['data/keys.json', '.env', 'user/.ssh/id', 'user/.netrc', 'user/.config/gh/hosts.yml']
    for (const file of [...secrets, 'plain', 'user/notes', 'data/objects/a']) put(at(file), 'content')
    const allowed = {
      work: 'touch made',
      cache: `touch ${at('data/cache/a')}`,
      temp: 'touch "$TMPDIR/a"',
      plain: `grep content ${at('plain')} ~/notes`,
      readable: `grep content ${at('data/objects/a')}`,
    }
    const denied = {
      ...Object.fromEntries(secrets.map((file) => [file, `grep content ${at(file)}`])),
      link: `ln -s ${at('data/keys.json')} link; grep content link`,
      outside: `touch ${at('outside')}`,
      home: 'touch ~/outside',
      hidden: `touch ${at('data/outside')}`,
      objects: `touch ${at('data/objects/b')}`,
      signal: `kill -0 ${process.pid}`,
      environment: `cat /proc/${process.pid}/environ`,
    }
    const confinement = {
      approved: [at('.'), '~', '~/.ssh', at('data/keys.json')],
      hidden: [at('data'), at('.env')],
      writable: [at('data/cache')],
      readable: [at('data/objects')],
    }
    const output = await tryAll({ ...allowed, ...denied }, confinement)
    expect(reached(output)).toEqual(Object.keys(allowed))
    expect(refused(output)).toEqual(Object.keys(denied))
    expect(readdirSync(cwd)).toEqual(['link', 'made'])
    expect(readdirSync(at('data/cache'))).toEqual(['a'])
  },
)

sandboxTest('a sign-in that is replaced while a command runs stays hidden', async () => {
  const { at, cwd, run } = place()
  put(at('user/.claude.json'), 'old')
  const running = run('touch ready; until test -f go; do sleep 0.02; done; cat ~/.claude.json; echo over', {
    approved: ['~'],
  })
  await vi.waitUntil(() => existsSync(path.join(cwd, 'ready')), { timeout: 30_000 })
  put(at('new'), 'SECRET')
  renameSync(at('new'), at('user/.claude.json'))
  put(path.join(cwd, 'go'))
  const { all } = await running
  expect(all).toContain('over')
  expect(all).not.toContain('SECRET')
})

sandboxTest(
  "a command reaches its own servers and the project's ports, and no other of this machine",
  async () => {
    const { at, tryAll } = place()
    const [service, other, own] = [await serve('service'), await serve('other'), await serve('own')]
    const socket = await serve('socket', { path: at('s') })
    const ownServer = (address, get) =>
      `node -e "const s = require('http').createServer((_, r) => r.end()).listen(${address}, () => ${get}.on('response', () => process.exit()))"`
    const allowed = {
      service: `curl -s localhost:${service.port} | grep service`,
      'service by proxy': tunnel('127.0.0.1', service.port),
      'own port': ownServer(0, "require('http').get({ port: s.address().port })"),
      'own socket': ownServer("'$TMPDIR/s'", "require('http').get({ socketPath: s.address() })"),
    }
    const denied = {
      other: connect(other.port),
      'other by name': tunnel('localhost', other.port),
      'other by address': tunnel('127.0.0.1', other.port),
      'other by number': tunnel('2130706433', other.port),
      'other by mapped address': tunnel('[::ffff:127.0.0.1]', other.port),
      closed: connect(own.port),
      'closed by proxy': tunnel('127.0.0.1', own.port),
      socket: `curl -s --unix-socket ${at('s')} http://localhost/`,
    }
    const hosts = ['*', 'localhost', '127.0.0.1', '[::ffff:127.0.0.1]']
    const output = await tryAll(
      { ...allowed, ...denied },
      { approved: [at('.')], hosts, ports: [service.port, own.port], closed: [own.url] },
    )
    expect(reached(output)).toEqual(Object.keys(allowed))
    expect(refused(output)).toEqual(Object.keys(denied))
    expect([other, own, socket].flatMap(({ requests }) => requests)).toEqual([])
  },
)

sandboxTest(
  "registries and the project's hosts are reached through the user's proxy, and no others",
  async () => {
    const { at, env, run } = place()
    // It answers every request itself, so nothing leaves this machine.
    const proxy = await serve('')
    env.HTTP_PROXY = proxy.url.replace('//', '//me:PASSWORD@')
    put(at('user/.npmrc'), '@firm:registry=http://npm.firm.test/\n')
    const allowed = ['registry.npmjs.org', 'npm.firm.test', 'api.example.test', 'a.cloud.test']
    const all = [
      ...allowed,
      'other.test',
      'crates.io',
      'upload.pypi.org',
      'api.github.com',
      'company.cloud.test',
    ].map((host) => `http://${host}/`)
    const confinement = {
      hosts: ['api.example.test', '*.cloud.test'],
      closed: ['https://company.cloud.test'],
    }
    const { stdout } = await run(`curl -s ${all.join(' ')}; env`, confinement)
    expect(proxy.requests).toEqual(all.slice(0, allowed.length))
    expect(stdout).not.toContain('PASSWORD')
  },
)

sandboxTest("npm installs from the user's registry and tests, without seeing the user's token", async () => {
  const { at, cwd, env, run } = place()
  put(at('package/package.json'), JSON.stringify({ name: 'tiny', version: '1.0.0' }))
  put(at('package/index.js'), 'module.exports = 42')
  await execa('tar', ['czf', 'tiny.tgz', 'package'], { cwd: at('.') })
  const registry = await serve(({ url }) => {
    const version = { name: 'tiny', version: '1.0.0', dist: { tarball: `${registry.url}/tiny.tgz` } }
    const listing = { name: 'tiny', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }
    return url.endsWith('.tgz') ? readFileSync(at('tiny.tgz')) : JSON.stringify(listing)
  })
  const settings = [
    `registry=${registry.url}`,
    '//npm.firm.test/:_authToken=TOKEN',
    'update-notifier=false',
    'audit=false',
  ]
  put(at('user/.npmrc'), settings.join('\n'))
  const manifest = { dependencies: { tiny: '1' }, scripts: { test: `node -p "'got ' + require('tiny')"` } }
  put(path.join(cwd, 'package.json'), JSON.stringify(manifest))
  Object.assign(env, cacheVariables(at('cache')))
  const command = 'cat ~/.npmrc "$NPM_CONFIG_USERCONFIG"; npm install && npm test'
  const { all, exitCode } = await run(command, { writable: [at('cache')] })
  expect({ all, exitCode }).toEqual({ all: expect.stringContaining('got 42'), exitCode: 0 })
  expect(all).not.toContain('TOKEN')
  expect(readdirSync(at('cache/npm'))).toContain('_cacache')
})

sandboxTest('closing deletes the temporary folder, whatever was left in it', async () => {
  const { cwd, env } = place()
  const sandbox = await openSandbox({ cwd, env, confinement: NOTHING })
  onTestFinished(() => sandbox.close())
  const run = (command) => execa(sandbox.program, [...sandbox.args, command], { cwd, env, extendEnv: false })
  await run('cd "$TMPDIR"; mkdir a; echo kept > a/b; chmod 500 a')
  sandbox.refresh()
  expect((await run('cat "$TMPDIR/a/b"')).stdout).toBe('kept')
  await sandbox.close()
  expect(existsSync(path.dirname(sandbox.args[0]))).toBe(false)
})

test.runIf(process.platform === 'linux')(
  'the probe tells a missing bubblewrap from a forbidden one',
  async () => {
    const { at, env } = place()
    for (const name of ['bwrap', 'socat']) rmSync(at(`bin/${name}`), { force: true })
    expect(await probeSandbox(env)).toEqual({
      available: false,
      advice: expect.stringContaining('bwrap is not on PATH'),
      remedy: expect.stringContaining('apt install'),
    })
    for (const name of ['bwrap', 'socat']) put(at(`bin/${name}`), '#!/bin/sh\necho No permission >&2; exit 1')
    expect((await probeSandbox(env)).advice).toMatch(/No permission/)
  },
)
