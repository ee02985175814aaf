// The user's proxy here is the test's own, and leads every name to one server on loopback.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import net from 'node:net'
import path from 'node:path'
import { setImmediate } from 'node:timers/promises'
import tls from 'node:tls'
import { createMitmCA, disposeMitmCA } from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js'
import { secureContextFor } from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-leaf.js'
import { execa } from 'execa'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { createDownloads } from '../../server/src/sandbox/downloads.ts'
import { cacheVariables } from '../../server/src/workspace/caches.ts'
import { makeRepository } from '../support/git.ts'
import { place, put, reached, refused, sandboxTest } from './rig.ts'

const issuer = createMitmCA({})
afterAll(() => disposeMitmCA(issuer))

async function online(answer = (_, response) => response.end()) {
  const here = place()
  const requests = []
  const note = (request, response) => {
    requests.push(
      `${request.method} ${request.headers.host}${URL.parse(request.url)?.pathname ?? request.url}`,
    )
    answer(request, response)
  }
  const hosts = https.createServer(
    { SNICallback: (name, done) => done(null, secureContextFor(issuer, name)) },
    note,
  )
  const proxy = http.createServer(note).on('connect', (request, socket) => {
    if (request.headers['proxy-authorization'] !== `Basic ${btoa('me:word')}`) return socket.destroy()
    onTestFinished(() => socket.destroy())
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    return hosts.emit('connection', socket)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => proxy.close().closeAllConnections())
  here.env.HTTP_PROXY = `http://me:word@127.0.0.1:${proxy.address().port}`
  put(here.at('user/firm.pem'), issuer.certPem)
  put(
    here.at('user/.npmrc'),
    'cafile=~/firm.pem\n@firm:registry=https://npm.firm.test/\nupdate-notifier=false',
  )
  return { ...here, requests, confinement: { proxyKey: here.at('data/proxy.pem') } }
}

sandboxTest('a host that takes uploads gives downloads only, until it is approved', async () => {
  const { tryAll, requests, confinement } = await online()
  const curl = (rest) => `curl -sf ${rest}`
  const allowed = {
    package: curl('https://registry.npmjs.org/a'),
    own: curl('https://npm.firm.test/b'),
    'another name': curl('-H "Host: upload.pypi.org" https://pypi.org/c'),
    approved: curl('-X PUT -d x https://jsr.io/d'),
  }
  const denied = {
    npm: curl('-X PUT -d x https://registry.npmjs.org/a'),
    'npm in clear': curl('-X PUT -d x http://registry.npmjs.org/a'),
    'npm by tunnel': curl('-p -X PUT -d x http://registry.npmjs.org/a'),
    'own registry': curl('-X PUT -d x https://npm.firm.test/b'),
    gem: curl('-d x https://rubygems.org/api/v1/gems'),
    push: curl('-d x https://github.com/a/b.git/git-receive-pack'),
    'like a fetch': curl('-d x "https://github.com/a/b.git/git-receive-pack?/git-upload-pack"'),
    'with a body': curl('-X GET -d x https://registry.npmjs.org/a'),
    key: `cat ${confinement.proxyKey}`,
  }
  const output = await tryAll({ ...allowed, ...denied }, { ...confinement, hosts: ['jsr.io'] })
  expect(reached(output)).toEqual(Object.keys(allowed))
  expect(refused(output)).toEqual(Object.keys(denied))
  expect(requests).toEqual([
    'GET registry.npmjs.org/a',
    'GET npm.firm.test/b',
    'GET pypi.org/c',
    'PUT jsr.io/d',
  ])
})

sandboxTest('a host whose certificate the user does not trust is not downloaded from', async () => {
  const { at, run, requests, confinement } = await online()
  put(at('user/.npmrc'))
  const { all } = await run('curl -s https://registry.npmjs.org/a', confinement)
  expect(all).toMatch(/could not download from registry.npmjs.org: .*certificate/)
  expect(requests).toEqual([])
})

sandboxTest(
  'a connection that the host drops is dropped for the command too, so that it tries again',
  async () => {
    const { run, confinement } = await online((request, response) =>
      request.url === '/dropped' ? request.socket.destroy() : response.end('whole'),
    )
    const { all } = await run(
      'curl -s https://pypi.org/a; curl -s https://pypi.org/dropped; echo " $?"',
      confinement,
    )
    expect(all).toMatch(/^whole (52|56)$/)
  },
)

// npm does so with its look for a newer npm, after a short script.
test('a command that hangs up before the host is reached harms nothing, and the answer is dropped', async () => {
  const [dialling, dialled] = [Promise.withResolvers<void>(), Promise.withResolvers<net.Socket>()]
  const serve = createDownloads({ authority: issuer, roots: [issuer.certPem] }, () => {
    dialling.resolve()
    return dialled.promise
  })
  const portOf = async (server) => {
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    return server.address().port
  }
  const proxy = net.createServer((tunnel) => serve(tunnel, 'pypi.org', 443))
  const host = https.createServer({ SNICallback: (name, done) => done(null, secureContextFor(issuer, name)) })

  const port = await portOf(proxy)
  const command = tls.connect({ host: '127.0.0.1', port, servername: 'pypi.org', ca: issuer.certPem })
  command.write('GET /a HTTP/1.1\r\nHost: pypi.org\r\n\r\n')
  await dialling.promise
  await once(command.resume().end(), 'close')
  await setImmediate()

  dialled.resolve(net.connect(await portOf(host), '127.0.0.1'))
  const [, response] = await once(host, 'request')
  response.write('the start')
  await once(response, 'close')
  expect(response.writableEnded).toBe(false)
})

sandboxTest('npm installs and git clones through it', async () => {
  const { at, cwd, env, run, confinement } = await online((request, response) => {
    if (request.headers.host === 'github.com') return serveGit(request, response)
    const dist = { tarball: 'https://registry.npmjs.org/tiny.tgz' }
    const listing = { name: 'tiny', versions: { '1.0.0': { name: 'tiny', version: '1.0.0', dist } } }
    if (request.url.endsWith('.tgz')) return response.end(readFileSync(at('tiny.tgz')))
    return response.end(JSON.stringify(request.method === 'GET' ? listing : {}))
  })
  function serveGit(request, response) {
    const isFirst = request.method === 'GET'
    response.setHeader(
      'content-type',
      `application/x-git-upload-pack-${isFirst ? 'advertisement' : 'result'}`,
    )
    if (isFirst) response.write('001e# service=git-upload-pack\n0000')
    const args = ['upload-pack', '--stateless-rpc', ...(isFirst ? ['--advertise-refs'] : []), at('package')]
    void execa('git', args, {
      input: request,
      reject: false,
      encoding: 'buffer',
      stripFinalNewline: false,
    }).then(({ stdout }) => response.end(stdout))
  }
  await makeRepository(at('package'), {
    'package.json': JSON.stringify({ name: 'tiny', version: '1.0.0' }),
    'index.js': 'console.log(42)',
  })
  await execa('tar', ['czf', 'tiny.tgz', 'package'], { cwd: at('.') })
  put(path.join(cwd, 'package.json'), JSON.stringify({ dependencies: { tiny: '1' } }))
  Object.assign(env, cacheVariables(at('cache')))
  const command = 'npm install && node node_modules/tiny && git clone -q https://github.com/a/b && node b'
  const { all } = await run(command, { ...confinement, writable: [at('cache')] })
  expect(all).toMatch(/found 0 vulnerabilities\s+42\s+42/)
})
