// An eval from the command line: says what it will run and cost, asks, and then tells of each step.
import { loadConfig } from '../../config/config.ts'
import { Misuse, Problem } from '../../domain/problem.ts'
import { chooseCommands } from '../../eval/commands.ts'
import type { EvalContext, Progress } from '../../eval/context.ts'
import { type Cost, costOf } from '../../eval/cost.ts'
import { openEval } from '../../eval/open.ts'
import { findOrders, takeOrders } from '../../eval/orders.ts'
import { Arm, type Order } from '../../eval/record.ts'
import { findSource } from '../../eval/source.ts'
import { summarise } from '../../eval/summary.ts'
import { pendingTrials, runTrials } from '../../eval/trials.ts'
import { catchStopSignals } from '../../system/stop-signals.ts'
import { EXIT } from '../exit.ts'
import { canAsk, confirmAfterPause } from '../terminal/confirm.ts'
import { type Format, print, printJson, warn } from '../terminal/print.ts'
import type { Wiring } from '../wiring.ts'
import { costText, progressText, summaryText } from './text.ts'

export interface EvalOptions extends Format {
  setup?: string
  check?: string[]
  orders: number
  commit?: string[]
  only?: Arm
  budget: number
  minutes: number
  out?: string
  dryRun?: boolean
  yes?: boolean
}

const GO_ON = 'Finished trials are kept. The same command goes on from here.'

export async function runEval(given: string, options: EvalOptions, { loadServer }: Wiring): Promise<void> {
  const config = loadConfig()
  const source = await findSource(given, config)
  const { isGiven, ...commands } = await chooseCommands(source, options, config)
  const interrupt = new AbortController()
  using context = await openEval(
    source,
    { ...commands, tokens: options.budget, minutes: options.minutes, out: options.out },
    {
      config,
      signal: interrupt.signal,
      startServer: async (...given) => (await loadServer()).startServer(...given),
      tell: (progress: Progress) => (options.json ? printJson(progress) : print(progressText(progress))),
    },
  )
  const arms = options.only ? [options.only] : Arm.options
  const cost = costOf(context, {
    arms: options.dryRun ? [] : arms,
    count: options.orders,
    commits: options.commit,
  })
  if (options.json) printJson({ type: 'cost', ...cost })
  else print(`${costText(cost)}\n`)
  const needsYes = cost.trials > 0 || (!isGiven && cost.orders_to_find > 0)
  if (needsYes && !(await agrees(cost, options))) {
    process.exitCode = EXIT.cancelled
    return warn('Nothing was run.')
  }

  // Caught to the end, so that a second signal cannot interrupt the stop.
  catchStopSignals().signal.addEventListener('abort', () => interrupt.abort())
  try {
    const orders = await chooseOrders(context, options)
    if (options.dryRun) return listOrders(orders, options)
    await runTrials(context, pendingTrials(context.record, orders, arms))
    report(context, orders, arms, options)
  } catch (error) {
    if (!interrupt.signal.aborted)
      throw error instanceof Problem && context.record.current
        ? new Problem(`${error.message}\n${GO_ON}`)
        : error
    process.exitCode = EXIT.interrupted
    warn(`Stopped. ${GO_ON}`)
  }
}

async function agrees({ trials }: Cost, { yes, json }: EvalOptions): Promise<boolean> {
  if (yes) return true
  if (json || !canAsk()) throw new Misuse('Nothing was run. To agree to the above, add --yes.')
  const message = trials > 0 ? 'Run these commands, and spend up to that?' : 'Run these commands?'
  return confirmAfterPause(message)
}

async function chooseOrders(context: EvalContext, { commit, orders: count }: EvalOptions): Promise<Order[]> {
  if (commit) return takeOrders(context, commit)
  await findOrders(context, count)
  const orders = context.record.orders.slice(0, count)
  if (orders.length < count)
    warn(`The history gives ${orders.length} of the ${count} orders that were asked for.`)
  return orders
}

function listOrders(orders: Order[], { json }: Format): void {
  if (json) return printJson({ type: 'orders', orders })
  const lines = orders.map(({ commit, message }) => `${commit.slice(0, 7)}  ${message.split('\n')[0]}`)
  print(['\nThe orders:', ...lines, '\nNo model was called. Leave out --dry-run to try them.'].join('\n'))
}

function report({ record, folders }: EvalContext, orders: Order[], arms: Arm[], { json }: Format): void {
  const trials = record.trials.filter(
    (trial) => arms.includes(trial.arm) && orders.some(({ commit }) => commit === trial.commit),
  )
  const summary = summarise(trials, arms)
  if (json) printJson({ type: 'summary', ...summary, trials, folder: folders.root })
  else print(`\n${summaryText(summary, arms)}\n\nEach trial's transcript and change: ${folders.transcripts}`)
}
