// Has each session with mail read it, one call at a time. With no mail there is no call.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Coalesced, coalesce } from '../coalesce.ts'
import type { MailRow, SessionRow } from '../domain/office.ts'
import { messageOf, Problem } from '../domain/problem.ts'
import { outcomeOf } from '../runtime/call.ts'
import { mayCall } from '../runtime/clearance.ts'
import type { Runtime } from '../runtime/context.ts'
import { failureOf, INTERRUPTED } from '../runtime/job.ts'
import { CLEARANCE_MS } from '../runtime/routing.ts'
import { Cutoff, superviseCall } from '../runtime/supervise.ts'
import { Outage } from '../store/database.ts'
import { mailbox, markMail, waitingOn } from '../store/mail.ts'
import { findSession, sessionsWithMail, setSessionCall } from '../store/sessions.ts'
import { type Delivery, deliveryOrders, sessionConversation } from './delivery-orders.ts'
import type { Desk } from './floor.ts'
import { closeRoom } from './room.ts'
import { settleDelivery } from './settle.ts'

const RETRY_MS = 2000

export function openPostman(runtime: Runtime): Coalesced {
  const { database, floor, signals, log } = runtime
  let closed = false
  const rounds = coalesce(
    async () => {
      for (const { key, kind } of await sessionsWithMail(database, runtime.host.name)) {
        if (closed || floor.desks.has(key)) continue
        const desk: Desk = { control: new AbortController(), done: Promise.resolve() }
        floor.desks.set(key, desk)
        desk.done = attend(runtime, key, kind === 'child' ? 'child' : 'agent', desk)
          .catch(async (error: unknown) => {
            if (desk.control.signal.aborted) return
            log.warn({ err: error, session: key }, 'Mail could not be delivered yet')
            await sleep(RETRY_MS)
          })
          .finally(() => {
            floor.desks.delete(key)
            rounds.request()
          })
      }
    },
    (error) => log.warn({ err: error }, 'Mail waits for the database'),
  )
  signals.on('mail', rounds.request)
  return {
    ...rounds,
    async close() {
      closed = true
      await rounds.close()
      for (const { control } of floor.desks.values()) control.abort()
      await Promise.all([...floor.desks.values()].map(({ done }) => done))
    },
  }
}

/** Every part is safe to repeat. A call whose runner exists is followed, never started again. */
async function attend(runtime: Runtime, key: string, lane: 'agent' | 'child', desk: Desk): Promise<void> {
  const { database, floor, runners, staff } = runtime
  const { signal } = desk.control
  const session = await findSession(database, key)
  const running = !!session?.call_id && runners.has(session.call_id)
  if (session?.state !== 'open') desk.control.abort()
  const mayGo = (): boolean =>
    running || signal.aborted || mayCall(runtime, staff.find(session?.agent_id ?? ''))
  while (!mayGo()) await sleep(CLEARANCE_MS)

  const enter = (first: boolean): Promise<Disposable | null> =>
    floor.lanes[lane].enter({ run: 0, signal, running: first }).catch(() => null)
  let [place, asides, over] = [await enter(running), 0, false]
  using leaving = new DisposableStack()
  leaving.defer(() => {
    over = true
    place?.[Symbol.dispose]()
  })
  desk.stepAside = () => {
    asides += 1
    place?.[Symbol.dispose]()
    return {
      async [Symbol.asyncDispose]() {
        if ((asides -= 1) > 0 || over) return
        const again = await enter(true)
        place?.[Symbol.dispose]()
        place = again
        if (over || asides > 0) again?.[Symbol.dispose]()
      },
    }
  }
  const delivery = mayGo() ? await claim(runtime, key) : null
  if (delivery) await deliver(runtime, delivery, signal)
}

function claim({ database, host }: Runtime, key: string): Promise<Delivery | null> {
  return database.transaction(async (sql) => {
    const session = await findSession(sql, key, { lock: true })
    if (!session || (session.call_id && session.host !== host.name)) return null
    const id = session.call_id ?? randomUUID()
    const [first, ...rest] = await (session.call_id
      ? mailbox(sql, key, 'delivering')
      : waitingOn(sql, key, host.name))
    if (!first) return null
    const mail: Delivery['mail'] = [
      first,
      ...rest.filter((other) => session.call_id ?? isReadWith(session, first, other)),
    ]
    await markMail(
      sql,
      mail.map((each) => each.id),
      { state: 'delivering', call_id: id },
    )
    await setSessionCall(sql, key, { id, host: host.name })
    return { id, session, mail }
  })
}

/** A reply is to one mail, so only what needs none is read together. */
function isReadWith({ kind }: SessionRow, first: MailRow, other: MailRow): boolean {
  return (
    other.chain === first.chain &&
    (kind === 'child' || (first.kind === 'announce' && other.kind === 'announce'))
  )
}

async function deliver(runtime: Runtime, delivery: Delivery, signal: AbortSignal): Promise<void> {
  const { id, session, mail } = delivery
  const log = runtime.log.child({ call: id, session: session.key })
  let outcome = INTERRUPTED
  try {
    const end = await superviseCall(runtime, { id, signal, log }, () =>
      deliveryOrders(runtime, delivery, signal),
    )
    const call = { id, kind: 'mail', agent: session.agent_id ?? '', run: mail[0].run_id } as const
    outcome = await outcomeOf(runtime, call, end, (speaker) => sessionConversation(session.key, speaker))
  } catch (error) {
    if (error instanceof Outage) throw error
    if (!signal.aborted && !(error instanceof Cutoff)) outcome = failureOf(error, log)
  }
  await runtime.runners.stop(id)
  await settleDelivery(runtime, delivery, outcome).catch((error: unknown) => {
    if (error instanceof Outage) throw error
    const refusal = new Problem(`Echelon could not store the answer: ${messageOf(error)}`)
    return settleDelivery(runtime, delivery, failureOf(refusal, log))
  })
  await closeRoom(runtime, delivery)
}
