// The seed deals a deck of kills. Left to the clock alone, hardly one would land in a step as short as a merge.
import type { Random } from './random.ts'

export const TARGETS = ['server', 'postgres', 'runner', 'agent'] as const
export type Target = (typeof TARGETS)[number]

const CALLS = ['intake', 'opord', 'debate', 'ruling', 'directive', 'plan', 'work', 'evaluate', 'report']
const CHECKS = ['check_baseline', 'check_task', 'check_merge', 'check_final']
const ACTION = 'act'
const CHORES = ['open_project', 'merge', 'catch_up', 'deliver']
/** A chairman's message that is not yet acted on, and a request that waits for its decision. */
const WAITS = ['inbox', 'approval']

export const STEPS = [...CALLS, ...CHECKS, ...CHORES, ACTION, ...WAITS]

const STEPS_OF: Record<Target, string[]> = {
  server: STEPS,
  postgres: STEPS,
  runner: [...CALLS, ...CHECKS, ACTION],
  agent: CALLS,
}

/** The server has the most ways to go wrong, so it is dealt twice. */
const ROTATION: Target[] = ['server', 'runner', 'postgres', 'server', 'agent']

export interface Card {
  target: Target
  step: string
  /** How long after the step is seen. */
  delayMs: number
  /** How long a killed server stays down. */
  downMs: number
  /** A second kill, while the killed server starts again. */
  encore: { target: 'server' | 'postgres'; afterMs: number } | null
}

export function killsIn(cards: Card[]): number {
  return cards.length + cards.filter(({ encore }) => encore).length
}

/** Each target goes through all of its steps before it repeats one. */
export function deal(random: Random, kills: number): Card[] {
  const piles: Record<Target, string[]> = { server: [], postgres: [], runner: [], agent: [] }
  const cards: Card[] = []
  for (let turn = 0; killsIn(cards) < kills; turn++) {
    const target = ROTATION[turn % ROTATION.length] ?? 'server'
    if (piles[target].length === 0) piles[target] = random.shuffled(STEPS_OF[target])
    const hasEncore = target === 'server' && killsIn(cards) + 2 <= kills && random.below(6) === 0
    cards.push({
      target,
      step: piles[target].pop() ?? 'work',
      delayMs: random.below(250),
      downMs: random.below(800),
      encore: hasEncore
        ? { target: random.below(2) ? 'server' : 'postgres', afterMs: random.below(1500) }
        : null,
    })
  }
  return random.shuffled(cards)
}
