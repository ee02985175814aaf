// How often the standing suite runs. These are counts, so a busy machine does not change them.
import { temporaryCompany } from '../../rig/company.ts'
import { countSuite } from '../../rig/counted-suite.ts'
import type { Figure, Suite } from '../suite.ts'

export const checks: Suite = {
  declare: (command) => void command.description('Runs of the standing suite, and on which trees'),
  measure: (_, signal) => countSuiteRuns(signal),
}

async function countSuiteRuns(signal: AbortSignal): Promise<Figure[]> {
  await using company = await temporaryCompany('bench', {})
  const shop = await countSuite(company)
  const trees: string[] = []
  function counted(name: string, most: number): Figure {
    signal.throwIfAborted()
    const { length } = trees
    const runs = trees.push(...shop.newRuns()) - length
    return { name, measured: String(runs), target: most > 0 ? `at most ${most}` : '0', met: runs <= most }
  }

  const first = await shop.complete('a b c d e f')
  const figures = [counted('Suite runs, six tasks that add no test', 11)]
  await company.cli(['accept', String(first)], { reject: true })
  figures.push(counted('Suite runs at its accept', 0))
  const second = await shop.complete('g h i j k l', 1000)
  await company.cli(['accept', String(second)], { reject: true })
  figures.push(counted('Suite runs, six more that end at different times', 11))
  await company.stop()
  await company.start()
  await shop.complete('m')
  figures.push(counted('Suite runs, one more task after a restart', 1))
  const twice = trees.length - new Set(trees).size
  return [
    ...figures,
    { name: 'Runs on a tree that it had run on', measured: String(twice), target: '0', met: twice === 0 },
  ]
}
