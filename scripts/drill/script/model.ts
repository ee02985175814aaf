import { type ScriptedModel, startScriptedModel } from '../../scripted-model/server.ts'
import type { StepUsage } from '../../scripted-model/step.ts'
import type { Cli } from '../clis.ts'
import { openBarrier } from './barrier.ts'
import { readCue } from './cue.ts'
import { STAFF } from './staff.ts'
import { workerStep } from './workers.ts'

export const WORKERS_AT_ONCE = 3

export interface DrillModel extends ScriptedModel {
  /** What each response said it had used. */
  bills: StepUsage[]
}

export async function startDrillModel(cli: Cli): Promise<DrillModel> {
  const bills: StepUsage[] = []
  const meet = openBarrier(WORKERS_AT_ONCE)
  const model = await startScriptedModel(async (request) => {
    const cue = readCue(request)
    const step = cue.kind === 'work' ? await workerStep(cue, cli, meet) : { reply: STAFF[cue.kind]?.(cue) }
    const usage = {
      input: tokensIn(request.raw),
      output: tokensIn(JSON.stringify(step)),
      cacheRead: 0,
      cacheWrite: 0,
    }
    bills.push(usage)
    return { ...step, usage }
  }, cli.wire)
  return { ...model, bills }
}

function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4)
}
