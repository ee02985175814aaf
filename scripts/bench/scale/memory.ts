import { readFileSync } from 'node:fs'
import { median } from '../../rig/figures.ts'
import type { Figure } from '../suite.ts'
import { FLAT } from './cost.ts'
import { startSubject, type Subject } from './subject.ts'

/** Every twentieth order is a change with a task. The CEO answers the others. */
const BATCH = 20
export const FEWEST_ORDERS = 5 * BATCH

/** Compares the last fifth of the orders with the second. In the first, code is compiled and caches fill. */
export async function measureMemory(orders: number, signal: AbortSignal): Promise<Figure[]> {
  await using subject = await startSubject(signal)
  const samples: number[] = []
  for (let order = 0; order < orders; order++) {
    await subject.complete(Number(order % BATCH === 0))
    if (order % BATCH === BATCH - 1) samples.push(mebibytesOf(subject))
  }
  const fifth = Math.floor(samples.length / 5)
  const [early, late] = [median(samples.slice(fifth, 2 * fifth)), median(samples.slice(-fifth))]
  return [
    {
      name: `Memory of the server and Postgres, early and late in ${orders.toLocaleString('en')} orders`,
      measured: `${(late / early).toFixed(2)}× (${early.toFixed(0)} and ${late.toFixed(0)} MiB)`,
      target: `${FLAT}× or less`,
      met: late / early <= FLAT,
    },
  ]
}

function mebibytesOf(subject: Subject): number {
  return subject.processes().reduce((sum, pid) => sum + pssOf(pid), 0) / 1024
}

function pssOf(pid: number): number {
  try {
    return Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'latin1'))?.[1] ?? 0)
  } catch {
    return 0
  }
}
