import { once } from 'node:events'
import http from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { openApi } from '../../server/src/forges/api.ts'
import { commonParts } from '../../server/src/forges/common.ts'

async function forge(answer) {
  const asked = []
  const server = http.createServer((request, response) => {
    asked.push(request.url)
    const [status, headers, body = {}] = answer(new URL(request.url, 'http://forge'))
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { asked, api: openApi(`http://127.0.0.1:${server.address().port}`, 'token') }
}

const inAnHour = Math.floor(Date.now() / 1000) + 3600
const left = (count) => ({
  'x-ratelimit-limit': 5000,
  'x-ratelimit-remaining': count,
  'x-ratelimit-reset': inAnHour,
})

test.each([
  ['a limit that is used up', [403, left(0), { message: 'API rate limit exceeded' }]],
  ['a secondary limit', [403, {}, { message: 'You have exceeded a secondary rate limit' }]],
  ['Retry-After', [429, { 'retry-after': 30 }]],
  ['Retry-After as a date', [429, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }]],
  ['a limit with no reset', [429, { 'x-ratelimit-remaining': 0, 'x-ratelimit-limit': 60 }]],
  ["the last tenth, which is the user's", [200, left(500)]],
])('nothing more is asked after %s', async (_, answer) => {
  const { api, asked } = await forge(() => answer)
  await api.get('/a', z.unknown()).catch(() => {})
  await expect(api.get('/b', z.unknown())).rejects.toMatchObject({ isPassing: true, status: 429 })
  expect(asked).toEqual(['/a'])
})

test('a list is read to its last page', async () => {
  const { api } = await forge(({ searchParams }) => {
    const page = Number(searchParams.get('page'))
    return [200, page < 3 ? { link: '<next>; rel="next"', ...left(4000) } : {}, [page]]
  })
  expect(await api.list('/a', z.number())).toEqual([1, 2, 3])
})

test.each([
  ['names no next page', (all, page) => all.slice((page - 1) * 50, page * 50)],
  ['is whole on every page', (all) => all],
])('a list that %s is read whole, and once', async (_, pageOf) => {
  const all = [...Array(120).keys()]
  const { api } = await forge(({ searchParams }) => [200, {}, pageOf(all, Number(searchParams.get('page')))])
  expect(await api.list('/a', z.number())).toEqual(all)
})

test.each([
  [200, true],
  [404, false],
  [403, null],
])('an answer of %i on who may write means %s', async (status, meaning) => {
  const { api } = await forge(() => [status, {}, { permission: 'write' }])
  expect(await commonParts(api).mayWrite('a/b', 'someone')).toBe(meaning)
})

test('a refused token is a fault for the chairman', async () => {
  const { api } = await forge(() => [401, {}, { message: 'Bad credentials' }])
  await expect(api.get('/a', z.unknown())).rejects.toMatchObject({ isPassing: false, status: 401 })
})
