import { execaSync } from 'execa'
import { readFileSync, readlinkSync } from 'node:fs'

/** A zombie that nobody has reaped yet counts as gone. */
export function isAlive(pid: number) {
  return /^[^Z]/.test(execaSync('ps', ['-o', 'state=', '-p', String(pid)], { reject: false }).stdout.trim())
}

/** Live processes that name the folder in their command line or, on Linux, work inside it. */
export function processesIn(folder: string) {
  const cwdOf = (pid: string) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`)
    } catch {
      return ''
    }
  }
  return execaSync('ps', ['-axww', '-o', 'pid=,state=,command='])
    .stdout.split('\n')
    .map((line) => line.trim())
    .filter((line) => !/^\d+\s+Z/.test(line))
    .filter((line) => line.includes(folder) || cwdOf(line.split(' ')[0]).startsWith(folder))
}

export function postgresPid(home: string) {
  return parseInt(readFileSync(`${home}/database/data/postmaster.pid`, 'utf8'))
}
