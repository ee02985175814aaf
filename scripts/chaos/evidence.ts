// How an order ended, from sources that do not vouch for each other: the rows, git, and the agent's own log.
import { devNull } from 'node:os'
import { execa } from 'execa'
import { INTEGRATION_BRANCH } from '../../server/src/domain/project.ts'
import type { RunRow } from '../../server/src/domain/rows.ts'
import type { Company } from '../rig/company.ts'
import type { LoggedCall } from '../rig/script.ts'
import type { Order } from './chairman.ts'

export interface Evidence {
  order: Order
  run: RunRow | undefined
  /** The type of each message of the run. */
  messages: string[]
  autoFixes: unknown
  /** Of the integration branch. */
  tip: string | null
  tree: string | null
  commits: string[]
  /** One entry for each time the branch was moved. */
  deliveries: string[]
  calls: LoggedCall[]
  /** The ids of the run's calls that the ledger has charged for. */
  charged: string[]
}

export async function gatherEvidence(company: Company, orders: Order[]): Promise<Evidence[]> {
  const calls = company.calls()
  const gathered: Evidence[] = []
  for (const order of orders) {
    const [run] = await company.sql<RunRow>(
      'select runs.* from runs join messages on messages.id = message_id where key = $1',
      [order.key],
    )
    const id = run?.id ?? 0
    const messages = await company.messages(id)
    const charged = await company.sql<{ id: string }>(
      'select id from calls where run_id = $1 and tokens > 0',
      [id],
    )
    const log = (format: string, ...flags: string[]): Promise<string[]> =>
      gitLog(run?.workspace, format, flags)
    const [[tip = null, tree = null], commits, deliveries] = await Promise.all([
      log('%H%n%T', '-1'),
      log('%s'),
      log('%H', '--walk-reflogs'),
    ])
    gathered.push({
      order,
      run,
      messages: messages.map(({ msg_type }) => msg_type),
      autoFixes: messages.find(({ msg_type }) => msg_type === 'report')?.payload.auto_fixes,
      tip,
      tree,
      commits,
      deliveries,
      calls: calls.filter(({ prompt }) => /Chaos \w+ (\d+)/.exec(prompt)?.[1] === String(order.serial)),
      charged: charged.map((call) => call.id),
    })
  }
  return gathered
}

async function gitLog(cwd: string | null | undefined, format: string, flags: string[]): Promise<string[]> {
  if (!cwd) return []
  const env = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' }
  const args = ['log', `--format=${format}`, ...flags, INTEGRATION_BRANCH, '--']
  return (await execa('git', args, { cwd, env, lines: true, reject: false })).stdout
}
