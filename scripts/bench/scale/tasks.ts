import type { Figure } from '../suite.ts'
import { compare, type Cost, costOf, total } from './cost.ts'
import { startSubject } from './subject.ts'

/** Small runs go before and after the large one, so that warming up and drift favour neither. */
export async function measureTasks(many: number, signal: AbortSignal): Promise<Figure[]> {
  const few = Math.round(many / 10)
  await using subject = await startSubject(signal)
  const run = (tasks: number): Promise<Cost> => costOf(subject, () => subject.complete(tasks))
  await run(few)
  const [before, large, after] = [await run(few), await run(many), await run(few)]
  return compare(`${many} tasks beside ${few}`, total([before, after]), large)
}
