// Inside a runner: runs approved shell commands, one after another.
import { mapStrings } from '../domain/clean.ts'
import type { CheckResult } from '../domain/runs/check.ts'
import { messageOf } from '../domain/problem.ts'
import { hasFailed } from '../domain/runs/launch.ts'
import type { LogRow } from '../domain/runs/log.ts'
import type { EnvironmentSpec } from '../environments/contract.ts'
import type { Kept } from '../environments/store.ts'
import { redactor } from '../guards/secrets.ts'
import { runCommand } from '../sandbox/command.ts'
import type { JobContext } from './call.ts'
import type { Fresh } from './checks.ts'
import type {
  Checking,
  Cut,
  Launching,
  LaunchResult,
  Previewing,
  PreviewResult,
  ShellEnd,
  ShellSpec,
} from './contract.ts'
import { watchServer } from './deadline.ts'
import { watchLeftovers } from './leftovers.ts'
import { logOpener, type LogWriter } from './log/writer.ts'
import { countWrittenReports, withVerboseGo } from './test-counts.ts'

export async function runShell(spec: ShellSpec, job: JobContext): Promise<ShellEnd> {
  const { spool, mark, control } = job
  const { signal } = control
  const { commands, environment, checking, launching, previewing } = spec
  using _ = previewing && watchServer(previewing.server, control)
  const options = checking ? { ...spec, env: withVerboseGo(spec.env), countsTests: true } : spec
  const openLog = logOpener(spool, spec.logging)
  let leftBy: ReturnType<typeof watchLeftovers> | undefined
  let environmentUsed: Kept | undefined

  const execute = (
    command: string,
    log: LogWriter,
    beforeStart?: () => Promise<void>,
  ): Promise<CheckResult> =>
    runCommand(command, { ...options, beforeStart, onOutput: log.write }, mark, signal)

  async function prepare(how: EnvironmentSpec, fresh: Fresh, log: LogWriter): Promise<CheckResult> {
    const { prepareCheckout } = await import('../environments/prepare.ts')
    const { result, kept } = await prepareCheckout({
      spec: how,
      options: spec,
      root: spec.root ?? spec.cwd,
      signal,
      isSecondTry: fresh.isSecondTry,
      run: (watch) => execute(how.setup, log, watch && (() => watch().then(fresh.restamp))),
      say: (text) => log.write(`${text}\n`, 'remark'),
    })
    environmentUsed = kept
    return result
  }

  async function run(command: string, fresh?: Fresh): Promise<CheckResult> {
    signal.throwIfAborted()
    if (checking && command !== checking.setup) leftBy ??= watchLeftovers(spec.root ?? spec.cwd)
    const started = Date.now()
    using log = openLog(kindOf(command, spec), command)
    const result =
      fresh && command === environment?.setup
        ? await prepare(environment, fresh, log)
        : await execute(command, log)
    signal.throwIfAborted()
    const { outcome, exit, output } = result
    log.end(outcome === 'passed' ? 'passed' : 'failed', exit, exit === 'unstarted' ? output : undefined)
    if (!leftBy || command === checking?.setup) return result
    const counts = result.counts ?? countWrittenReports(spec.cwd, started)
    return { ...result, ...(counts && { counts }), left: leftBy() }
  }

  async function check(how: Checking): Promise<CheckResult[]> {
    const results = await (await import('./checks.ts')).runChecks(commands, how, run)
    if (environmentUsed && results.length > 1 && results.every(({ outcome }) => outcome === 'passed'))
      await (await import('../environments/store.ts')).trust(environmentUsed)
    // Their own logs say that they passed.
    for (const { command, output } of results.filter(
      ({ outcome, exit }) => outcome === 'failed' && exit === 0,
    ))
      openLog(kindOf(command, spec), command).end('failed', 'rewrote', output)
    return results
  }

  async function start(how: Launching): Promise<LaunchResult> {
    using log = openLog('run', how.command)
    const { launch } = await import('./launch/launch.ts')
    const sighting = await launch(how, { ...spec, onOutput: log.write }, mark, signal)
    signal.throwIfAborted()
    log.end(hasFailed(sighting) || sighting.outcome === 'not_started' ? 'failed' : 'passed')
    return { command: how.command, outcome: 'passed', output: '', ms: 0, sighting }
  }

  async function serve(how: Previewing): Promise<PreviewResult> {
    using log = openLog('run', how.command)
    const stopped = await (await import('./preview/preview.ts')).preview(how, spec, job, log)
    signal.throwIfAborted()
    return { command: how.command, outcome: 'passed', output: '', ms: 0, stopped }
  }

  try {
    if (checking) return masked(await check(checking), spec)
    const results: CheckResult[] = []
    for (const command of commands)
      results.push(await run(command, results.length === 0 ? { isSecondTry: false } : undefined))
    const isReady = results.every(({ outcome }) => outcome === 'passed')
    if (launching && isReady) results.push(await start(launching))
    if (previewing && isReady) results.push(await serve(previewing))
    return masked(results, spec)
  } catch (error) {
    return {
      ok: false,
      failure: signal.aborted ? (signal.reason as Cut) : { reason: 'lost', message: messageOf(error) },
    }
  }
}

/** The server masks them too, but does not know the secrets of the files that were copied in. */
function masked(results: CheckResult[], { logging }: ShellSpec): ShellEnd {
  const redact = redactor(logging?.secrets ?? [])
  return { ok: true, results: mapStrings(results, (text, key) => (key === 'output' ? redact(text) : text)) }
}

function kindOf(command: string, { logging }: ShellSpec): LogRow['kind'] {
  if (logging?.about.step === 'act') return 'action'
  return command === logging?.setup ? 'setup' : 'check'
}
