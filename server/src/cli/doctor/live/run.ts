// Makes the calls of `doctor --live`, one after another, in a folder that is thrown away.
import { mkdirSync } from 'node:fs'
import path from 'node:path'
import type { Config } from '../../../config/config.ts'
import { type Billing, mergeWindows, type PlanWindow } from '../../../domain/company/billing.ts'
import type { Confinement } from '../../../domain/confinement.ts'
import { usedText } from '../../../domain/text/billing.ts'
import { counted, figure } from '../../../domain/text/numbers.ts'
import { addUsage, countTokens, NO_USAGE } from '../../../domain/usage.ts'
import { makePrivateFolder, removePrivateFolder } from '../../../sandbox/folder.ts'
import { dollars } from '../../views/figures.ts'
import type { Finding } from '../finding.ts'
import { type Heard, makeCall } from './call.ts'
import { barsFurtherCalls } from './faults.ts'
import type { Target } from './plan.ts'
import { SHAPES, type Trial } from './shapes.ts'

export interface Live {
  config: Config
  targets: Target[]
  billings: Billing[]
  /** False when it is on, and does not work. */
  hasSandbox: boolean
  signal: AbortSignal
}

export async function* runLive(live: Live): AsyncGenerator<Finding> {
  await using cleanup = new AsyncDisposableStack()
  const root = cleanup.adopt(makePrivateFolder(), removePrivateFolder)
  const calls: Heard[] = []
  for (const billing of live.billings) {
    const own: Heard[] = []
    for (const [index, target] of live.targets.entries()) {
      if (target.settings.name !== billing.adapter) continue
      const isShutOut = own.some(({ failure }) => failure?.reason === 'auth')
      const isUsedUp = windowsIn(billing, own).some((window) => isFullFor(target, window))
      if (isShutOut)
        yield { name: 'reply', result: 'note', detail: `${target.label}: Not tried, for the same cause.` }
      else if (isUsedUp) yield { name: 'reply', result: 'fail', detail: `${target.label}: ${USED_UP}` }
      else yield* tryTarget(live, target, path.join(root, String(index)), own)
    }
    const used = usedText('en', windowsIn(billing, own))
    if (used) yield { name: 'plan', result: 'ok', detail: `${billing.adapter}: ${used}` }
    calls.push(...own)
  }
  const usage = calls.map((heard) => heard.usage).reduce(addUsage, NO_USAGE)
  const cost = usage.costUsd === null ? '' : `, ${dollars(usage.costUsd)} at list prices`
  yield {
    name: 'spent',
    result: 'ok',
    detail: `${figure(countTokens(usage))} tokens in ${counted(calls.length, 'call')}${cost}.`,
  }
}

const USED_UP = 'Not tried: the plan is used up, and a call could spend credits. Try again once it resets.'

function windowsIn({ windows = [] }: Billing, calls: Heard[]): PlanWindow[] {
  const heard = calls.flatMap(({ events }) =>
    events.flatMap((event) => (event.type === 'plan' ? event.windows : [])),
  )
  return mergeWindows(windows, heard)
}

const isFullFor = ({ label }: Target, { percent, model = '' }: PlanWindow): boolean =>
  percent >= 100 && label.toLowerCase().includes(model.toLowerCase())

/** Adds each call that it makes to `calls`, which are those of the target's adapter. */
async function* tryTarget(
  { config, hasSandbox, signal }: Live,
  { label, shapes, rank, settings: given }: Target,
  folder: string,
  calls: Heard[],
): AsyncGenerator<Finding> {
  const settings = { ...given, folder: path.join(folder, 'adapter') }
  const confinement = config.sandbox ? confinementOf(config) : null
  const memory: Trial['memory'] = {}
  if (calls.some(({ events }) => events.some((event) => event.type === 'overage' && !event.ofModel)))
    return yield { name: 'reply', result: 'fail', detail: `${label}: ${USED_UP}` }

  for (const [index, name] of shapes.entries()) {
    if (signal.aborted) return
    if (name === 'tool' && !hasSandbox) {
      yield {
        name,
        result: 'fail',
        detail: `${label}: Not tried, because the sandbox does not work. See "sandbox" above.`,
      }
      continue
    }
    const cwd = path.join(folder, name, 'work')
    mkdirSync(cwd, { recursive: true })
    let isBarred = false
    const call: Trial['call'] = async (asked, shouldStop) => {
      const heard = await makeCall(
        { settings, rank, cwd, tokens: SHAPES[name].cap, signal },
        asked,
        shouldStop,
      )
      calls.push(heard)
      isBarred = barsFurtherCalls(heard)
      return heard
    }
    const { result, detail } = await SHAPES[name].run({ call, cwd, confinement, memory })
    if (signal.aborted) return
    yield { name, result, detail: `${label}: ${detail}` }
    if (!isBarred && !(name === 'reply' && result === 'fail')) continue
    for (const rest of shapes.slice(index + 1)) {
      yield result === 'fail'
        ? { name: rest, result: 'note', detail: `${label}: Not tried, because "${name}" failed.` }
        : { name: rest, result: 'fail', detail: `${label}: ${USED_UP}` }
    }
    return
  }
}

/** The script needs no network, and none of the user's files. */
function confinementOf({ home, dotenv, port }: Config): Confinement {
  const closed = [`http://127.0.0.1:${port}`]
  return { writable: [], readable: [], hidden: [home.root, dotenv.file], hosts: [], ports: [], closed }
}
