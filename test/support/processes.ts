import { belongsTo, listProcesses } from '../../scripts/rig/processes.ts'

export { isAlive, postgresPid } from '../../scripts/rig/processes.ts'

/** Live processes that name the folder in their command line or, on Linux, work inside it. */
export function processesIn(folder: string) {
  return listProcesses()
    .filter((found) => belongsTo(folder, found))
    .map(({ pid, command }) => `${pid} ${command}`)
}
