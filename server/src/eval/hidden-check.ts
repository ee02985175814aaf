// Runs the user's checks on a hidden tree. That has no .git and no network, so its code cannot fetch the answer either.
import { randomUUID } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import path from 'node:path'
import { Problem } from '../domain/problem.ts'
import type { CheckResult } from '../domain/runs/check.ts'
import { countWrittenReports, withVerboseGo } from '../runner/test-counts.ts'
import { runCommand } from '../sandbox/command.ts'
import { removeTree } from '../system/files.ts'
import { git } from '../workspace/git/git.ts'
import { viewOf } from '../workspace/mirror/mirror.ts'
import { hasFolder } from '../workspace/user/inspect.ts'
import { cacheVariables } from '../workspace/caches.ts'
import { copyIn } from '../workspace/worktree/copy.ts'
import { workingFolder } from '../workspace/worktree/working-folder.ts'
import { type EvalContext, sealed } from './context.ts'
import { hiddenTree, tamperingIn } from './hidden-tree.ts'
import type { Order } from './record.ts'
import { asProject } from './source.ts'
import { pinnedAt, type Start } from './start.ts'

/** Tests often hang without their change. A check has hung once it takes this many times as long as with it. */
const HANG = { times: 10, leastMs: 60_000 }

/** Why the work fails, or null when it passes. `output` is what the checks printed. */
export interface Verdict {
  failure: string | null
  output: string
}

export async function judge(
  context: EvalContext,
  start: Start,
  order: Order,
  work: string,
): Promise<Verdict> {
  const subject = { repository: context.history.repository, checks: context.record.terms.checks, order }
  const tree = await hiddenTree(subject, work, start.installed)
  const tampering = await tamperingIn(subject, tree)
  if (tampering.length > 0)
    return { failure: `It reaches into the test runner, in ${tampering.join(', ')}.`, output: '' }
  const { folder } = context.source
  if (!(await hasFolder(context.history.mirror, tree, folder)))
    return { failure: `The folder ${folder} is gone.`, output: '' }
  const results = await runChecks(context, start, tree, order.check_ms)
  return { failure: failureOf(results, order.passing), output: outputOf(results) }
}

export function failureOf(results: CheckResult[], passing: Order['passing']): string | null {
  for (const [index, { command, outcome, counts }] of results.entries()) {
    if (outcome !== 'passed') return `"${command}" fails.`
    const [passed, wanted] = [counts?.passed ?? 0, passing[index] ?? 0]
    if (passed < wanted) return `"${command}" passes ${passed} tests, and with the real commit ${wanted}.`
  }
  return null
}

export function outputOf(results: CheckResult[]): string {
  return results.map(({ command, output }) => `$ ${command}\n${output}`).join('\n\n')
}

/** Ends at the first that fails. `usualMs` is how long one takes on the real commit. */
export async function runChecks(
  context: EvalContext,
  start: Start,
  tree: string,
  usualMs = Infinity,
): Promise<CheckResult[]> {
  const { config, folders, history, record, signal, source } = context
  const at = (name: string): string => path.join(folders.check, name)
  const root = at('files')
  await removeTree(folders.check)
  await mkdir(root, { recursive: true, mode: 0o700 })
  await git(viewOf(history.mirror, root, at('index')), ['read-tree', '--reset', '-u', tree])
  await copyIn(asProject(source, start.checkout), root, start.installed)

  const versions = await pinnedAt(context, start.commit, folders.history)
  const own = { ...cacheVariables(at('caches')), ...versions.env, ECHELON_CHECKOUT: start.checkout }
  const options = {
    cwd: workingFolder(root, source),
    root,
    env: withVerboseGo({ ...config.env, ...own }),
    confinement: { ...sealed(context, versions.readable), writable: [at('caches')] },
    timeoutMs: Math.min(config.timeouts.checkMs, Math.max(HANG.leastMs, HANG.times * usualMs)),
    countsTests: true,
  }
  const results: CheckResult[] = []
  for (const command of record.terms.checks) {
    signal.throwIfAborted()
    const began = Date.now()
    const result = await runCommand(command, options, randomUUID(), signal)
    signal.throwIfAborted()
    if (result.exit === 'unstarted') throw new Problem(result.output)
    results.push({ ...result, counts: result.counts ?? countWrittenReports(options.cwd, began) })
    if (result.outcome !== 'passed') break
  }
  await removeTree(folders.check)
  return results
}
