import assert from 'node:assert/strict'
import { test } from 'node:test'
import { findTitle } from '../src/catalogue.js'
import { detailPage } from '../src/detail.js'

const html = detailPage(findTitle('last-signal'))

await test('제목과 상영 시간을 보여 준다', () => {
  assert.match(html, /<h1>마지막 신호<\/h1>/)
  assert.match(html, /2시간 8분/)
})

await test('줄거리의 꺾쇠를 글자 그대로 보여 준다', () => {
  assert.match(/class="synopsis">(.*)<\/p>/.exec(html)[1], /&lt;별밤 우체국&gt;/)
})
