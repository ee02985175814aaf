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
import { fingerprintsOf } from './checkout.ts'
import type { EnvironmentSpec, Fingerprints, Outputs } from './contract.ts'
import { copyInto, copyOut } from './copy.ts'
import { fits, inputsOf } from './inputs.ts'
import { keyOf } from './key.ts'
import { actsElsewhere, isManifest } from './names.ts'
import { makeSpares } from './spares.ts'
import { hasRoom, keepEnvironment, type Kept, listEnvironments, markUsed } from './store.ts'
import { surveyOutputs } from './survey.ts'
import { watchCheckout } from './watch.ts'

export interface Preparing {
  spec: EnvironmentSpec
  options: CommandOptions
  signal: AbortSignal
  /** Runs the setup command. The times of the checkout's files may have changed before it is called. */
  run(): Promise<CheckResult>
  /** Writes a line to the command's log. */
  say(text: string): void
}

interface Checkout extends Preparing {
  root: string
  key: string
  files: Fingerprints
}

/** Only for a checkout in which nothing has run yet, so that nothing but the setup command's own work is ever kept. */
export async function prepareCheckout(preparing: Preparing): Promise<CheckResult> {
  const { spec, options } = preparing
  const started = Date.now()
  const skipped = (output: string): CheckResult => {
    preparing.say(output)
    return { command: spec.setup, outcome: 'passed', exit: 0, output, ms: Date.now() - started }
  }
  const runHere = async (): Promise<CheckResult> =>
    spec.use === 'ahead' ? skipped('Not run ahead, because it has to run in each checkout.') : preparing.run()
  if (actsElsewhere(spec.setup)) return runHere()

  const root = options.root ?? options.cwd
  const checkout = { ...preparing, root, key: keyOf(spec.setup, options), files: await fingerprintsOf(root) }
  const { kept, ran } = await findOrMake(checkout)
  if (kept && spec.use === 'ahead')
    await markUsed(kept)
      .then(() => makeSpares(spec, kept, root))
      .catch(() => {})
  if (ran) return ran
  if (!kept?.outputs || (spec.use === 'copy_alone' && kept.outputs.usesCaches)) return runHere()
  if (spec.use !== 'ahead' && !(await restore(checkout, kept, kept.outputs))) return preparing.run()
  return skipped(
    `Not run again. What it made at ${new Date(kept.madeAt).toISOString()} still fits, and is reused.`,
  )
}

/** `ran` is the command's result, if it was run in this checkout. */
async function findOrMake(checkout: Checkout): Promise<{ kept: Kept | undefined; ran?: CheckResult }> {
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
    if (madeMeanwhile || spec.use === 'copy' || spec.use === 'copy_alone') return { kept: madeMeanwhile }
    const ran = await runAndKeep(checkout)
    return { ran, kept: find(checkout).kept }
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

async function restore({ root, files }: Checkout, kept: Kept, outputs: Outputs): Promise<boolean> {
  const replaced = outputs.written.filter((entry) => files.has(entry))
  try {
    await markUsed(kept)
    await copyInto(root, kept, outputs, replaced)
    await markUsed(kept)
    return true
  } catch (error) {
    await removeTree(kept.folder, ...outputs.written.map((entry) => path.join(root, asText(entry))))
    // The command cannot run without the checkout's own files. The job is tried again, with no such environment.
    if (replaced.length + outputs.removed.length > 0) throw error
    return false
  }
}

async function runAndKeep(checkout: Checkout): Promise<CheckResult> {
  const { spec, root, key, files } = checkout
  const look = await watchCheckout(root)
  const result = await checkout.run()
  if (result.outcome !== 'passed') return result
  try {
    const seen = look()
    const survey = await surveyOutputs(root, spec, seen, files)
    const outputs = survey.outputs && (await hasRoom(spec, survey.outputs.bytes)) ? survey.outputs : null
    const inputs = inputsOf(root, spec.setup, files, seen, survey)
    await keepEnvironment(spec, key, { madeAt: Date.now(), inputs, outputs }, async (kept) => {
      if (outputs) await copyOut(root, kept, outputs)
    })
  } catch (error) {
    checkout.say(`Its result is not kept for other checkouts: ${messageOf(error)}`)
  }
  return result
}
