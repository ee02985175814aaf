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
import type { EnvironmentSpec, Fingerprints } from './contract.ts'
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
import { surveyOutputs } from './survey.ts'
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
  say: (text: string) => void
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
  const { spec, options, root, isSecondTry } = preparing
  const action = actionElsewhere([spec.setup, ...spec.lines].join('\n'))
  if (action) return runUnshared(preparing, `it calls ${action}`)

  const started = Date.now()
  const checkout = { ...preparing, key: keyOf(spec, options), files: await fingerprintsOf(root) }
  const doubted = isSecondTry ? find(checkout).kept : undefined
  if (doubted?.outputs && !isTrusted(doubted)) await discard(doubted.folder)
  const { kept, result } = await findOrMake(checkout)
  if (kept && isSecondTry) await trust(kept)
  // Spares only save time, so a failure to make them is passed over.
  if (kept && spec.checkout === 'ahead') await makeSpares(spec, kept, root, preparing.signal).catch(() => {})
  if (result) return { result, kept }
  if (kept?.obstacle) return runUnshared(preparing, kept.obstacle)

  const replaced = kept?.outputs?.written.filter((entry) => checkout.files.has(entry)) ?? []
  if (!kept || (spec.checkout !== 'ahead' && !(await restore(checkout, kept, replaced))))
    return { result: await install(preparing) }
  const remark = `Not run again. What it made at ${new Date(kept.madeAt).toISOString()} still fits, and is reused.`
  return { result: skip(preparing, remark, Date.now() - started), kept }
}

function skip({ spec, say }: Preparing, output: string, ms = 0): CheckResult {
  say(output)
  return { command: spec.setup, outcome: 'passed', exit: 0, output, ms }
}

async function runUnshared(preparing: Preparing, obstacle: string): Promise<Prepared> {
  const remark = `This has to run in each checkout, because ${obstacle}.`
  if (preparing.spec.checkout === 'ahead') return { result: skip(preparing, remark) }
  preparing.say(remark)
  return { result: await install(preparing) }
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
    // The lock is let go at once. If that result does not fit, those who waited install side by side.
    const freed = await poll((): Lock | null => tryLock(lockFile), { everyMs: 100, signal })
    freed.release()
  }
  try {
    const { kept: madeMeanwhile } = find(checkout)
    if (madeMeanwhile || spec.checkout === 'reopened') return { kept: madeMeanwhile }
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

/** `replaced` are the checkout's own files that the setup command changed. */
async function restore(
  { root, signal, say }: Preparing,
  kept: Kept,
  replaced: string[] = [],
): Promise<boolean> {
  const { outputs } = kept
  if (!outputs) return false
  try {
    await markUsed(kept)
    await copyInto(root, kept, outputs, replaced, signal)
    // It fails if the environment was removed during the copy.
    await markUsed(kept)
    return true
  } catch (error) {
    await removeTree(...outputs.written.map((entry) => path.join(root, asText(entry))))
    signal.throwIfAborted()
    say(`What an earlier install left could not be copied, and is removed: ${messageOf(error)}`)
    await discard(kept.folder)
    // The command cannot run without the checkout's own files. The job is tried again, with no such environment.
    if (replaced.length + outputs.removed.length > 0) throw error
    return false
  }
}

/** Runs the command, with the caches that earlier installs left. */
async function install(preparing: Preparing, watch?: () => Promise<void>): Promise<CheckResult> {
  const { spec, root, signal } = preparing
  const isUsersOwn = spec.checkout !== 'reopened' && isOnUsersBranch(root)
  const warm = findWarmCaches(spec)
  if (warm) await restore(preparing, warm)
  const result = await preparing.run(watch)
  if (isUsersOwn && result.outcome === 'passed')
    await keepWarmCaches(spec, root, signal).catch((error: unknown) =>
      preparing.say(`Its downloads are not kept for the next install: ${messageOf(error)}`),
    )
  return result
}

async function runAndKeep(checkout: Checkout): Promise<CheckResult> {
  const watching = Promise.withResolvers<() => Seen>()
  watching.promise.catch(() => {})
  const watch = (): Promise<void> => watchCheckout(checkout.root).then(watching.resolve, watching.reject)
  const result = await install(checkout, watch)
  if (result.outcome === 'passed')
    await watching.promise
      .then((seen) => keep(checkout, seen()))
      .catch((error: unknown) =>
        checkout.say(`Its result is not kept for other checkouts: ${messageOf(error)}`),
      )
  return result
}

async function keep({ spec, options, root, key, files, signal }: Checkout, seen: Seen): Promise<void> {
  const survey = await surveyOutputs(root, spec, seen, files)
  const inputs = inputsOf(root, spec.setup, files, seen, survey)
  const { obstacle } = survey
  const outputs = obstacle ? null : survey.outputs
  if (outputs && !(await hasRoom(spec, outputs.bytes)))
    throw new Error('there is no room. Free some disk, or raise ECHELON_ENVIRONMENTS_MB.')
  const readsOutside = survey.looksOutside && (options.confinement?.approved?.length ?? 1) > 0
  const madeAt = Date.now()
  const expiresAt = madeAt + LIFE_MS[readsOutside ? 'readingOutside' : 'usual']
  await keepEnvironment(spec, key, { madeAt, expiresAt, inputs, outputs, obstacle }, async (kept) => {
    if (outputs) await copyOut(root, kept, outputs, signal)
  })
}
