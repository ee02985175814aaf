import { once } from 'node:events'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { request } from 'node:http'
import { createRequire } from 'node:module'
import path from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import WebSocket from 'ws'
import { until } from '../../scripts/rig/until.ts'
import { loadConfig } from '../../server/src/config/config.ts'
import { logOpener } from '../../server/src/runner/log/writer.ts'
import { preview } from '../../server/src/runner/preview/preview.ts'
import { spoolAt } from '../../server/src/runner/spool.ts'
import { unlessFailing } from '../../server/src/system/unless-failing.ts'
import { NOTHING, place, put, sandboxTest } from '../sandbox/rig.ts'
import { needs } from '../support/needs.ts'
import { scratchFolder } from '../support/scratch.ts'

const GRANT = 'the-grant'
const PUBLIC = 'https://box.tailnet.test:8443'
const WS = path.dirname(createRequire(import.meta.url).resolve('ws'))

/** An API opens its port first, and the page listens on IPv6 where it can, as Vite does. */
const APP = `
const http = require('http')
http.createServer((_, response) => response.end('{}')).listen(process.env.PORT)
const server = http.createServer(async (request, response) => {
  const own = 'http://' + request.headers.host
  if (request.url === '/quit') process.exit(0)
  if (request.url === '/away') return response.writeHead(302, { location: own + '/back?x=1' }).end()
  if (request.url === '/login') response.setHeader('set-cookie', ['sid=mine; Domain=localhost; Path=/', 'proxy=guess; Path=/x', 'echelon_preview_1=x'])
  if (request.url.startsWith('/echo')) {
    const body = await require('stream/consumers').text(request)
    return response.end(JSON.stringify({ url: request.url, body, ...request.headers }))
  }
  response.setHeader('content-type', 'text/html')
  response.write('한 <script src="' + own.slice(0, 12))
  setTimeout(() => response.end(own.slice(12) + '/app.js"></script>'), 20)
}).listen(5173, '::1').on('error', () => server.listen(5173, '127.0.0.1'))
const sockets = new (require(${JSON.stringify(WS)}).Server)({ noServer: true })
server.on('upgrade', (request, ...rest) => sockets.handleUpgrade(request, ...rest, (socket) => {
  socket.send(JSON.stringify([request.url, request.headers.cookie]))
  socket.on('message', (data) => socket.send('echo ' + data))
}))`

function prepare(files, given, confinement) {
  const { cwd, env } = place()
  for (const [name, text] of Object.entries(files)) put(path.join(cwd, name), text)
  const spool = spoolAt(scratchFolder(), 'job')
  mkdirSync(spool.folder, { recursive: true })
  const how = {
    command: 'node app.cjs',
    page: null,
    grant: GRANT,
    addresses: ['127.0.0.1'],
    server: 0,
    port: 0,
    isMovable: true,
    publicUrl: PUBLIC,
    idleMs: 600_000,
    totalMs: 600_000,
    ...given,
  }
  return { how, options: { cwd, env, confinement, timeoutMs: 1 }, spool }
}

function start(files, given = {}, confinement = { ...NOTHING, readable: [WS] }) {
  const { how, options, spool } = prepare(files, given, confinement)
  const control = new AbortController()
  const stopped = preview(
    how,
    options,
    { root: '', spool, mark: 'test', control },
    logOpener(spool, undefined)('run', null),
  )
  onTestFinished(async () => {
    control.abort()
    await stopped
  })
  const serving = async () => {
    const { port } = await until(() => unlessFailing(() => JSON.parse(readFileSync(spool.events, 'utf8'))))
    const cookie = `echelon_preview_${port}=${GRANT}`
    async function ask(url, headers = {}, body?) {
      const asked = request({
        host: '127.0.0.1',
        port,
        path: url,
        agent: false,
        method: body ? 'POST' : 'GET',
        headers: { cookie, ...headers },
      })
      const [response] = await once(asked.end(body), 'response')
      return {
        status: response.statusCode,
        headers: response.headers,
        text: Buffer.concat(await response.toArray()).toString(),
      }
    }
    return { port, cookie, ask }
  }
  return { cwd: options.cwd, stopped, serving }
}

sandboxTest(
  'an app is served to the holder of the grant alone, and gets no credential but its own',
  async () => {
    const { serving, stopped } = start({ 'app.cjs': APP })
    const { port, cookie, ask } = await serving()

    for (const [url, headers] of [
      ['/', { cookie: '' }],
      ['/', { cookie: `${cookie}x` }],
      ['/.echelon/open?grant=', {}],
      ['/.echelon/open?grant=the-gran', { cookie: '' }],
      ['/echo', { origin: 'http://127.0.0.1:1' }],
      ['/sw.js', { 'service-worker': 'script' }],
    ])
      expect((await ask(url, headers)).status).toBe(403)
    expect(
      await ask(`/.echelon/open?grant=${GRANT}`, { cookie: '', host: new URL(PUBLIC).host }),
    ).toMatchObject({
      status: 303,
      headers: {
        location: '/',
        'set-cookie': [`${cookie}; Path=/; HttpOnly; SameSite=Lax; Max-Age=600; Secure`],
      },
    })

    expect((await ask('/')).text).toBe(`한 <script src="http://127.0.0.1:${port}/app.js"></script>`)
    expect((await ask('/', { 'x-forwarded-proto': 'https' })).text).toContain(`${PUBLIC}/app.js`)
    expect((await ask('/away')).headers.location).toBe('/back?x=1')
    expect((await ask('/login')).headers['set-cookie']).toEqual(['sid=mine; Path=/', 'proxy=guess; Path=/x'])
    const credentials = {
      cookie: `proxy=real; ${cookie}; sid=mine; other=secret`,
      authorization: 'Basic cHJveHk6cGFzcw==',
      'tailscale-user-login': 'chair@example.com',
      'cf-access-jwt-assertion': 'token',
      'x-forwarded-access-token': 'token',
    }
    const { text } = await ask(
      '/echo/a%20b?c=1',
      { ...credentials, origin: PUBLIC, referer: `${PUBLIC}/cart`, 'x-forwarded-for': 'x' },
      'posted',
    )
    expect(JSON.parse(text)).toEqual({
      url: '/echo/a%20b?c=1',
      body: 'posted',
      host: 'localhost:5173',
      origin: 'http://localhost:5173',
      referer: 'http://localhost:5173/cart',
      cookie: 'sid=mine',
      connection: expect.any(String),
      'content-length': '6',
    })
    expect(JSON.parse((await ask('/echo', { authorization: 'Bearer own' })).text).authorization).toBe(
      'Bearer own',
    )

    const socketWith = (headers) => new WebSocket(`ws://127.0.0.1:${port}/live?x=1`, { headers })
    for (const headers of [{}, { cookie, origin: 'http://127.0.0.1:1' }])
      await expect(once(socketWith(headers), 'open')).rejects.toThrow('403')
    const socket = socketWith({ cookie })
    expect(String((await once(socket, 'message'))[0])).toBe('["/live?x=1",null]')
    socket.send('hi')
    expect(String((await once(socket, 'message'))[0])).toBe('echo hi')

    const closed = once(socket, 'close')
    await ask('/quit').catch(() => {})
    expect(await stopped).toBe('exited')
    await closed
    await expect(ask('/')).rejects.toThrow('ECONNREFUSED')
  },
)

test('with no sandbox it is reached too, and stops at its time though it is in use', async () => {
  const app = `require('http').createServer((_, response) => response.setHeader('content-type', 'text/html').end(process.env.HOST)).listen(process.env.PORT, process.env.HOST)`
  const { serving, stopped } = start({ 'app.cjs': app }, { totalMs: 3000 }, null)
  const { ask } = await serving()
  expect((await ask('/')).text).toBe('127.0.0.1')
  using _ = setInterval(() => void ask('/').catch(() => {}), 100)
  expect(await stopped).toBe('time')
})

sandboxTest('with no sandbox, an app that listens beyond loopback is stopped', async () => {
  needs(process.platform === 'linux', 'Only Linux can give this test a network of its own')
  const app = `require('http').createServer((_, response) => response.setHeader('content-type', 'text/html').end()).listen(5173, '0.0.0.0')`
  const given = prepare({ 'app.cjs': app }, { totalMs: 20_000 }, null)
  const privately = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent']
  const script = path.join(import.meta.dirname, 'exposed-preview.mjs')
  const { stdout } = await execa('bwrap', [...privately, process.execPath, script, JSON.stringify(given)])
  expect(stdout).toBe('exposed ECONNREFUSED')
})

test('a page that is only opened is served from its checkout, without what is hidden or outside, until it is left unused', async () => {
  const { cwd, serving, stopped } = start(
    { 'my page.html': 'Shop', 'css/a.css': 'b{}', '.env': 'KEY=1' },
    { page: 'my page.html', idleMs: 2000 },
  )
  put(path.join(cwd, '..', 'outside.txt'), 'outside')
  symlinkSync('../outside.txt', path.join(cwd, 'link.txt'))
  symlinkSync('.env', path.join(cwd, 'env.txt'))
  const { ask } = await serving()
  const { location } = (await ask(`/.echelon/open?grant=${GRANT}`)).headers
  expect(await ask(location)).toMatchObject({
    text: 'Shop',
    headers: { 'content-type': 'text/html; charset=utf-8' },
  })
  expect((await ask('/css/a.css?v=1')).text).toBe('b{}')
  for (const url of [
    '/.env',
    '/env.txt',
    '/link.txt',
    '/../outside.txt',
    '/%2e%2e/outside.txt',
    '/%',
    '/css/',
  ])
    expect((await ask(url)).status).toBe(404)
  // Those who are refused do not keep it alive.
  using _ = setInterval(() => void ask('/', { cookie: '' }).catch(() => {}), 100)
  expect(await stopped).toBe('idle')
})

test('a taken port is given up for another, unless a proxy depends on it', async () => {
  const page = [{ 'index.html': '' }, { page: 'index.html' }]
  const { port } = await start(page[0], page[1]).serving()
  expect((await start(page[0], { ...page[1], port }).serving()).port).not.toBe(port)
  expect(await start(page[0], { ...page[1], port, isMovable: false }).stopped).toBe('port_taken')
})

test.each([
  [{ ECHELON_PREVIEW_PORT: '7420' }, 'same as ECHELON_PORT'],
  [
    { ECHELON_PREVIEW_URL: 'https://Box.test:443/', ECHELON_PUBLIC_URL: 'https://box.test' },
    "the page's own address",
  ],
  [{ ECHELON_PREVIEW_URL: 'https://box.test/preview' }, 'no path'],
])("a preview is never put on the page's origin: %j", (settings, cause) => {
  const folder = scratchFolder()
  expect(() => loadConfig({ ECHELON_HOME: folder, ...settings }, folder)).toThrow(cause)
})
