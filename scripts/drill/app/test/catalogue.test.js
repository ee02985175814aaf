import assert from 'node:assert/strict'
import { test } from 'node:test'
import { findTitle, titles } from '../src/catalogue.js'

await test('모든 작품을 id로 찾는다', () => {
  assert.ok(titles.length > 0)
  for (const title of titles) assert.equal(findTitle(title.id), title)
  assert.equal(findTitle('none'), undefined)
})
