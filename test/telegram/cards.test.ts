import { realpathSync, symlinkSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { findChromium, NO_CHROMIUM } from '../../scripts/rig/browser.ts'
import { sandboxTest } from '../sandbox/rig.ts'
import { startCompany, until } from '../support/company.ts'
import { needs } from '../support/needs.ts'
import { openPhone } from './phone.ts'

sandboxTest('a stuck task is retried from the phone, and its report comes with the screenshots', async () => {
  needs(findChromium(), NO_CHROMIUM)
  const phone = await openPhone()
  const { fake } = phone
  const company = await startCompany(
    {
      plan: () => ({ settings: { run: 'node app.cjs' } }),
      work: ({ write }) => write('wrong.txt', 'x'),
    },
    phone.settings,
  )
  symlinkSync(realpathSync(findChromium()), path.join(company.folder, 'bin/chromium'))
  await phone.pair(company)
  phone.write('Make a shop')
  await phone.press(await phone.sees(/The work starts/), /^approve/)

  const andon = await phone.sees(/Retry: The task goes on/)
  expect(andon.text).toContain('test -f a.txt')
  expect(andon.buttons.map(({ text }) => text)).toEqual(['Retry', 'Replan', 'End the run'])
  company.script({
    work: ({ write }) => {
      write('a.txt', 'a')
      write(
        'app.cjs',
        `require('http').createServer((_, to) => to.end('<html><h1>Shop</h1>')).listen(process.env.PORT)`,
      )
    },
  })
  await phone.press(andon, /^approve/)
  await until(() => andon.text.endsWith('→ Retried'))

  await until(() => fake.posts.some(({ document }) => document))
  const stored = await company.sql('select screen, jpeg from screenshots order by id')
  expect(stored).toHaveLength(2)
  expect(
    fake.posts.flatMap(({ photo }) => (photo ? [[photo.name, photo.bytes.toString('base64')]] : [])),
  ).toEqual(stored.map(({ screen, jpeg }) => [`${String(screen)}.jpg`, jpeg]))
})
