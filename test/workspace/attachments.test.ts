import { hash } from 'node:crypto'
import path from 'node:path'
import { expect, test } from 'vitest'
import { everyObject, existingProject, write } from './fixture.ts'

const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n, hash('sha1', `${n}`))}\n`)
const LOG = lines(
  200,
  (n, id) => `2031-02-03 10:${n} \u001B[31mERROR\u001B[0m 주문 "${id}" of customer ${n} failed`,
)
const CODE = lines(
  60,
  (n, id) => `  export const total${n} = (cart) => price(cart, '${id.slice(9, 25)}') * ${n}`,
)
const OWN = lines(300, (n) => `expect(parse(sample${n})).toBe(${n * 7})`).join('')
const IMAGE = Buffer.concat([
  Buffer.from('\x89PNG\0', 'latin1'),
  ...lines(200, (n) => n).map((n) => hash('sha512', n, 'buffer')),
])
const [log, code] = [LOG.join(''), CODE.join('')]
const ERROR = 'TypeError: Cannot read properties of undefined (reading "total")\n'

async function attached(files, committed?) {
  const { repository, base, home, mirror } = await existingProject(committed)
  write(path.join(home.attachments, 'run-1', '5'), files)
  const { path: folder } = await repository.openWorktree('run-1-task-1', { base })
  async function save(written, choices?) {
    write(folder, written)
    const made = await repository.commitWorktree('run-1-task-1', 'Work', choices)
    const paths = (some) => some.map((file) => file.path).sort()
    return {
      committed: paths(made.files),
      noted: paths(made.notes),
      held: paths(made.held),
      ids: made.held.map(({ id }) => id),
    }
  }
  return { save, mirror }
}

test('no form of an attachment is committed, and a few quoted lines are', async () => {
  const { save, mirror } = await attached({ 'server.log': log, 'shot.png': IMAGE, 'error.txt': ERROR })
  const copies = {
    renamed: log,
    windows: `\uFEFF${log.replaceAll('\n', '\r\n')}`,
    wide: Buffer.from(`\uFEFF${log}`, 'utf16le'),
    trimmed: log.trim().normalize('NFD'),
    colourless: log.replaceAll(/\p{Cc}\[\d+m/gu, ''),
    cut: LOG.slice(90, 100).join(''),
    commented: LOG.map((line) => `// ${line}`).join(''),
    'image-copy': IMAGE,
    'image-cut': IMAGE.subarray(0, 4000),
    'short-saved': `\uFEFF${ERROR.trim()}`,
  }
  const mixed = {
    appended: `${log}one more line\n`,
    pasted: OWN + LOG.slice(20, 50).join('') + OWN,
    'a.txt': log,
    literal: `const log = ${JSON.stringify(log.replaceAll(/\p{Cc}\[\d+m/gu, ''))}`,
    numbered: LOG.map((line, n) => `${n}: ${line}`)
      .reverse()
      .join(''),
    'image-longer': Buffer.concat([IMAGE, Buffer.from('more')]),
    'image-inline': `${OWN}url(data:image/png;base64,${IMAGE.toString('base64')})`,
    'short-longer': `${ERROR}at cart.js\n`,
  }
  const ordinary = {
    'quotes.test.js': OWN + LOG.slice(0, 5).join('') + ERROR,
    'fixture.log': LOG.slice(0, 3).join(''),
    'like.log': lines(200, (n) => `2031-02-03 11:${n} ERROR 주문 "test${n}" of customer ${n} failed`).join(
      '',
    ),
    empty: '',
  }
  expect(await save({ ...copies, ...mixed, ...ordinary })).toMatchObject({
    noted: Object.keys(copies).sort(),
    held: Object.keys(mixed).sort(),
    committed: Object.keys(ordinary).sort(),
  })
  expect(everyObject(mirror)).not.toContain(hash('sha1', '95'))
})

test('what the repository holds already may be edited and moved, though it was attached too', async () => {
  const { save } = await attached({ 'cart.js': code.replaceAll('\n', '\r\n') }, { 'cart.js': code })
  expect(await save({ 'cart.js': `${code}// more\n` })).toMatchObject({ committed: ['cart.js'], held: [] })
  const moved = await save({
    'cart.js': null,
    'half.js': CODE.slice(0, 30).join(''),
    'rest.js': CODE.slice(30).join(''),
  })
  expect(moved).toMatchObject({
    held: [],
    noted: [],
    committed: expect.arrayContaining(['half.js', 'rest.js']),
  })
})

test('code or a logo that the order wants goes in once the chairman approves that very content', async () => {
  const { save } = await attached({ 'snippet.js': code, 'logo.png': IMAGE })
  const { held, ids } = await save({ 'a.txt': OWN + code, 'logo.png': IMAGE }, { include: ['logo.png'] })
  expect(held).toEqual(['a.txt', 'logo.png'])
  expect(await save({}, { approved: ids })).toMatchObject({ committed: held, held: [] })
})
