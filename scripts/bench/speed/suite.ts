import { rm } from 'node:fs/promises'
import path from 'node:path'
import { InvalidArgumentError, Option } from 'commander'
import { print } from '../../../server/src/cli/terminal/print.ts'
import { parseCount } from '../../rig/command-line.ts'
import { median, percentile } from '../../rig/figures.ts'
import { makeFolder } from '../../rig/folder.ts'
import type { Figure, Suite } from '../suite.ts'
import type { Contender } from './contender.ts'
import { openEchelon } from './echelon.ts'
import { countCalls, timeOrders, timeStarts, weighIdle } from './measure.ts'
import { openPaperclip } from './paperclip.ts'
import { installPaperclip, VERSION } from './paperclip-install.ts'
import { compared, type Measure } from './rows.ts'
import { SLOTS, timeTasks } from './tasks.ts'

const SHARED_PARTS = ['latency', 'throughput', 'start', 'memory']
const PARTS = [...SHARED_PARTS, 'tasks']
const TASKS_TARGET = 1.1

interface Options {
  only: string[]
  orders: number
  calls: number
  starts: number
  idleSeconds: number
  tasks: number
  peer?: true
  peerDir?: string
}

const inUnits = (unit: string, digits: number, per = 1) => {
  return (value: number): string => `${(value / per).toFixed(digits)} ${unit}`.trim()
}

const MEASURES = {
  median: { name: 'Order to agent started, median', show: inUnits('ms', 0), better: 'faster', target: 10 },
  p95: { name: 'Order to agent started, p95', show: inUnits('ms', 0), better: 'faster', target: 10 },
  calls: { name: 'Agent calls a second, three at a time', show: inUnits('', 1), better: 'more', target: 10 },
  start: { name: 'Warm start to ready', show: inUnits('s', 2, 1000), better: 'faster', target: 6 },
  memory: { name: 'Idle memory, whole tree (PSS)', show: inUnits('MiB', 0), better: 'smaller', target: 2.5 },
} satisfies Record<string, Measure>

type Readings = Partial<Record<keyof typeof MEASURES, number>>

export const speed: Suite = {
  declare(command) {
    command
      .description('latency, throughput, start and memory, with an instant agent')
      .addOption(new Option('--only <parts...>', 'the parts to measure').choices(PARTS).default(PARTS, 'all'))
      .option('--orders <number>', 'orders timed for latency', parseSize, 30)
      .option('--calls <number>', 'orders given for throughput', parseSize, 45)
      .option('--starts <number>', 'warm starts timed', parseSize, 3)
      .option('--idle-seconds <number>', 'rest before memory is read', parseCount, 15)
      .option('--tasks <number>', 'one-second tasks in the run', parseSize, 30)
      .option('--peer', `also install and measure Paperclip ${VERSION}`)
      .addOption(new Option('--peer-dir <folder>', 'keep or reuse its install there').implies({ peer: true }))
  },

  async measure(command, signal) {
    if (process.platform !== 'linux') throw new Error('The speed suite reads /proc, so run it on Linux.')
    const options = command.opts<Options>()
    const figures = options.only.some((part) => SHARED_PARTS.includes(part))
      ? await compare(options, signal)
      : []
    if (options.only.includes('tasks')) figures.push(await tasksRow(options.tasks, signal))
    return figures
  },
}

function parseSize(text: string): number {
  if (parseCount(text) === 0)
    throw new InvalidArgumentError('Give 1 or more, or leave the part out with --only.')
  return Number(text)
}

/** One contender runs at a time, so that neither takes the processor from the other. */
async function compare(options: Options, signal: AbortSignal): Promise<Figure[]> {
  const own = await read(await openEchelon(), options, signal)
  const peer = options.peer ? await readPeer(options, signal) : {}
  if (!options.peer) print('No peer was measured, so no ratio to it is shown. Add --peer.', 'dim')
  return (Object.keys(MEASURES) as (keyof Readings)[]).flatMap((key) =>
    own[key] === undefined ? [] : compared(MEASURES[key], own[key], peer[key]),
  )
}

async function readPeer(options: Options, signal: AbortSignal): Promise<Readings> {
  const folder = options.peerDir ? path.resolve(options.peerDir) : makeFolder('peer-install')
  try {
    return await read(await openPaperclip(await installPaperclip(folder, signal)), options, signal)
  } finally {
    if (!options.peerDir) await rm(folder, { recursive: true, force: true })
  }
}

async function read(opened: Contender, options: Options, signal: AbortSignal): Promise<Readings> {
  await using contender = opened
  const readings: Readings = {}
  function note(key: keyof Readings, value: number): void {
    readings[key] = value
    print(`${contender.name}: ${MEASURES[key].name}: ${MEASURES[key].show(value)}`, 'dim')
  }
  const { only, starts, idleSeconds, orders, calls } = options
  await contender.start()
  if (only.includes('start')) note('start', median(await timeStarts(contender, starts, signal)))
  // A first start, which makes the database, leaves more in memory than the usual one.
  else if (only.includes('memory')) await timeStarts(contender, 1, signal)
  if (only.includes('memory')) note('memory', await weighIdle(contender, idleSeconds, signal))
  if (only.includes('latency')) {
    const times = await timeOrders(contender, orders, signal)
    note('median', median(times))
    note('p95', percentile(times, 95))
  }
  if (only.includes('throughput')) note('calls', await countCalls(contender, calls, signal))
  return readings
}

async function tasksRow(count: number, signal: AbortSignal): Promise<Figure> {
  const seconds = await timeTasks(count, signal)
  const limit = Math.ceil(count / SLOTS)
  return {
    name: `${count} one-second tasks on ${SLOTS} slots, beside the limit`,
    measured: `${seconds.toFixed(1)} s`,
    peer: `${limit} s`,
    ratio: `${(seconds / limit).toFixed(2)}×`,
    target: `within ${TASKS_TARGET}×`,
    met: seconds <= limit * TASKS_TARGET,
  }
}
