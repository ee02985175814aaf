// Gives the same order to one worker, with a worker's model, tools and sandbox, and no plan, proof or evaluator.
import { addAbortListener } from 'node:events'
import { pino } from 'pino'
import type { Conversation } from '../../adapters/contract.ts'
import { claimHome } from '../../config/claim-home.ts'
import { Problem } from '../../domain/problem.ts'
import { Replies } from '../../domain/runs/replies.ts'
import { addUsage, countTokens, NO_USAGE } from '../../domain/usage.ts'
import type { CallEnd, Runners } from '../../runner/contract.ts'
import { openRunners } from '../../runner/runners.ts'
import { poll } from '../../system/poll.ts'
import { mirrorOf } from '../../workspace/mirror/mirror.ts'
import { openRepository } from '../../workspace/repository.ts'
import { fetchIntoMirror, userRepository } from '../../workspace/user/user-repository.ts'
import { asProject } from '../source.ts'
import { aloneCall, type CallFor } from './alone-call.ts'
import {
  type Assignment,
  type Attempt,
  type Ending,
  OUT_OF_TIME,
  OUT_OF_TOKENS,
  type TryOrder,
} from './contract.ts'

const WORKTREE = 'work'

/** As many as the company's pipeline allows one step. */
const MOST_ERRORS = 3

/** Unless the provider names a time, the wait doubles from the first to the longest. */
const WAIT_MS = { first: 2000, longest: 600_000 }
const PROVIDER_LIMITS = ['rate_limit', 'overloaded', 'overage']

export const tryAlone: TryOrder = async (assignment) => {
  const { context, config, start, clock } = assignment
  await using undo = new AsyncDisposableStack()
  undo.adopt(claimHome(config.home), (lock) => lock.release())
  const settings = { root: config.home.spool, adapters: [context.models.worker.name] }
  const runners = undo.adopt(openRunners({ ...settings, log: pino({ level: 'silent' }) }), (open) =>
    open.close(),
  )
  undo.defer(() => runners.stopAll())

  const project = asProject(context.source, start.checkout)
  const mirror = await mirrorOf(config.home, config.gitEnv, project)
  const repository = openRepository(config.home, config.gitEnv, project, config.secrets)
  clock.run()
  await fetchIntoMirror(userRepository(project, config.gitEnv), mirror, [start.commit])
  await repository.startRun({ tip: start.commit, base: start.commit })
  const { path } = await repository.openWorktree(WORKTREE, { base: start.commit, copy: start.installed })
  const attempt = await callUntilReply(assignment, runners, await aloneCall(assignment, path))
  const { commit } = await repository.commitWorktree(WORKTREE, 'Carry out the order')
  return { ...attempt, work: { commit, gitDir: mirror.gitDir } }
}

/** Calls are numbered, so those of an interrupted eval are read from their spools and not made again. */
async function callUntilReply(
  assignment: Assignment,
  runners: Runners,
  callFor: CallFor,
): Promise<Omit<Attempt, 'work'>> {
  const { context, clock } = assignment
  const said: string[] = []
  let conversation: Conversation = { mode: 'new' }
  let [usage, calls, errors, waits] = [NO_USAGE, 0, 0, 0]
  let ending: Ending | null = null
  let hasReplied = false

  for (let serial = 1; !ending; serial++) {
    const id = `call-${serial}`
    const isOld = runners.has(id)
    context.signal.throwIfAborted()
    clock.run()
    const tokens = context.record.terms.tokens - countTokens(usage)
    if (!isOld) await runners.start(id, callFor(conversation, tokens))
    using _ = addAbortListener(AbortSignal.any([context.signal, clock.expired]), () => void runners.stop(id))
    const end = await runners.followCall(id, (event) => {
      if (event.type === 'text') said.push(event.text)
      if (event.type === 'activity') said.push(`\n[${event.text}]\n`)
    })
    context.signal.throwIfAborted()
    usage = addUsage(usage, end.usage)
    hasReplied ||= end.outcome.ok
    const failure = end.outcome.ok ? null : end.outcome.failure
    if (failure?.reason === 'conversation_lost') conversation = { mode: 'new' }
    else if (end.conversation) conversation = { mode: 'resume', id: end.conversation.id }

    if (failure?.reason === 'auth' && !isOld) throw new Problem(failure.message)
    const isLimit = failure !== null && PROVIDER_LIMITS.includes(failure.reason)
    if (isLimit && !runners.has(`call-${serial + 1}`)) await waitOut(assignment, failure, waits++)
    const wasHeld =
      isLimit || failure?.reason === 'auth' || (failure?.reason === 'stopped' && !clock.expired.aborted)
    if (!wasHeld) {
      calls += 1
      ending = endingOf(end, ++errors >= MOST_ERRORS)
    }
    if (!ending && countTokens(usage) >= context.record.terms.tokens) ending = OUT_OF_TOKENS
  }
  return {
    ...ending,
    calls,
    hasReplied,
    tokens: countTokens(usage),
    cost_usd: usage.costUsd,
    transcript: said.join(''),
  }
}

async function waitOut(
  { context, clock }: Assignment,
  { message, retryAt = 0 }: { message: string; retryAt?: number },
  earlier: number,
): Promise<void> {
  const until = Math.max(retryAt, Date.now() + Math.min(WAIT_MS.first * 2 ** earlier, WAIT_MS.longest))
  clock.stop(`The provider is at its limit until ${new Date(until).toLocaleString('en-GB')}. ${message}`)
  await poll(() => Date.now() >= until, { everyMs: 200, signal: context.signal })
}

/** Null when the worker gets another try. */
function endingOf({ outcome }: CallEnd, isLastTry: boolean): Ending | null {
  if (outcome.ok) {
    const reply = Replies.work.safeParse(outcome.output).data
    if (reply) return { outcome: reply.accept ? 'done' : 'failed', reason: reply.summary }
    return isLastTry ? { outcome: 'failed', reason: 'Its replies did not fit the schema.' } : null
  }
  const { reason, message } = outcome.failure
  if (reason === 'budget') return OUT_OF_TOKENS
  if (reason === 'stopped') return OUT_OF_TIME
  return isLastTry || reason === 'forbidden' || reason === 'unfit'
    ? { outcome: 'failed', reason: message }
    : null
}
