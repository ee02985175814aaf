import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { countSuite } from '../../../scripts/rig/counted-suite.ts'
import { foundCompany } from '../../support/company.ts'

test('the standing suite runs once on a tree, across runs, accepts and restarts', async () => {
  const company = await foundCompany()
  const shop = await countSuite(company)

  const first = await shop.complete('a b c d e f', 300)
  const trees = shop.newRuns()
  expect(trees.length).toBeLessThanOrEqual(11)
  expect(new Set(trees).size).toBe(trees.length)
  expect((await company.report(first)).proofs).toContainEqual(
    expect.objectContaining({ name: 'seen_failing', result: 'holds' }),
  )
  await company.cli(['accept', String(first)], { reject: true })
  await company.stop()
  await company.start()

  // The accepted commit is the baseline, so only the new commit is left.
  await shop.complete('g')
  expect(shop.newRuns()).toHaveLength(1)

  // A copied file may change any result. Two runs then want the same baseline at the same moment.
  writeFileSync(path.join(shop.repository, '.env'), 'MODE=other\n')
  const runs = [
    await company.order('Write h.', { project: 'shop' }),
    await company.order('Write i.', { project: 'shop' }),
  ]
  await Promise.all(runs.map((run) => company.request(run)))
  await Promise.all(runs.map((run) => company.decide(run)))
  for (const run of runs) expect((await company.settled(run)).status).toBe('done')
  const again = shop.newRuns()
  // The baseline, then each change on it, both together, and each on the user's branch alone.
  expect([again.length, new Set(again).size]).toEqual([6, 6])
})
