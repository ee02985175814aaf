// One run of independent tasks that take a second each, on the default three slots.
import { until } from '../../rig/until.ts'
import { openEchelon } from './echelon.ts'

export const SLOTS = 3

/** Seconds from the chairman's approval until the run is done: checks, evaluations, merges and report included. */
export async function timeTasks(count: number, signal: AbortSignal): Promise<number> {
  await using echelon = await openEchelon()
  const { agent, company } = echelon
  const tasks = Array.from({ length: count }, (_, index) => `t${index}`).map((id) => ({
    id,
    title: `Write ${id}`,
    brief: `Write ${id}.txt`,
    size: 'S',
    needs: [],
    checks: [`test -f ${id}.txt`],
    criteria: [`${id}.txt exists`],
  }))
  agent.reply({
    intake: { route: 'direct', sil: 2, title: 'Scripted', text: 'On it.', domain: 'backend' },
    plan: { accept: true, reason: '', tasks },
    work: { accept: true, summary: 'Written' },
    evaluate: { pass: true, findings: [] },
    report: { summary: 'Scripted summary' },
  })
  await echelon.start()
  const run = await company.order()
  const request = await company.request(run)
  const began = performance.now()
  await company.send({ msg_type: 'decision', parent_id: request.id, content: 'approve' })
  await until(() => (signal.throwIfAborted(), echelon.isIdle()), { timeoutMs: 90_000 + count * 5000 })
  return (performance.now() - began) / 1000
}
