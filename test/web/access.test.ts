import { mkdirSync, writeFileSync } from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { loadConfig } from '../../server/src/config/config.ts'
import { servePage } from '../../server/src/http/page.ts'
import { type Company, startCompany, until } from '../support/company.ts'
import { scratchFolder } from '../support/scratch.ts'

const tokenIn = (text: string) => /#login=(\w+)/.exec(text)?.[1] as string
const login = async (company: Company) => tokenIn(String((await company.cli(['login'])).stdout))

async function signIn(company: Company, token_hash: string) {
  const client = company.client(company.keys().publishableKey)
  const { error } = await client.auth.verifyOtp({ token_hash, type: 'magiclink' })
  return { client, refusal: error?.code }
}

/** `fetch` may not set Host, or ask for an upgrade. */
function statusOf(url: string, headers = {}) {
  return new Promise((resolve) => {
    http
      .get(url, { headers, agent: false }, (response) => resolve(response.resume().statusCode))
      .on('upgrade', (_, socket) => resolve(socket.destroy() && 101))
      .on('error', (error: NodeJS.ErrnoException) => resolve(error.code))
  })
}

test('a link signs in once and expires, and its session outlasts a restart and a flood of guesses', async () => {
  const company = await startCompany()
  const printed = await until(() => tokenIn(company.output()))
  const [second, stale] = [await login(company), await login(company)]

  const attempts = await Promise.all([printed, printed, second].map((token) => signIn(company, token)))
  expect(attempts.map(({ refusal }) => refusal ?? 'in').toSorted()).toEqual(['in', 'in', 'otp_expired'])
  await company.sql(`update auth_bridge.links set expires_at = now() - interval '1 second'`)
  expect((await signIn(company, stale)).refusal).toBe('otp_expired')
  const { client: chairman } = attempts[2]
  const wanted = { type: 'magiclink', email: company.keys().chairman.email } as const
  expect((await chairman.auth.admin.generateLink(wanted)).error?.code).toBe('not_admin')

  await company.stop()
  await company.start()
  const guesses = await Promise.all(Array.from({ length: 14 }, (_, guess) => signIn(company, `${guess}`)))
  expect(guesses.filter(({ refusal }) => refusal === 'over_request_rate_limit')).toHaveLength(4)
  const byPassword = await guesses[0].client.auth.signInWithPassword({
    email: wanted.email,
    password: 'guess',
  })
  expect(byPassword.error?.status).toBe(429)
  for (const _ of [1, 2]) expect((await chairman.auth.refreshSession()).error).toBeNull()
  expect((await chairman.from('company').select()).data).toHaveLength(1)
})

test('other sites and host names are refused, and only loopback is served until more is asked for', async () => {
  const company = await startCompany({}, { ECHELON_PUBLIC_URL: 'https://echelon.example/' })
  const { url, env } = company
  const { publishableKey } = company.keys()
  const lan = `http://127.0.0.2:${env.ECHELON_PORT}`
  const socket = `${url}/realtime/v1/websocket?apikey=${publishableKey}`
  const upgrade = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': Buffer.alloc(16).toString('base64'),
  }
  const both = async (headers) => [
    await statusOf(`${url}/config.json`, headers),
    await statusOf(socket, { ...upgrade, ...headers }),
  ]

  const proxied = { origin: 'https://echelon.example' }
  for (const own of [{}, { origin: url }, proxied, { ...proxied, host: 'echelon.example' }]) {
    expect(await both(own)).toEqual([200, 101])
  }
  for (const foreign of [
    { origin: 'https://other.example' },
    { origin: 'http://127.0.0.1:3000' },
    { origin: 'null' },
    { host: 'other.example' },
    { host: 'other.example', origin: 'http://other.example' },
  ]) {
    expect(await both(foreign)).toEqual([403, 403])
  }
  expect(await (await fetch(`${url}/config.json`)).json()).toEqual({ url: './', publishableKey })
  const { headers } = await fetch(`${url}/rest/v1/company`, { headers: { apikey: publishableKey } })
  expect(headers.get('access-control-allow-origin')).toBeNull()
  expect(headers.get('cache-control')).toBe('no-store')
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/)
  await until(() => company.output().includes('On a phone: https://echelon.example/#login='))

  // Only Linux has more than one loopback address.
  if (process.platform !== 'linux') return
  expect(await statusOf(`${lan}/health`)).toBe('ECONNREFUSED')
  await company.stop()
  Object.assign(env, { ECHELON_LAN: '127.0.0.2', ECHELON_PUBLIC_URL: '' })
  await company.start()
  expect(await statusOf(`${lan}/health`, { origin: lan })).toBe(200)
  await until(() =>
    company
      .output()
      .split(`On a phone: ${lan}/#login=`)[1]
      ?.match(/[█▀▄]{4}/),
  )
  // Opening the link on this machine does not use up the phone's.
  for (const [, token_hash] of [...company.output().matchAll(/#login=(\w+)/g)].slice(-2))
    expect(
      (await company.client(publishableKey).auth.verifyOtp({ type: 'magiclink', token_hash })).error,
    ).toBeNull()
})

test('the settings for getting in say what they allow', () => {
  const load = (settings) => loadConfig({ ECHELON_HOME: 'home', ...settings }, scratchFolder())
  expect(load({})).toMatchObject({ lan: null, publicUrl: null })
  expect(load({ ECHELON_LAN: 'ON' }).lan).toBe('0.0.0.0')
  expect(() => load({ ECHELON_LAN: 'yes' })).toThrow('ECHELON_LAN must be on, off or an IPv4 address')
  for (const address of ['http://a.example', 'https://a.example/echelon', 'a.example']) {
    expect(() => load({ ECHELON_PUBLIC_URL: address })).toThrow('must be an https:// address with no path')
  }
})

test('files are compressed and cacheable, none outside the page is served, and a missing build is explained', async () => {
  const folder = path.join(scratchFolder(), 'dist')
  const serve = servePage(folder)
  const get = (name, headers = {}) => serve(new Request(`http://localhost${name}`, { headers }))
  expect(await (await get('/'))!.text()).toContain('npm run build')

  const code = 'console.log(1)\n'.repeat(100)
  mkdirSync(path.join(folder, 'assets'), { recursive: true })
  for (const name of ['index.html', 'assets/a.js', '../secret']) writeFileSync(path.join(folder, name), code)
  const asset = (await get('/assets/a.js', { 'accept-encoding': 'br, gzip' }))!
  expect(gunzipSync(await asset.arrayBuffer()).toString()).toBe(code)
  expect(asset.headers.get('cache-control')).toContain('immutable')
  const index = (await get('/'))!
  expect([await index.text(), index.headers.get('cache-control')]).toEqual([code, 'no-cache'])
  expect((await get('/', { 'if-none-match': index.headers.get('etag') }))!.status).toBe(304)
  for (const name of ['/..%2fsecret', '/../secret', '/assets', '/%00']) expect(await get(name)).toBeNull()
})
