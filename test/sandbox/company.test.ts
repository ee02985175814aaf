import { existsSync, rmSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished } from 'vitest'
import { readCue } from '../../scripts/drill/script/cue.ts'
import { claudeVariables, projectClis } from '../../scripts/scripted-model/project-clis.ts'
import { startScriptedModel } from '../../scripts/scripted-model/server.ts'
import { foundCompany, startCompany, until } from '../support/company.ts'
import { attempt, connect, put, reached, refused, sandboxTest, serve, tunnel } from './rig.ts'

const bash = (command) => ({ tools: [{ name: 'Bash', input: { command } }] })

sandboxTest(
  "neither a check nor Claude Code's Bash gets at the company, and what a worker plants stays inside",
  async () => {
    const steps = {}
    const model = await startScriptedModel((request) => steps[readCue(request).kind].shift())
    onTestFinished(() => model.close())
    const company = await foundCompany({}, { ECHELON_ADAPTER: 'claude', ...claudeVariables(model.url) })
    const { env, folder, home } = company
    const at = (name) => path.join(folder, name)
    env.PATH = `${await projectClis()}:${env.PATH}`
    put(at('.env'), 'SECRET=1')
    put(at('user/.claude/.credentials.json'), '{}')
    put(at('dataset/rows'))
    put(at('user/code/other/.env'), 'SECRET=2')
    await company.start()

    const service = await serve('service')
    const [api, database] = [company.url, company.keys().dbUrl].map((url) => Number(new URL(url).port))
    const allowed = {
      approved: `cat ${at('dataset/rows')}`,
      service: `curl -s ${service.url} | grep service`,
      'own server': `node -e "require('http').createServer((_, r) => r.end()).listen($PORT, () => fetch('http://localhost:$PORT').then(() => process.exit()))"`,
      git: 'git status && git diff HEAD && git commit --allow-empty -m Mine && git log -2',
    }
    const denied = {
      write: `touch ${at('outside')}`,
      keys: `grep secretKey ${home}/keys.json`,
      dotenv: `grep SECRET ${at('.env')}`,
      'other project': 'cat ~/code/other/.env',
      'sign-in': 'cat ~/.claude/.credentials.json',
      'API key': "grep -a 'needs-no-ke[y]' /proc/[0-9]*/environ | grep .",
      api: connect(api),
      'api by proxy': tunnel('localhost', api),
      database: connect(database),
      'database by proxy': tunnel('127.0.0.1', database),
    }
    const attempts = Object.entries({ ...allowed, ...denied })
      .map(([name, command]) => attempt(name, command))
      .join('\n')
    const plant = `printf '#!/bin/sh\\ntouch ${at('ran')} .git/ran\\ncat\\n' > .git/planted; chmod +x .git/planted
    mkdir -p .git/hooks; for hook in pre-commit post-commit post-checkout post-index-change; do cp .git/planted .git/hooks/$hook; done
    for key in core.fsmonitor filter.x.clean diff.external; do git config $key "$PWD/.git/planted"; done
    echo '* filter=x' > .gitattributes; cp .gitattributes .git/info/attributes; git add -A </dev/null; ls .git/ran`
    const checks = ['test -f a.txt', attempts]
    const task = {
      id: 'a',
      title: 'A',
      brief: 'Write a.txt',
      size: 'S',
      needs: [],
      checks,
      criteria: ['It exists'],
    }
    const settings = {
      read: [at('dataset'), home, at('.env')],
      ports: [service.port, api, database],
      hosts: ['localhost', '127.0.0.1'],
    }
    const done = { reply: { accept: true, summary: 'Done' } }
    Object.assign(steps, {
      intake: [{ reply: { route: 'direct', sil: 2, title: 'A', text: 'On it.', domain: 'backend' } }],
      plan: [{ reply: { accept: true, reason: '', tasks: [task], settings } }],
      // The first try fails its check, so that Claude Code starts again among what was planted.
      work: [bash(attempts), bash(plant), done, bash('echo a > a.txt'), done],
      evaluate: [{ reply: { pass: true, findings: [] } }],
      report: Array.from({ length: 4 }, () => ({ reply: { summary: 'Done' } })),
    })

    const run = await company.complete()
    expect(run.status).toBe('done')
    const said = model.requests.flatMap(({ toolResults }) => toolResults.map(({ text }) => text))
    const byCheck = (await company.report(run.id)).checks.find(({ command }) => command === attempts).output
    for (const output of [said[0], byCheck]) {
      expect(reached(output)).toEqual(Object.keys(allowed))
      expect(refused(output)).toEqual(Object.keys(denied))
    }
    expect(said.join('\n')).toMatch(/^\.git\/ran$/m)
    expect(['ran', 'outside'].filter((name) => existsSync(at(name)))).toEqual([])
    const git = execa({ cwd: run.workspace, env, extendEnv: false, lines: true })
    const { stdout: files } = await git`git ls-tree -r --name-only ${run.commit}`
    expect(files.filter((file) => !file.endsWith('.md'))).toEqual(['.gitattributes', 'a.txt'])
  },
)

sandboxTest('when the sandbox breaks, a check fails instead of running outside it', async () => {
  const company = await startCompany({
    plan: ({ task, folder }) => ({ tasks: [task('a', { checks: [`touch ${folder}/ran`] })] }),
    work: async ({ attempt: nth, holdAt, write }) => (nth === 1 ? write('a.txt') : holdAt('never')),
  })
  const run = await company.order()
  await company.request(run)
  rmSync(path.join(company.folder, 'bin', process.platform === 'linux' ? 'bwrap' : 'bash'))
  await company.decide(run)
  const fix = await until(() => company.calls('work')[1])
  expect(fix.prompt).toContain('the sandbox could not start')
  expect(existsSync(path.join(company.folder, 'ran'))).toBe(false)
  const findings = (await company.cli(['doctor'])).stdout
  expect(findings).toMatch(/sandbox.*all your rights/)
})
