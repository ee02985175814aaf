// The ViewHolder pool and the smaller lanes beside it. A free place goes to the run that has had the least.
import { addAbortListener } from 'node:events'
import PQueue from 'p-queue'
import { isCall, type Step } from '../domain/job.ts'

const STAFF_PLACES = 3
const FRONT_DESK_PLACES = 2
const CHORE_PLACES = 4

export interface Claim {
  run: number
  signal: AbortSignal
  /** The work is running already, from before a restart, so it takes the first place there is. */
  running: boolean
}

export interface Lane {
  /** Resolves with a place, which is held until it is disposed of. Rejects if the claim is aborted first. */
  enter(claim: Claim): Promise<Disposable>
}

export type Lanes = (step: Step) => Lane

export function openLanes(slots: number): Lanes {
  const workers = openLane(slots)
  const checks = openLane(slots)
  const staff = openLane(STAFF_PLACES)
  const frontDesk = openLane(FRONT_DESK_PLACES)
  const chores = openLane(CHORE_PLACES)
  return (step) => {
    if (step.kind === 'work') return workers
    if (step.kind === 'intake') return frontDesk
    if (isCall(step)) return staff
    return step.kind.startsWith('check_') ? checks : chores
  }
}

export function openLane(places: number): Lane {
  const queue = new PQueue({ concurrency: places })
  const waiting = new Set<Claim & { admit(place: Disposable): void }>()
  /** The runs that hold places, and the runs last given one, latest last. */
  const holders: number[] = []
  const served: number[] = []
  queue.addEventListener('idle', () => (served.length = 0))

  async function fillPlace(): Promise<void> {
    const held = ({ run }: Claim): number => holders.filter((holder) => holder === run).length
    const [next] = [...waiting].sort(
      (a, b) =>
        Number(b.running) - Number(a.running) ||
        held(a) - held(b) ||
        served.lastIndexOf(a.run) - served.lastIndexOf(b.run),
    )
    if (!next) return
    waiting.delete(next)
    holders.push(next.run)
    if (served.push(next.run) > 100) served.shift()
    await new Promise<void>((leave) => next.admit({ [Symbol.dispose]: leave }))
    holders.splice(holders.indexOf(next.run), 1)
  }

  return {
    async enter(claim) {
      const { promise, resolve, reject } = Promise.withResolvers<Disposable>()
      const ticket = { ...claim, admit: resolve }
      waiting.add(ticket)
      using _ = addAbortListener(claim.signal, () => waiting.delete(ticket) && reject(claim.signal.reason))
      void queue.add(fillPlace)
      return await promise
    },
  }
}
