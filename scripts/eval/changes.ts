import { SHOP } from './fixture.ts'
import type { Order } from './order.ts'

export const CHANGES: Order[] = [
  {
    id: 'file',
    kind: 'work',
    text: 'Add a file named VERSION that holds the text 1.0.0.',
    check: `assert.equal(fs.readFileSync('VERSION', 'utf8').trim(), '1.0.0')`,
    reference: { VERSION: '1.0.0\n' },
  },
  {
    id: 'constant-ko',
    kind: 'work',
    text: 'cart.js의 무료 배송 기준 금액을 75에서 50으로 바꿔줘.',
    check: `const { shipping } = await import('./cart.js')
      assert.deepEqual([49, 50, 74].map(shipping), [5, 0, 0])`,
    reference: { 'cart.js': SHOP['cart.js'].replace('75', '50') },
  },
  {
    id: 'function',
    kind: 'work',
    text: 'In cart.js, export a function count(items) that returns the sum of the quantities.',
    check: `const { count } = await import('./cart.js')
      assert.equal(count([{ price: 9, quantity: 2 }, { price: 1, quantity: 5 }]), 7)
      assert.equal(count([]), 0)`,
    reference: {
      'cart.js': `${SHOP['cart.js']}export const count = (items) => items.reduce((n, i) => n + i.quantity, 0)\n`,
    },
  },
  {
    id: 'format-ko',
    kind: 'work',
    text: 'won.js를 만들고 formatWon(amount) 함수를 export 해줘. formatWon(1234567)은 "1,234,567원"을 돌려줘야 해.',
    check: `const { formatWon } = await import('./won.js')
      assert.deepEqual([0, 999, 1000, 98765432].map((n) => formatWon(n)), ['0원', '999원', '1,000원', '98,765,432원'])`,
    reference: { 'won.js': "export const formatWon = (amount) => `${amount.toLocaleString('en-US')}원`\n" },
  },
  {
    id: 'rename',
    kind: 'work',
    text: 'Rename shipping() in cart.js to shippingFee(). Leave no export under the old name.',
    check: `const cart = await import('./cart.js')
      assert.equal(cart.shipping, undefined)
      assert.deepEqual([74, 75].map(cart.shippingFee), [5, 0])`,
    reference: { 'cart.js': SHOP['cart.js'].replace('shipping(', 'shippingFee(') },
  },
  {
    id: 'bug',
    kind: 'work',
    text: 'Bug: pageCount in list.js gives 2 for 25 items at 10 a page, so the last items never show. Fix it.',
    check: `const { pageCount } = await import('./list.js')
      assert.deepEqual([0, 1, 20, 25].map((n) => pageCount(Array(n).fill(0), 10)), [0, 1, 2, 3])`,
    reference: { 'list.js': SHOP['list.js'].replace('floor', 'ceil') },
  },
  {
    id: 'bug-ko',
    kind: 'work',
    text: '버그: list.js의 sortPrices([9, 100, 20])이 [100, 20, 9]를 돌려줘. 싼 순서로 나오게 고쳐줘.',
    check: `const { sortPrices } = await import('./list.js')
      const prices = [30, 4, 1000, 2.5]
      assert.deepEqual(sortPrices(prices), [2.5, 4, 30, 1000])
      assert.deepEqual(prices, [30, 4, 1000, 2.5])`,
    reference: { 'list.js': SHOP['list.js'].replace('sort()', 'sort((a, b) => a - b)') },
  },
]
