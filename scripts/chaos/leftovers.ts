import { IDLE_MS } from '../../server/src/runner/launcher.ts'
import type { Company } from '../rig/company.ts'
import {
  belongsTo,
  familyOf,
  killOutright,
  listProcesses,
  postgresPid,
  type Process,
} from '../rig/processes.ts'
import { until } from '../rig/until.ts'

/** Lists what remains after all work is done and after the server stops, and ends leftover processes. */
export async function stopAndFindLeftovers(company: Company): Promise<string[]> {
  const present = (): Process[] => listProcesses().filter((found) => belongsTo(company.folder, found))
  const unexpected = (): Process[] => {
    const all = present()
    const spare = all.find(
      ({ parent, command }) => parent === company.pid() && command.includes('/runner.js'),
    )
    const expected = [company.pid(), spare?.pid, ...familyOf([postgresPid(company.home)], all)]
    return all.filter(({ pid }) => !expected.includes(pid))
  }
  const idle = await lasting(unexpected, IDLE_MS + 2000)
  await company.stop()
  const stopped = await lasting(present, 5000)
  for (const { pid } of stopped) killOutright(pid)
  return [...new Set([...idle, ...stopped].map(({ pid, command }) => `${pid} ${command}`))]
}

/** Idle runners stay for a while, and the clean-up's git may still run for a moment. */
function lasting(find: () => Process[], timeoutMs: number): Promise<Process[]> {
  return until(() => find().length === 0 && [], { timeoutMs, everyMs: 200 }).catch(find)
}
