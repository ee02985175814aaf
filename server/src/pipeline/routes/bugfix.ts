// The bugfix protocol: five whys, at least four remedies, and one that passes four tests.
import { CEO } from '../../domain/agents/agent.ts'
import { plainName } from '../../domain/names.ts'
import type { Bugfix } from '../../domain/runs/bugfix.ts'
import type { Run } from '../../domain/runs/run.ts'
import { pullAndon } from '../andon/pull.ts'
import { askAgain } from '../andon/retry.ts'
import { whoCovers } from '../core/chain.ts'
import { isSettled, issue } from '../core/jobs.ts'
import { post, type Taker, type Turn } from '../core/turn.ts'

const REMEDIES_NEEDED = 4

/** After this many chosen remedies have failed a test, the chairman is asked before another round is paid for. */
const ROUNDS_ALLOWED = 2

export const lacksRemedy = (run: Run): boolean => isSettled(run) && !run.bugfix?.chosen

function bugfixOf(run: Run): Bugfix {
  return (run.bugfix ??= {
    diagnosis: null,
    remedies: [],
    refused: [],
    chosen: null,
    proof: null,
    seenFailing: false,
  })
}

export function diagnoserOf(run: Run): string {
  return run.sections[0]?.leader ?? whoCovers(run, 'leader', '')
}

/** Each later round hangs under the diagnosis. */
function argue(turn: Turn, from: string, content: string, payload: Record<string, unknown>): number {
  return post(turn, { from, type: 'debate', content, payload, parent: turn.run.bugfix?.diagnosis?.post })
}

export function diagnose(turn: Turn): void {
  bugfixOf(turn.run)
  issue(turn, { kind: 'diagnosis', agent: diagnoserOf(turn.run) })
}

export const takeDiagnosis: Taker<'diagnosis'> = (turn, reply, { agent }) => {
  const id = argue(turn, agent, reply.cause, { round: 'diagnosis', ...reply })
  bugfixOf(turn.run).diagnosis = { ...reply, post: id }
}

/** The leader and an officer each answer alone, as in any debate. */
export function askForRemedies(turn: Turn): void {
  const { run } = turn
  bugfixOf(run).remedies = []
  for (const agent of [diagnoserOf(run), whoCovers(run, 'officer', 'engineering')])
    issue(turn, { kind: 'remedies', agent })
}

export const takeRemedies: Taker<'remedies'> = (turn, { remedies }, { agent }, job) => {
  const bugfix = bugfixOf(turn.run)
  const all = [...bugfix.remedies, ...remedies.map((remedy) => ({ ...remedy, by: agent }))]
  const distinct = all.filter(
    ({ title }, index) => all.findIndex((one) => plainName(one.title) === plainName(title)) === index,
  )
  if (
    isSettled(turn.run) &&
    (distinct.length < REMEDIES_NEEDED || !distinct.some(({ kind }) => kind === 'structural'))
  ) {
    const taken = bugfix.remedies.map(({ title }) => title).join('; ')
    return askAgain(
      turn,
      job,
      `${REMEDIES_NEEDED} different remedies are needed in all, one of them structural. Others gave: ${taken}`,
    )
  }
  bugfix.remedies = distinct
  argue(turn, agent, remedies.map(({ title }) => `- ${title}`).join('\n'), { round: 'remedies', remedies })
}

export function askForChoice(turn: Turn): void {
  issue(turn, { kind: 'choice', agent: CEO })
}

export const takeChoice: Taker<'choice'> = (turn, { remedy: number, kind, tests, caveat }, _step, job) => {
  const bugfix = bugfixOf(turn.run)
  const remedy = bugfix.remedies[number - 1]
  if (!remedy) return askAgain(turn, job, `Choose a remedy from 1 to ${bugfix.remedies.length}.`)
  if (remedy.kind !== 'structural' || kind !== 'structural') {
    return askAgain(
      turn,
      job,
      `Remedy ${number} is only a prompt, a model, a vendor setting or a timeout, so it is out.`,
    )
  }
  const failed = Object.values(tests).filter(({ pass }) => !pass)
  argue(turn, CEO, remedy.title, { round: 'choice', remedy, tests, passed: failed.length === 0 })
  if (failed.length === 0) {
    bugfix.chosen = { title: remedy.title, how: remedy.how, kind, tests, ...(caveat && { caveat }) }
  } else if (
    bugfix.refused.push(`${remedy.title}: ${failed.map(({ why }) => why).join(' ')}`) % ROUNDS_ALLOWED ===
    0
  ) {
    const refused = bugfix.refused.slice(-ROUNDS_ALLOWED)
    const step = { kind: 'remedies', agent: diagnoserOf(turn.run) } as const
    pullAndon(turn, 'problem', step, (say) => [say.bugfix.noRemedy, ...refused].join('\n- '))
  }
}
