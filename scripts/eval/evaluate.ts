// Tries orders one after another, and keeps each result as soon as it is known.
import { writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import path from 'node:path'
import { pino } from 'pino'
import { redactor } from '../../server/src/guards/secrets.ts'
import { openRunners } from '../../server/src/runner/runners.ts'
import { makeFolder } from '../rig/folder.ts'
import { tryAlone } from './baseline.ts'
import { tryCompany } from './company.ts'
import type { Bench } from './judge.ts'
import type { Order } from './order.ts'
import { loadResults, type Result, saveResults, type Told } from './results.ts'
import type { Limits, Setting } from './setting.ts'
import { transcriptOf } from './transcript.ts'

export interface Evaluation {
  setting: Setting
  limits: Limits
  orders: Order[]
  baseline: boolean
  out: string
  signal: AbortSignal
}

/** Yields a result for each order. One that `out` holds already is not tried again. */
export async function* evaluate(evaluation: Evaluation): AsyncGenerator<Result> {
  const { setting, orders, out } = evaluation
  const results = loadResults(out, setting.subject)
  const redact = redactor(setting.config.secrets)
  for (const order of orders) yield results.find(({ id }) => id === order.id) ?? (await tryOrder(order))

  async function tryOrder(order: Order): Promise<Result> {
    evaluation.signal.throwIfAborted()
    await using bench = openBench(evaluation)
    const company = await tryCompany(bench, order)
    const alone = evaluation.baseline ? await tryAlone(bench, order) : null
    const sections: Told['sections'] = [
      ['Order', order.text],
      ...company.sections,
      ...(alone?.sections ?? []),
    ]
    writeFileSync(path.join(out, `${order.id}.txt`), redact(transcriptOf(sections)))
    const baseline = alone && { ...alone.trial, reason: redact(alone.trial.reason) }
    const result = { id: order.id, kind: order.kind, company: company.trial, baseline }
    results.push(result)
    saveResults(out, setting.subject, results)
    return result
  }
}

export function openBench(given: Pick<Bench, 'setting' | 'limits' | 'signal'>): Bench & AsyncDisposable {
  const folder = makeFolder('eval')
  const runners = openRunners({
    root: path.join(folder, 'spool'),
    adapters: [],
    log: pino({ level: 'silent' }),
  })
  const stop = (): void => void runners.stopAll()
  given.signal.addEventListener('abort', stop)
  return {
    ...given,
    folder,
    runners,
    async [Symbol.asyncDispose]() {
      given.signal.removeEventListener('abort', stop)
      await runners.stopAll()
      await runners.close()
      await rm(folder, { recursive: true, force: true, maxRetries: 3 })
    },
  }
}
