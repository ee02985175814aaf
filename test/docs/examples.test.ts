// Runs the manual's examples against a real company. CONTRIBUTING.md says which blocks those are.
import { existsSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { ROOT } from '../../server/src/system/installation.ts'
import { type Company, until } from '../support/company.ts'
import { git } from '../support/git.ts'
import { picture } from '../support/picture.ts'
import { shareCompany } from '../support/shared-company.ts'
import { PAGES } from './pages.ts'
import { furnish, SHOP_SCRIPT } from './shop.ts'

/** Each has a test or a benchmark of its own. */
const ELSEWHERE = ['docs/tutorial.md', 'docs/command.md', 'docs/performance.md']

const addsShop = (text) => text.includes('project add ~/code/shop')

const examples = PAGES.filter(({ file }) => !ELSEWHERE.includes(file))
  .flatMap(({ file, blocks }) => {
    const opening = file.startsWith('docs/') && blocks.find(({ language }) => language === 'sh')
    const isRun = (block) =>
      block === opening ||
      block.note === 'run' ||
      ['js', 'sql'].includes(block.language) ||
      (block.language === 'sh' && /^curl /m.test(block.text))
    return blocks
      .filter((block) => isRun(block) && !block.note.startsWith('not run'))
      .map((block) => ({ file, ...block, start: block.text.split('\n')[0] }))
  })
  .toSorted((a, b) => addsShop(b.text) - addsShop(a.text))

const orderFor = (company, content) =>
  until(async () => {
    const query = 'select m.* from messages m join runs on message_id = m.id where content = $1'
    return (await company.sql(query, [content]))[0]
  })

/** A script can exit 0 and do nothing, so these say what one that holds the given text must have done. */
const OUTCOMES = {
  "content: 'Build a to-do list web app'": (company) => orderFor(company, 'Build a to-do list web app'),
  "content: 'accept'": (_, printed) => expect(printed).toBe('Accepted'),
  "from('attachments')": async (company) =>
    expect((await orderFor(company, 'Fix this crash')).payload.attachments).toHaveLength(1),
  '/prompt': (_, printed) => expect(JSON.parse(printed)).toMatchObject({ session: 'shop' }),
  'create table public.bookmarks': (company) =>
    expect(company.sql('set local role anon; select from bookmarks')).rejects.toThrow('permission denied'),
  ' --wait': (_, printed) => expect(printed).toContain('Nothing to report.'),
}
const outcomesOf = (text) => Object.entries(OUTCOMES).filter(([mark]) => text.includes(mark))

const sharedCompany = shareCompany()

test.each(examples)('$file: $start', async ({ language, text }) => {
  const company = await sharedCompany(SHOP_SCRIPT)
  const printed = await RUNNERS[language](company, await prepare(company, text))
  for (const [, expectOutcome] of outcomesOf(text)) await expectOutcome(company, printed)
})

test('each script has an outcome to meet, and each outcome a script', () => {
  expect(examples.filter(({ language, text }) => language !== 'sh' && !outcomesOf(text)[0])).toEqual([])
  expect(Object.keys(OUTCOMES).filter((mark) => !examples.some(({ text }) => text.includes(mark)))).toEqual(
    [],
  )
})

test.each(['echelon project show nowhere\ntrue', 'eval "$(echelon env)"\ncurl "$SUPABASE_URL/prompt" -d {}'])(
  'an example fails if one of its lines does: %s',
  async (text) => {
    const company = await sharedCompany()
    await expect(RUNNERS.sh(company, await prepare(company, text))).rejects.toThrow(/no project|401/)
  },
)

const RUNNERS = {
  sh: (company, text) => approving(company, inShell(company, text)),
  sql: (company, text) => company.sql(text),
  js(company, text) {
    const client = `import { createClient } from '@supabase/supabase-js'
      const db = createClient(process.env.SUPABASE_URL, process.env.SUPABASE_KEY)\n`
    const source = text.includes('createClient') ? text : client + text
    writeFileSync(path.join(company.env.HOME, 'example.mjs'), source)
    return inShell(company, 'echelon env > script.env\nnode --env-file=script.env example.mjs')
  },
}

async function inShell({ env }: Company, text: string) {
  const script = `curl() { command curl --silent --show-error --fail "$@"; }\n${text}`
  const options = { cwd: env.HOME, env, extendEnv: false, stdin: 'ignore', timeout: 100_000 } as const
  return (await execa('bash', ['-e', '-o', 'pipefail', '-c', script], options)).stdout
}

/** Approves each plan while the example runs, as its reader would. */
async function approving(company: Company, example: Promise<string>) {
  let hasEnded = false
  example.catch(() => {}).finally(() => (hasEnded = true))
  await until(async () => {
    const waiting = "select id from runs where status = 'waiting' and not exists (select from engine.inbox)"
    for (const { id } of await company.sql(waiting)) await company.decide(id)
    return hasEnded
  })
  return example
}

/** Gives the example with the number of a real pending change in place of 4. */
async function prepare(company: Company, text: string) {
  const { HOME } = company.env
  if (!existsSync(path.join(HOME, 'code'))) {
    await furnish(company)
    symlinkSync(path.join(ROOT, 'node_modules'), path.join(HOME, 'node_modules'))
    writeFileSync(path.join(HOME, 'error.png'), picture())
  }
  const live = "select id from runs where status in ('queued', 'active', 'waiting')"
  for (const { id } of await company.sql(live)) await company.control('cancel', id)
  await until(async () => (await company.sql(live)).length === 0)

  const [shop] = await company.sql("update projects set settings = null where name = 'shop' returning id")
  if (shop && addsShop(text)) await company.cli(['project', 'remove', 'shop'])
  if (!shop && !addsShop(text)) await company.cli(['project', 'add', path.join(HOME, 'code/shop')])
  if (text.includes('echelon pr ')) await git(path.join(HOME, 'code/shop'), 'push', 'origin', 'main')
  if (text.includes('"session": "shop"')) await company.cli(['session', 'add', 'shop', HOME])

  const RUN = /(?<=^echelon \w+ |run_id: )4\b/gm
  if (!RUN.test(text)) return text
  const [change] = await company.sql(`select run_id from changes join runs on runs.id = run_id
    where state = 'pending' and runs.project_id = (select id from projects where name = 'shop')`)
  return text.replaceAll(
    RUN,
    change?.run_id ?? (await company.complete('Add a note', { project: 'shop' })).id,
  )
}
