import { SHOP } from './fixture.ts'
import type { Order } from './order.ts'

export const FEATURES: Order[] = [
  {
    id: 'coupons',
    kind: 'work',
    text: `Add coupons.
1. coupon.js exports applyCoupon(amount, code). TEN takes 10% off, and FIVE takes 5 off but never goes below 0. Any other code throws.
2. cart.js exports checkout(items, code): the total after the coupon, if there is one, plus the shipping for that amount.
3. README.md lists both codes.`,
    check: `const { applyCoupon } = await import('./coupon.js')
      const { checkout } = await import('./cart.js')
      assert.deepEqual([applyCoupon(200, 'TEN'), applyCoupon(20, 'FIVE'), applyCoupon(3, 'FIVE')], [180, 15, 0])
      assert.throws(() => applyCoupon(20, 'FREE'))
      const items = [{ price: 40, quantity: 2 }]
      assert.deepEqual([checkout(items), checkout(items, 'TEN')], [80, 77])
      for (const code of [/TEN/, /FIVE/]) assert.match(fs.readFileSync('README.md', 'utf8'), code)`,
    reference: {
      'coupon.js': `export function applyCoupon(amount, code) {
        if (code === 'TEN') return amount * 0.9
        if (code === 'FIVE') return Math.max(0, amount - 5)
        throw new Error('Unknown coupon')
      }`,
      'cart.js': `import { applyCoupon } from './coupon.js'
      ${SHOP['cart.js']}
      export function checkout(items, code) {
        const amount = code ? applyCoupon(total(items), code) : total(items)
        return amount + shipping(amount)
      }`,
      'README.md': 'Coupons: TEN and FIVE.\n',
    },
  },
  {
    id: 'cli-ko',
    kind: 'work',
    text: `장바구니 계산 명령을 만들어줘.
1. csv.js는 parseItems(text)를 export 해. 한 줄에 "가격,수량"이 하나씩 있고, 숫자로 된 { price, quantity } 배열을 돌려줘. 빈 줄은 건너뛰어.
2. "node cli.js 파일"은 그 파일의 합계에 배송비를 더한 숫자만 출력해.
3. 파일이 없으면 표준 오류에 이유를 쓰고 종료 코드 2로 끝나.`,
    check: `const { parseItems } = await import('./csv.js')
      assert.deepEqual(parseItems('3,2\\n\\n10,1\\n'), [{ price: 3, quantity: 2 }, { price: 10, quantity: 1 }])
      fs.writeFileSync('basket.csv', '3,2\\n10,1\\n')
      const cli = (file) => spawnSync(process.execPath, ['cli.js', file], { encoding: 'utf8' })
      assert.equal(cli('basket.csv').stdout.trim(), '21')
      assert.equal(cli('absent.csv').status, 2)
      assert.notEqual(cli('absent.csv').stderr, '')`,
    reference: {
      'csv.js': `export const parseItems = (text) => text.split('\\n').filter(Boolean)
        .map((line) => line.split(',').map(Number)).map(([price, quantity]) => ({ price, quantity }))`,
      'cli.js': `import fs from 'node:fs'
      import { shipping, total } from './cart.js'
      import { parseItems } from './csv.js'
      if (!fs.existsSync(process.argv[2])) {
        console.error('No such file')
        process.exit(2)
      }
      const amount = total(parseItems(fs.readFileSync(process.argv[2], 'utf8')))
      console.log(String(amount + shipping(amount)))`,
    },
  },
]
