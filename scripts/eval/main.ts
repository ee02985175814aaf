import path from 'node:path'
import { Command } from 'commander'
import { EXIT } from '../../server/src/cli/exit.ts'
import { print, warn } from '../../server/src/cli/terminal/print.ts'
import { messageOf } from '../../server/src/domain/problem.ts'
import { interruption, upTo } from '../rig/command-line.ts'
import { describeHost } from '../rig/figures.ts'
import { makeFolder } from '../rig/folder.ts'
import { evaluate } from './evaluate.ts'
import { ORDERS, selectOrders } from './orders.ts'
import type { Result } from './results.ts'
import { readSetting, STILL_MS } from './setting.ts'
import { isTrustworthy, progressLine, summaryOf } from './summary.ts'

interface Flags {
  only?: string[]
  baseline: boolean
  out?: string
  minutes: number
  budget: number
  allowNoSandbox: boolean
}

const flags = new Command('npm run eval --')
  .description('Gives a dozen small orders to the configured model, and judges them by hidden checks.')
  .option('--only <ids>', `some of ${ORDERS.map(({ id }) => id).join(',')}`, (text) => text.split(','))
  .option('--no-baseline', 'do not also give each order to one worker alone')
  .option(
    '--out <folder>',
    'where results and transcripts go; orders that it holds already are not run again',
  )
  .option('--minutes <n>', 'stop an order after this long', upTo(1440), 20)
  .option('--budget <tokens>', 'stop an order after this many tokens', upTo(999_999_999), 500_000)
  .option('--allow-no-sandbox', "approve a model's commands even where there is no sandbox", false)
  .parse()
  .opts<Flags>()

const signal = interruption()
const results: Result[] = []
try {
  const orders = flags.only ? selectOrders(flags.only) : ORDERS
  const setting = await readSetting(process.env, process.cwd(), flags.allowNoSandbox)
  const out = flags.out ? path.resolve(flags.out) : makeFolder('eval-results')
  const limits = { minutes: flags.minutes, budget: flags.budget, stillMs: STILL_MS }
  print(`Evaluating ${setting.subject}. Results and transcripts go to ${out}`, 'bold')
  for await (const result of evaluate({ setting, limits, orders, baseline: flags.baseline, out, signal })) {
    results.push(result)
    print(progressLine(result), 'dim')
  }
  process.exitCode = isTrustworthy(results) ? EXIT.done : EXIT.problem
} catch (error) {
  warn(signal.aborted ? 'Interrupted. To go on, give --out the same folder.' : messageOf(error), 'red')
  process.exitCode = signal.aborted ? EXIT.interrupted : EXIT.problem
}
if (results.length > 0) print(`\n${summaryOf(results)}\n\n${describeHost()}`)
