// Finds and ends the processes of one runner. A pid proves nothing, so they are known by a mark they inherit.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

export const MARK = 'ECHELON_RUNNER'

interface Process {
  pid: number
  parent: number
  /** Its session on Linux, and its process group on macOS. */
  group: number
  marked: boolean
}

/** Ends every process, other than this one, that bears a mark, descends from one that does or shares its session. */
export async function endProcesses(marks: string[]): Promise<void> {
  const needles = marks.map((mark) => `${MARK}=${mark}`)
  const known = new Set<number>()
  // One may fork between the listing and the signal, so the listing is repeated until it is empty.
  for (let round = 0; round < 400; round++) {
    const found = family(process.platform === 'linux' ? listFromProc(needles) : listFromPs(needles), known)
    if (found.filter((pid) => pid !== process.pid && kill(pid)).length === 0) return
    await sleep(5)
  }
}

function family(all: Process[], groups: Set<number>): number[] {
  const members = new Set<number>()
  for (let size = -1; size !== members.size;) {
    size = members.size
    for (const { pid, parent, group, marked } of all) {
      if (!marked && !members.has(parent) && !groups.has(group)) continue
      members.add(pid)
      groups.add(group)
    }
  }
  return [...members]
}

function kill(pid: number): boolean {
  try {
    return process.kill(pid, 'SIGKILL')
  } catch {
    return false
  }
}

function listFromProc(needles: string[]): Process[] {
  const read = (pid: string, name: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${name}`, 'latin1')
    } catch {
      // It has gone, or is another user's.
      return ''
    }
  }
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const stat = read(pid, 'stat')
      const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
      // Session 0 is the kernel's, or lies outside this pid namespace.
      if (!Number(session) || state === 'Z') return []
      const environment = read(pid, 'environ')
      const marked = needles.some((needle) => environment.includes(needle))
      return [{ pid: Number(pid), parent: Number(parent), group: Number(session), marked }]
    })
}

function listFromPs(needles: string[]): Process[] {
  const options = { encoding: 'latin1', maxBuffer: Infinity } as const
  const listing = execFileSync('/bin/ps', ['-axEww', '-o', 'pid=,ppid=,pgid=,state=,command='], options)
  return listing.split('\n').flatMap((line) => {
    const [pid, parent, group, state = 'Z'] = line.trim().split(/\s+/, 4)
    if (state.startsWith('Z')) return []
    const marked = needles.some((needle) => line.includes(needle))
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), marked }]
  })
}
