// The tiny repository that every order starts from.
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import type { Variables } from '../../server/src/domain/environment.ts'

export type Files = Record<string, string>

export const PROJECT = 'shop'

export const SHOP = {
  'package.json':
    '{ "name": "shop", "version": "1.0.0", "type": "module", "scripts": { "test": "node --test" } }\n',
  'README.md': '# shop\n\nA cart in plain JavaScript. Run the tests with `npm test`.\n',
  'cart.js': `export const FREE_SHIPPING_FROM = 75

export function total(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0)
}

export function shipping(amount) {
  return amount >= FREE_SHIPPING_FROM ? 0 : 5
}
`,
  'list.js': `export function pageCount(items, size) {
  return Math.floor(items.length / size)
}

export function sortPrices(prices) {
  return [...prices].sort()
}
`,
  'cart.test.js': `import assert from 'node:assert/strict'
import test from 'node:test'
import { total } from './cart.js'

test('total', () => assert.equal(total([{ price: 2, quantity: 3 }]), 6))
`,
} satisfies Files

export function writeFiles(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true })
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text)
}

/** Without the user's git settings, whose hooks or signing could ask for a person. */
export async function git(cwd: string, env: Variables, ...args: string[]): Promise<void> {
  const own = { ...env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }
  const author = ['-c', 'user.name=Eval', '-c', 'user.email=eval@localhost']
  await execa('git', [...author, ...args], { cwd, env: own, extendEnv: false })
}

export async function makeRepository(folder: string, env: Variables): Promise<string> {
  writeFiles(folder, SHOP)
  await git(folder, env, 'init', '--initial-branch=main')
  await git(folder, env, 'add', '.')
  await git(folder, env, 'commit', '-m', 'Start the shop')
  return folder
}
