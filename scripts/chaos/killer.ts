// Plays the deck: waits for a step that a card names, kills, and sees the company carry on.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Company } from '../rig/company.ts'
import { killOutright } from '../rig/processes.ts'
import { until } from '../rig/until.ts'
import type { Card, Target } from './deck.ts'
import type { Lookout, Moment } from './lookout.ts'
import { findVictim, isOurs } from './victims.ts'

export interface Kill {
  target: Target
  /** Both are `restart` for a kill during the server's start. */
  phase: string
  step: string
  job: string | null
  at: number
  /** From the restart, or else the kill, until a run next took an event. Null when an encore came between. */
  recoveryMs: number | null
}

export interface Table {
  company: Company
  lookout: Lookout
  signal: AbortSignal
  onKill: (kill: Kill) => void
}

type Play = { card: Card; moment: Moment; pid: number }

export async function playDeck(table: Table, cards: Card[]): Promise<void> {
  const deck = new Set(cards.map((card) => ({ ...card })))
  while (deck.size > 0) {
    const play = await until(() => findPlay(table, deck), { everyMs: 5, timeoutMs: 180_000 })
    if (await strike(table, play)) deck.delete(play.card)
    else play.card.delayMs = Math.floor(play.card.delayMs / 3)
  }
}

async function findPlay({ company, lookout, signal }: Table, deck: Set<Card>): Promise<Play | null> {
  signal.throwIfAborted()
  const moments = await lookout.moments()
  for (const card of deck) {
    for (const moment of moments.filter(({ step }) => step === card.step)) {
      const pid = findVictim(company, card.target, moment)
      if (pid) return { card, moment, pid }
    }
  }
  return null
}

/** False when the step was over before the card's delay was. */
async function strike(table: Table, { card, moment, pid }: Play): Promise<boolean> {
  const { company, lookout, onKill } = table
  const { target } = card
  if (!isOurs(company, pid)) return false
  await sleep(card.delayMs)
  const now = (await lookout.moments()).find(({ id }) => id === moment.id)
  if (!now || findVictim(company, target, now) !== pid) return false

  const kill = { target, phase: now.phase, step: now.step, job: now.id, at: Date.now() }
  if (target === 'server') {
    await company.stop('SIGKILL')
    await sleep(card.downMs)
    onKill({ ...kill, recoveryMs: await restart(table, card) })
    return true
  }
  if (!killOutright(pid)) return false
  if (target === 'postgres') await postgresReturns(table, kill.at)
  else await until(async () => (await lookout.moments()).every(({ id }) => id !== now.id), { everyMs: 10 })
  if (target === 'postgres') await carriesOn(table, await lastEvent(table))
  onKill({ ...kill, recoveryMs: Date.now() - kill.at })
  return true
}

async function restart(table: Table, { encore }: Card): Promise<number | null> {
  const { company, onKill } = table
  const before = await lastEvent(table)
  const started = Date.now()
  const starting = company.start()
  if (!encore) {
    await Promise.all([starting, carriesOn(table, before)])
    return Date.now() - started
  }

  // A start that loses its Postgres may give up, and is then made again, as a service manager would.
  const cameUp = starting.then(
    () => true,
    () => false,
  )
  await sleep(encore.afterMs)
  const pid = await until(() => findVictim(company, encore.target, null))
  const at = Date.now()
  if (encore.target === 'server') await company.stop('SIGKILL')
  else if (isOurs(company, pid)) killOutright(pid)
  if (!(await cameUp) || encore.target === 'server') await company.start()
  if (encore.target === 'postgres') await postgresReturns(table, at)
  await carriesOn(table, await lastEvent(table))
  onKill({
    target: encore.target,
    phase: 'restart',
    step: 'restart',
    job: null,
    at,
    recoveryMs: Date.now() - at,
  })
  return null
}

async function postgresReturns({ lookout, signal }: Table, killedAt: number): Promise<void> {
  const isNew = `select where pg_postmaster_start_time() > to_timestamp(${killedAt / 1000})`
  await until(async () => signal.aborted || (await lookout.query(isNew))?.length, { everyMs: 20 })
}

async function lastEvent({ lookout, signal }: Table): Promise<number> {
  signal.throwIfAborted()
  const rows = await until(() => lookout.query<{ id: number }>('select max(id) as id from engine.journal'))
  return rows[0]?.id ?? 0
}

async function carriesOn(table: Table, before: number): Promise<void> {
  await until(async () => (await lastEvent(table)) > before, { everyMs: 20 })
}
