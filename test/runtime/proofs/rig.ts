// Proves a change with real git and real commands, and no server.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { scrubbedEnvironment } from '../../../scripts/scrubbed.ts'
import { homeAt } from '../../../server/src/config/home.ts'
import { runShell } from '../../../server/src/runner/shell.ts'
import { prove } from '../../../server/src/runtime/proofs/prove.ts'
import { openRepository } from '../../../server/src/workspace/repository.ts'
import { makeRepository } from '../../support/git.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { openRun } from '../../workspace/ledger.ts'

/** A null in `change` deletes that file. The checks must pass on the change. */
export async function tryChange(files, change, { checks, folder: inside = '', ...plan }) {
  const folder = scratchFolder()
  const env = scrubbedEnvironment(folder)
  const [home, checkout] = [homeAt(path.join(folder, 'home')), path.join(folder, 'repo')]
  const project = { id: 1, name: 'p', path: await makeRepository(checkout, files), branch: 'main' }
  const repository = openRepository(home, env, project)
  const { base } = await openRun(repository)
  const { path: worktree } = await repository.openWorktree('work', { base })
  for (const [name, text] of Object.entries(change)) {
    const file = path.join(worktree, name)
    mkdirSync(path.dirname(file), { recursive: true })
    if (text === null) rmSync(file)
    else writeFileSync(file, text)
  }
  const { commit } = await repository.commitWorktree('work', 'Work')

  const trees = []
  async function runOn(name, tree, commands) {
    trees.push(name)
    const source = { base: tree, throwaway: true }
    const cwd = path.join((await repository.openWorktree(name, source)).path, inside)
    const rules = { setup: null, changed: [], rewrittenBefore: null, secondTry: false, timeoutsAllowed: 1 }
    const checking = { ...rules, folder: { home, env, project, name, source } }
    const job = { mark: `test-${path.basename(folder)}`, control: new AbortController() }
    return (await runShell({ commands, cwd, env, timeoutMs: 120_000, checking }, job)).results
  }
  const [before, results] = [await runOn('base', base, checks), await runOn('commit', commit, checks)]
  const failed = results.find(({ outcome }) => outcome !== 'passed')
  if (failed) throw new Error(`A check fails on the change itself:\n${failed.output}`)

  const usual = {
    folder: inside,
    setup: null,
    required: [],
    kind: null,
    regression: null,
    tests: [],
    declared: [],
    approved: [],
    earlier: null,
  }
  const subject = { ...usual, base, commit, before, results, isBeforeExact: true, own: checks, ...plan }
  const { proof, patches } = await prove(repository, subject, runOn)
  const verdicts = Object.values(proof.trials).map(({ verdict }) => verdict)
  return { proof, patches, verdicts: verdicts.join(' '), trees: trees.slice(2) }
}
