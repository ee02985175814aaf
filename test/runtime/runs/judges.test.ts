import { existsSync, globSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { attempt, reached, refused, sandboxTest, serve } from '../../sandbox/rig.ts'
import { startClaudeCompany } from '../../support/claude-company.ts'
import { startCompany, until } from '../../support/company.ts'
import { git, makeRepository } from '../../support/git.ts'

const FILES = { '.gitignore': 'installed\n', 'sum.js': 'console.log(2 - 3)\n' }
const bash = (command) => ({ tools: [{ name: 'Bash', input: { command } }] })

async function addProject(company, ...settings) {
  const repository = await makeRepository(path.join(company.folder, 'shop'), FILES)
  await company.cli(['project', 'add', repository, '--name', 'shop'])
  expect((await company.cli(['project', 'set', 'shop', ...settings])).exitCode).toBe(0)
  return repository
}

sandboxTest(
  'the evaluator tries the change in a checkout that is set up, of which nothing is kept',
  async () => {
    const { company } = await startClaudeCompany(({ kind, toolResults: [result] }) => {
      if (kind !== 'evaluate') return undefined
      const command = `cat installed a.txt; echo judged | tee a.txt > b.txt; touch ${company.folder}/outside`
      if (!result) return bash(command)
      return { reply: { pass: true, findings: [{ text: 'Tried it.', command, output: result.text }] } }
    })
    const repository = await addProject(company, '--setup', 'echo ready > installed')
    const run = await company.complete('Make a file', { project: 'shop' })

    const { status, findings, files } = await company.report(run.id)
    expect([status, files]).toEqual(['done', ['a.txt']])
    expect(findings).toEqual([expect.stringMatching(/^Tried it\.\n\$ cat .*\nready\nmade/s)])
    expect(await git(repository, 'show', `${run.commit}:a.txt`)).toBe('made')
    expect(existsSync(path.join(company.folder, 'outside'))).toBe(false)
    expect((await company.cli(['show', String(run.id)])).stdout).toContain('Tried it.')
  },
)

sandboxTest('the diagnoser reproduces a bug with the approved setup, and leaves nothing behind', async () => {
  const service = await serve('service')
  const attempts = {
    setup: 'grep service installed',
    cache: 'mkdir -p "$XDG_CACHE_HOME" && touch "$XDG_CACHE_HOME/planted"',
    service: `curl -sf ${service.url}`,
  }
  const tries = Object.entries(attempts).map(([name, command]) => attempt(name, command))
  const seen = Promise.withResolvers()
  const { company } = await startClaudeCompany(({ kind, toolResults: [result] }) => {
    if (kind === 'intake') return { reply: { route: 'bugfix', sil: 2, title: 'Sum', text: 'On it.' } }
    if (!result) return bash(['node sum.js', ...tries].join('\n'))
    seen.resolve(result.text)
    return { reply: {} }
  })
  await addProject(company, '--setup', `curl -s ${service.url} > installed`, '--port', String(service.port))
  const run = await company.order('The sum is wrong', { project: 'shop' })

  const output = await seen.promise
  expect(output).toMatch(/^-1$/m)
  expect([reached(output), refused(output)]).toEqual([['setup', 'cache'], ['service']])
  await company.control('cancel', run)
  await until(() => globSync('worktrees/*/*', { cwd: company.home }).length === 0)
  expect(globSync('caches/**/planted', { cwd: company.home })).toEqual([])
})

test('with no sandbox nothing runs before approval, and whoever chooses the remedy sees the code', async () => {
  const company = await startCompany(
    {
      intake: () => ({ route: 'bugfix' }),
      remedies: ({ call }) => ({
        remedies: [1, 2].map((n) => ({
          title: `${call.agent} ${n}`,
          how: 'Edit sum.js',
          kind: 'structural',
        })),
      }),
      choice: ({ sh, folder }) => void sh(`cp sum.js ${folder}/read`),
      plan: ({ holdAt }) => holdAt('never'),
    },
    { ECHELON_SANDBOX: 'off' },
  )
  await addProject(company, '--setup', `touch ${company.folder}/ran`)
  await company.order('The total is wrong', { project: 'shop' })
  await until(() => company.calls('plan')[0])

  expect(company.calls('diagnosis')[0].prompt).toContain('You cannot run or change anything')
  expect(existsSync(path.join(company.folder, 'ran'))).toBe(false)
  expect(readFileSync(path.join(company.folder, 'read'), 'utf8')).toContain('console.log(2 - 3)')
})
