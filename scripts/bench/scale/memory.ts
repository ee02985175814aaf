import { median } from '../../rig/figures.ts'
import { familyOf, mebibytesOf } from '../../rig/processes.ts'
import type { Figure } from '../suite.ts'
import { flatness } from './cost.ts'
import { startSubject } from './subject.ts'

/** Every twentieth order is a change with a task. The CEO answers the others. */
const BATCH = 20
export const FEWEST_ORDERS = 5 * BATCH

/** Compares the last fifth of the orders with the second. In the first, code is compiled and caches fill. */
export async function measureMemory(orders: number, signal: AbortSignal): Promise<Figure[]> {
  await using subject = await startSubject(signal)
  const samples: number[] = []
  for (let order = 0; order < orders; order++) {
    await subject.complete(Number(order % BATCH === 0))
    if (order % BATCH === BATCH - 1) samples.push(mebibytesOf(familyOf(subject.processes())))
  }
  const fifth = Math.floor(samples.length / 5)
  const [early, late] = [median(samples.slice(fifth, 2 * fifth)), median(samples.slice(-fifth))]
  return [
    flatness(
      `Memory of all processes (PSS), late in ${orders.toLocaleString('en')} orders beside early`,
      late,
      early,
      'MiB',
    ),
  ]
}
