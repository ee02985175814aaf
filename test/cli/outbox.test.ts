import { readdirSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { drainOutbox, writeToOutbox } from '../../server/src/config/outbox.ts'
import { withoutServer } from './echelon.ts'

const order = (key) => ({ key, content: `order ${key}`, payload: {} })

async function drained(home) {
  const orders = []
  await drainOutbox(home, async (taken) => void orders.push(taken))
  return orders
}

test('orders come out in sequence, once each', async () => {
  const { home } = await withoutServer()
  expect(await drained(home)).toEqual([])
  const orders = Array.from({ length: 12 }, (_, index) => order(`k${index}`))
  for (const each of orders) await writeToOutbox(home, each)
  expect(await drained(home)).toEqual(orders)
  expect(await drained(home)).toEqual([])
})

test('an order whose insert fails stays, with those after it', async () => {
  const { home } = await withoutServer()
  for (const key of ['a', 'b', 'c']) await writeToOutbox(home, order(key))
  const draining = drainOutbox(home, async ({ key }) => {
    if (key === 'b') throw new Error('connection lost')
  })
  await expect(draining).rejects.toThrow('connection lost')
  expect(await drained(home)).toEqual([order('b'), order('c')])
})

test('a damaged file is set aside and blocks nothing', async () => {
  const { home } = await withoutServer()
  for (const key of ['a', 'b']) await writeToOutbox(home, order(key))
  const [first] = readdirSync(home.outbox).toSorted()
  writeFileSync(path.join(home.outbox, first), '{"key": "a", "cont')
  expect(await drained(home)).toEqual([order('b')])
  expect(readdirSync(home.outbox)).toEqual([`${first}.damaged`])
})

test('the outbox is private, and the home that it makes is left open to Postgres', async () => {
  const { home } = await withoutServer()
  await writeToOutbox(home, order('a'))
  expect(statSync(home.outbox).mode & 0o777).toBe(0o700)
  expect(statSync(home.root).mode & 0o777).toBe(0o711 & ~process.umask())
})

test.each([
  ['-rf everything'],
  ['--force push it'],
  ['$(touch made) `id`'],
  ['/clear'],
  ['@/some/file 읽어줘'],
])('the order %s is spooled as text', async (text) => {
  const { echelon, home } = await withoutServer()
  const { exitCode, stdout } = await echelon(['order', text, '--project', 'shop', '--budget', '1.5m'])
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('spooled')])
  expect(await drained(home)).toEqual([
    {
      key: expect.stringMatching(/^cli:/),
      content: text,
      payload: { project: 'shop', budget_tokens: 1_500_000 },
    },
  ])
})

test.each(['utf8', 'utf16le'] as const)('standard input in %s loses its BOM and CRLF', async (encoding) => {
  const { echelon, home } = await withoutServer()
  const { stdout } = await echelon(['order', '--json'], Buffer.from('\ufeff첫 줄\r\nsecond\r\n', encoding))
  const { key, spooled } = JSON.parse(stdout)
  expect(spooled).toBe(true)
  expect(await drained(home)).toEqual([{ key, content: '첫 줄\nsecond', payload: {} }])
})

test.each([
  ['blank', '\ufeff \u200b\r\n', 'empty'],
  ['oversized', '가'.repeat(66_667), '200000 bytes'],
  ['NUL', 'a\0b', 'NUL'],
  ['EUC-KR', Buffer.from([0xbe, 0xc8, 0xb3, 0xe7]), 'UTF-8'],
])('%s input is refused and not spooled', async (_name, input, cause) => {
  const { echelon, home } = await withoutServer()
  expect(await echelon(['order'], input)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  })
  expect(await drained(home)).toEqual([])
})

test('a spooled order is listed, and withdrawn with its text', async () => {
  const { echelon, home } = await withoutServer()
  for (const key of ['a', 'b']) await writeToOutbox(home, order(key))
  const [{ id }] = JSON.parse((await echelon(['unsent', '--json'])).stdout)
  expect(await echelon(['unsent', 'withdraw', id])).toMatchObject({ exitCode: 0, stdout: order('a').content })
  expect(await drained(home)).toEqual([order('b')])
})
