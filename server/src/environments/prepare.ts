// Inside a runner: prepares a new checkout, with a copy of a kept environment or else by running the setup command.
import { hash } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import path from 'node:path'
import { messageOf } from '../domain/problem.ts'
import type { CheckResult } from '../domain/runs/check.ts'
import type { CommandOptions } from '../sandbox/command.ts'
import { removeTree } from '../system/files.ts'
import { type Lock, tryLock } from '../system/lock.ts'
import { poll } from '../system/poll.ts'
import { asText } from '../workspace/git/files.ts'
import { isOnUsersBranch } from '../workspace/worktree/worker-repository.ts'
import { fingerprintsOf } from './checkout.ts'
import type { EnvironmentSpec, Fingerprints, Inputs, Outputs } from './contract.ts'
import { copyInto, copyOut } from './copy.ts'
import { fits, inputsOf } from './inputs.ts'
import { keyOf } from './key.ts'
import { actionElsewhere, isManifest } from './names.ts'
import { makeSpares } from './spares.ts'
import {
  discard,
  hasRoom,
  isTrusted,
  trust,
  keepEnvironment,
  type Kept,
  listEnvironments,
  markUsed,
} from './store.ts'
import { type Survey, surveyOutputs } from './survey.ts'
import { findWarmCaches, keepWarmCaches } from './warm-caches.ts'
import { type Seen, watchCheckout } from './watch.ts'

const HOUR_MS = 3_600_000

/** A dependency that no lock file pins may get a new release, and a file outside the checkout is not watched. */
const LIFE_MS = { usual: 7 * 24 * HOUR_MS, readingOutside: HOUR_MS }

export interface Preparing {
  spec: EnvironmentSpec
  options: CommandOptions
  root: string
  signal: AbortSignal
  /** A check has failed. An install can go wrong and still exit with 0, so one that is not yet trusted is made again. */
  isSecondTry: boolean
  /** Runs the setup command. `watch` is called just before it starts, and changes the times of the checkout's files. */
  run(watch?: () => Promise<void>): Promise<CheckResult>
  /** Writes a line to the command's log. */
  say(text: string): void
}

export interface Prepared {
  result: CheckResult
  /** The environment that the checkout has a copy of, or was the source of. */
  kept?: Kept | undefined
}

interface Checkout extends Preparing {
  key: string
  files: Fingerprints
}

/** Only for a checkout in which nothing has run yet, so that nothing but the setup command's own work is ever kept. */
export async function prepareCheckout(preparing: Preparing): Promise<Prepared> {
  const { spec, options, root, signal, isSecondTry } = preparing
  const started = Date.now()
  const skipped = (output: string): CheckResult => {
    preparing.say(output)
    return { command: spec.setup, outcome: 'passed', exit: 0, output, ms: Date.now() - started }
  }
  async function runHere(obstacle?: string | null): Promise<Prepared> {
    const remark = `This has to run in each checkout, because ${obstacle}.`
    if (spec.purpose === 'ahead') return { result: skipped(remark) }
    if (obstacle) preparing.say(remark)
    return { result: await install(preparing) }
  }
  const action = actionElsewhere([spec.setup, ...spec.lines].join('\n'))
  if (action) return runHere(`it calls ${action}`)

  const checkout = { ...preparing, key: keyOf(spec, options), files: await fingerprintsOf(root) }
  const doubted = isSecondTry ? find(checkout).kept : undefined
  if (doubted?.outputs && !isTrusted(doubted)) await discard(doubted.folder)
  const { kept, result } = await findOrMake(checkout)
  if (kept && isSecondTry) await trust(kept)
  if (kept && spec.purpose === 'ahead')
    await markUsed(kept)
      .then(() => makeSpares(spec, kept, root, signal))
      .catch(() => {})
  if (result) return { result, kept }
  if (!kept?.outputs) return runHere(kept?.obstacle)
  if (spec.purpose !== 'ahead' && !(await restore(checkout, kept, kept.outputs))) return runHere()
  const madeAt = new Date(kept.madeAt).toISOString()
  return { result: skipped(`Not run again. What it made at ${madeAt} still fits, and is reused.`), kept }
}

/** With the command's result, if it was run in this checkout. */
async function findOrMake(checkout: Checkout): Promise<Partial<Prepared>> {
  const { spec, signal } = checkout
  const { kept, lockFile } = find(checkout)
  if (kept) return { kept }
  mkdirSync(spec.folder, { recursive: true })
  const lock = tryLock(lockFile)
  if (!lock) {
    checkout.say('Waiting for the same install in another checkout.')
    // Those who waited do not wait for each other too, if the first one's result is of no use to them.
    const freed = await poll((): Lock | null => tryLock(lockFile), { everyMs: 100, signal })
    freed.release()
  }
  try {
    const { kept: madeMeanwhile } = find(checkout)
    if (madeMeanwhile || spec.purpose === 'agent') return { kept: madeMeanwhile }
    const result = await runAndKeep(checkout)
    return { result, kept: find(checkout).kept }
  } finally {
    lock?.release()
  }
}

/** Checkouts that are likely to get the same result share a lock. */
function find({ spec, key, root, files }: Checkout): { kept: Kept | undefined; lockFile: string } {
  const all = listEnvironments(spec, key)
  const builds = all.some(({ inputs }) => inputs.buildsSource)
  const deciding = [...files].filter(([file]) => builds || isManifest(file))
  return {
    kept: all.find((each) => fits(each, root, files)),
    lockFile: path.join(spec.folder, `.lock-${hash('sha1', JSON.stringify([key, deciding]))}`),
  }
}

async function restore(
  { root, files, signal }: Preparing & Partial<Checkout>,
  kept: Kept,
  outputs: Outputs,
): Promise<boolean> {
  const replaced = outputs.written.filter((entry) => files?.has(entry))
  try {
    await markUsed(kept)
    await copyInto(root, kept, outputs, replaced, signal)
    await markUsed(kept)
    return true
  } catch (error) {
    await removeTree(...outputs.written.map((entry) => path.join(root, asText(entry))))
    signal.throwIfAborted()
    await discard(kept.folder)
    // The command cannot run without the checkout's own files. The job is tried again, with no such environment.
    if (replaced.length + outputs.removed.length > 0) throw error
    return false
  }
}

async function install(preparing: Preparing, watch?: () => Promise<void>): Promise<CheckResult> {
  const { spec, root, signal } = preparing
  const isUsersOwn = spec.purpose !== 'agent' && isOnUsersBranch(root)
  const warm = findWarmCaches(spec)
  if (warm?.outputs) await restore(preparing, warm, warm.outputs)
  const result = await preparing.run(watch)
  if (isUsersOwn && result.outcome === 'passed')
    await keepWarmCaches(spec, root, signal).catch((error: unknown) =>
      preparing.say(`Its downloads are not kept for the next install: ${messageOf(error)}`),
    )
  return result
}

async function runAndKeep(checkout: Checkout): Promise<CheckResult> {
  const { spec, options, root, key, files, signal } = checkout
  const watching = Promise.withResolvers<() => Seen>()
  watching.promise.catch(() => {})
  const result = await install(checkout, () => watchCheckout(root).then(watching.resolve, watching.reject))
  if (result.outcome !== 'passed') return result
  try {
    const seen = (await watching.promise)()
    const survey = await surveyOutputs(root, spec, seen, files)
    const inputs = inputsOf(root, spec.setup, files, seen, survey)
    const obstacle = await obstacleOf(spec, survey, inputs)
    const outputs = obstacle ? null : survey.outputs
    const readsOutside = survey.looksOutside && (options.confinement?.approved?.length ?? 1) > 0
    const madeAt = Date.now()
    const expiresAt = madeAt + LIFE_MS[readsOutside ? 'readingOutside' : 'usual']
    await keepEnvironment(spec, key, { madeAt, expiresAt, inputs, outputs, obstacle }, async (kept) => {
      if (outputs) await copyOut(root, kept, outputs, signal)
    })
  } catch (error) {
    checkout.say(`Its result is not kept for other checkouts: ${messageOf(error)}`)
  }
  return result
}

async function obstacleOf(spec: EnvironmentSpec, survey: Survey, inputs: Inputs): Promise<string | null> {
  if (survey.obstacle) return survey.obstacle
  if (spec.hasPorts && inputs.buildsSource)
    return 'it reads the source and can reach a service, as a migration would'
  return (await hasRoom(spec, survey.outputs.bytes)) ? null : 'there is no room to keep its result'
}
