import path from 'node:path'
import { Command } from 'commander'
import { EXIT } from '../../server/src/cli/exit.ts'
import { narrate } from '../../server/src/cli/follow/narrate.ts'
import type { Snapshot } from '../../server/src/cli/follow/snapshot.ts'
import { print, printJson, warn } from '../../server/src/cli/terminal/print.ts'
import { messageOf } from '../../server/src/domain/problem.ts'
import { readSetting, STILL_MS } from '../eval/setting.ts'
import { interruption, upTo } from '../rig/command-line.ts'
import { comparisonOf } from './comparison.ts'
import { latestResult, saveResult } from './result.ts'
import { runFieldTest } from './trial.ts'

interface Flags {
  out: string
  json: boolean
  minutes: number
  budget: number
  allowHosts: boolean
  allowNoSandbox: boolean
}

const flags = new Command('npm run field-test --')
  .description(
    'Gives the standard order to a new company on the configured adapter, and compares it with the last.',
  )
  .option('--out <folder>', 'where results and delivered repositories are kept', '.field-test')
  .option('--json', 'print only JSON: this run and the previous one', false)
  .option('--minutes <n>', 'stop the order after this long', upTo(1440), 180)
  .option('--budget <tokens>', 'stop the order after this many tokens', upTo(999_999_999), 5_000_000)
  .option('--allow-hosts', 'approve a plan that opens the sandbox to more hosts or ports', false)
  .option('--allow-no-sandbox', "approve a model's commands even where there is no sandbox", false)
  .parse()
  .opts<Flags>()

const signal = interruption()
let shown: Snapshot | null = null
try {
  const out = path.resolve(flags.out)
  const setting = await readSetting(process.env, process.cwd(), flags.allowNoSandbox)
  const previous = latestResult(out)
  if (!flags.json)
    print(`Field test on ${setting.subject}. It approves the plan itself. Ctrl-C stops it.`, 'bold')
  const limits = { minutes: flags.minutes, budget: flags.budget, stillMs: STILL_MS }
  const result = await runFieldTest({ setting, limits, allowHosts: flags.allowHosts, out, signal, watch })
  const file = saveResult(out, result)
  if (flags.json) printJson({ run: result, previous })
  else {
    print(`\n${result.reason}\n\n${comparisonOf(result, previous)}\n\nAs JSON: ${file}`)
    if (result.repository) print(`What was delivered: ${result.repository}`)
  }
  process.exitCode = ['done', 'unverified'].includes(result.outcome) ? EXIT.done : EXIT.problem
} catch (error) {
  warn(signal.aborted ? 'Interrupted. Everything is stopped, and nothing is kept.' : messageOf(error), 'red')
  process.exitCode = signal.aborted ? EXIT.interrupted : EXIT.problem
}

function watch(whole: Snapshot): void {
  // The report names folders that go with the company.
  const now = { ...whole, messages: whole.messages.filter(({ msg_type }) => msg_type !== 'report') }
  // Given nothing earlier, `narrate` would say that Ctrl-C leaves the run going.
  if (!flags.json) narrate(now, shown ?? { ...now, messages: [], tasks: [] })
  shown = now
}
