// What the manual's examples take for granted: a company, the repository ~/code/shop, and a pending change.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { BIN, type Company, type Script } from '../support/company.ts'
import { git, makeRepository } from '../support/git.ts'

export const SHOP_SCRIPT: Script = {
  plan: ({ call, task }) => ({ tasks: [task(`note-${call.call_id.slice(-6)}`, { kind: 'document' })] }),
  mail: () => ({ text: 'Nothing to report.' }),
}

const test = (name, value) =>
  `require('node:test')('${name}', () => require('node:assert').equal(require('../cart.js').${name}, ${value}))\n`

/** Its second commit adds a feature with a test, which is what the eval looks for. */
export async function furnish({ env }: Company) {
  symlinkSync(BIN, path.join(env.PATH, 'echelon'))
  mkdirSync(path.join(env.HOME, 'datasets'))
  const shop = await makeRepository(path.join(env.HOME, 'code/shop'), {
    'package.json': '{ "name": "shop", "scripts": { "test": "node --test" } }\n',
    'cart.js': 'exports.total = 0\n',
    'test/total.test.js': test('total', 0),
  })
  writeFileSync(path.join(shop, 'cart.js'), 'exports.total = 0\nexports.tax = 10\n')
  writeFileSync(path.join(shop, 'test/tax.test.js'), test('tax', 10))
  await git(shop, 'add', '.')
  await git(shop, 'commit', '-m', 'Export the rate of tax from the cart', '-m', 'The rate is 10 percent.')
  await git(env.HOME, 'clone', '--bare', shop, 'origin.git')
  await git(shop, 'remote', 'add', 'origin', path.join(env.HOME, 'origin.git'))
  await git(shop, 'fetch')
}
