import path from 'node:path'
import { cloneOption } from '../../rig/public-clone.ts'
import type { Figure, Suite } from '../suite.ts'
import { measureWaiting, type Waiting } from './orders.ts'
import { SUBJECTS } from './subjects.ts'

export const waiting: Suite = {
  declare(command) {
    command
      .description('installs and wall time of orders on a real npm and a real Python repository')
      .addOption(cloneOption())
  },

  async measure(command, signal) {
    const { clone } = command.opts<{ clone: string[] }>()
    const figures: Figure[] = []
    for (const subject of SUBJECTS)
      figures.push(...rowsOf(path.basename(subject.name), await measureWaiting(subject, clone, signal)))
    return figures
  },
}

function rowsOf(name: string, { suite, order, installs }: Waiting): Figure[] {
  const count = (what: string, measured: number, target: number): Figure => ({
    name: `${name}: installs ${what}`,
    measured: String(measured),
    target: String(target),
    met: measured === target,
  })
  const limit = 2 * suite + 3
  return [
    count('for one line', installs.oneLine, 0),
    count('for six tasks', installs.sixTasks, 0),
    count('after its manifest changed', installs.changed, 1),
    {
      name: `${name}: a one-line change, beside one run of its suite`,
      measured: `${order.toFixed(1)} s`,
      peer: `${suite.toFixed(1)} s`,
      ratio: `2× ${order < 2 * suite ? '−' : '+'} ${Math.abs(order - 2 * suite).toFixed(1)} s`,
      target: 'within 2× + 3 s',
      met: order <= limit,
    },
  ]
}
