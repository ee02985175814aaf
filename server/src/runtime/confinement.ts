import path from 'node:path'
import type { Confinement } from '../domain/confinement.ts'
import type { Run } from '../domain/run.ts'
import type { Runtime } from './context.ts'

/** For a run's checks and its workers' shells. Null where there is no sandbox. */
export function confinementOf({ config }: Runtime, { project, approval }: Run): Confinement | null {
  if (!config.sandbox || !project) return null
  const { root, caches, mirrors } = config.home
  return {
    writable: [path.join(caches, String(project.id))],
    hidden: [root],
    readable: [path.join(mirrors, `${project.id}.git`, 'objects')],
    hosts: approval?.settings.hosts ?? [],
    ports: approval?.settings.ports ?? [],
  }
}
