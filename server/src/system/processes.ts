// Finds and ends the processes of one runner. Pids are reused, so each is known by a variable that it inherits: its mark.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { sendSignal } from './signals.ts'
import { unlessFailing } from './unless-failing.ts'

export const MARK = 'ECHELON_RUNNER'

/** How long a process that was killed, or is between two programs, is waited for. */
const PATIENCE_MS = { dying: 2000, changing: 200 }

interface Process {
  pid: number
  parent: number
  /** Its session on Linux, and its process group on macOS. */
  group: number
  marked: boolean
  /** Of its folder in /proc, where a runner looks for its own processes. */
  inode?: number | undefined
}

/**
 * Ends every process, other than this one, that bears a mark, descends from one that does or shares its session.
 * This process's own session counts only if it bears a mark itself: otherwise it is the user's, with their shell in it.
 * `session` is that of a child of this process that lives, or did a moment ago.
 */
export async function endProcesses(marks: string[], session?: number): Promise<void> {
  const needles = marks.map((mark) => `${MARK}=${mark}`)
  const known = new Set(session ? [session] : [])
  // One may fork between the listing and the signal, so the listing is repeated until it is empty.
  for (
    let waited = 0, pause = 1;
    waited < PATIENCE_MS.dying;
    waited += pause, pause = Math.min(pause + 1, 5)
  ) {
    const all = process.platform === 'linux' ? await listFromProc(needles) : listFromPs(needles)
    if (family(all, known).filter((pid) => pid !== process.pid && sendSignal(pid, 'SIGKILL')).length === 0) {
      if (marks.some((mark) => mark === process.env[MARK]))
        for (const { pid, inode } of all) if (pid !== process.pid) older.set(pid, inode)
      return
    }
    await sleep(pause)
  }
}

/** The processes that bear this mark, and their descendants. */
export async function processesUnder(mark: string): Promise<number[]> {
  const needles = [`${MARK}=${mark}`]
  const all = process.platform === 'linux' ? await listFromProc(needles) : listFromPs(needles)
  return family(
    all.map((each) => ({ ...each, group: each.pid })),
    new Set(),
  )
}

/** The marked processes, with their descendants and all that share a session with one. Adds those sessions to `groups`. */
function family(all: Process[], groups: Set<number>): number[] {
  const members = new Set<number>()
  const spared = all.find(({ pid, marked }) => pid === process.pid && !marked)?.group
  for (let size = -1; size !== members.size;) {
    size = members.size
    for (const { pid, parent, group, marked } of all) {
      if (!marked && !members.has(parent) && !groups.has(group)) continue
      members.add(pid)
      if (group !== spared) groups.add(group)
    }
  }
  return [...members]
}

interface Status {
  parent: number
  session: number
  /** In clock ticks since the boot. */
  started: number
  /** It has memory, and the kernel has not yet put an environment in it. */
  changing: boolean
  hasEnvironment: boolean
}

/** Null for one that has gone. The fields are those of proc_pid_stat(5), from the third. */
function statusOf(pid: string): Status | null {
  const text = unlessFailing(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
  if (!text) return null
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ')
  if (fields[0] === 'Z') return null
  return {
    parent: Number(fields[1]),
    session: Number(fields[3]),
    started: Number(fields[19]),
    changing: fields[20] !== '0' && fields[23] === '0',
    hasEnvironment: fields[47] !== fields[48],
  }
}

/** It reads as empty in the middle of an `exec`, which is where a daemon that was just started is likely to be. */
async function environmentOf(pid: string): Promise<string> {
  for (const deadline = Date.now() + PATIENCE_MS.changing; Date.now() < deadline; await sleep(1)) {
    const environment = unlessFailing(() => readFileSync(`/proc/${pid}/environ`, 'latin1'))
    // It has gone, or is another user's.
    if (environment === undefined) break
    if (environment) return environment
    const status = statusOf(pid)
    if (!status?.changing && !status?.hasEnvironment) break
  }
  return ''
}

/**
 * By pid, the inode in /proc of each process that is older than this runner's work: it was there before the runner,
 * or when the runner had ended all of its own. A pid that is reused has another inode.
 */
let older = new Map<number, number | undefined>()

async function listFromProc(needles: string[]): Promise<Process[]> {
  // A runner that looks for its own processes can pass over all that are older than itself.
  const own = process.env[MARK]
  const isOwn = own && needles.every((needle) => needle.startsWith(`${MARK}=${own}`))
  const since = (isOwn && statusOf('self')?.started) || 0
  const all: Process[] = []
  const stillOlder: typeof older = new Map()
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    // Reading every status would be most of what a short call costs the runner.
    const inode = since ? unlessFailing(() => statSync(`/proc/${pid}`).ino) : undefined
    const isKnownOlder = !!inode && older.get(Number(pid)) === inode
    const status = isKnownOlder ? null : statusOf(pid)
    if (isKnownOlder || (status && status.started < since)) stillOlder.set(Number(pid), inode)
    // Session 0 is the kernel's, or lies outside this pid namespace.
    if (!status?.session || status.started < since) continue
    const environment = await environmentOf(pid)
    const marked = needles.some((needle) => environment.includes(needle))
    all.push({ pid: Number(pid), parent: status.parent, group: status.session, marked, inode })
  }
  if (since) older = stillOlder
  return all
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
