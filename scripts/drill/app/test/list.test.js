import assert from 'node:assert/strict'
import { test } from 'node:test'
import { titles } from '../src/catalogue.js'
import { listPage } from '../src/list.js'

await test('모든 작품이 상세 화면으로 이어진다', () => {
  for (const { id } of titles) assert.ok(listPage(titles).includes(`href="/titles/${id}"`), id)
})
