// What an eval has found and paid for so far. It is one file, written whole, so any interruption can be resumed.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { makeDataFolder } from '../config/home.ts'
import { messageOf, Problem } from '../domain/problem.ts'
import { namesIn } from '../system/files.ts'
import { tryLock } from '../system/lock.ts'
import { parseJsonAs } from '../system/unless-failing.ts'
import { writeWholeSync } from '../system/write-whole.ts'

export const Arm = z.enum(['company', 'alone'])
export type Arm = z.infer<typeof Arm>

/** Results under different terms are never mixed. */
const Terms = z.object({
  repository: z.string(),
  setup: z.string().nullable(),
  checks: z.array(z.string()),
  /** By rank. */
  models: z.record(z.string(), z.string()),
  /** The most that one trial may spend and take. */
  tokens: z.number(),
  minutes: z.number(),
})
export type Terms = z.infer<typeof Terms>

const Order = z.object({
  commit: z.string(),
  parent: z.string(),
  message: z.string(),
  /** For each check, the tests that pass at the commit. Null where no known runner reports them. */
  passing: z.array(z.number().nullable()),
  /** How long the slowest of them took there. */
  check_ms: z.number(),
})
export type Order = z.infer<typeof Order>

const Trial = z.object({
  commit: z.string(),
  arm: Arm,
  /** What the arm said of its work, or what stopped it. Only `done` is a claim. */
  outcome: z.enum(['done', 'unverified', 'answered', 'asked', 'failed', 'out_of_tokens', 'out_of_time']),
  reason: z.string(),
  /** By the hidden check. */
  passed: z.boolean(),
  tokens: z.number(),
  cost_usd: z.number().nullable(),
  calls: z.number(),
  seconds: z.number(),
})
export type Trial = z.infer<typeof Trial>

export const SkipCause = z.enum([
  'no_tests',
  'no_code',
  'setup_fails',
  'fails_after',
  'passes_before',
  'flaky',
])
export type SkipCause = z.infer<typeof SkipCause>

const Stored = z.object({
  format: z.literal(1),
  terms: Terms,
  /** The commit whose history is searched. */
  tip: z.string(),
  orders: z.array(Order),
  skipped: z.record(z.string(), SkipCause),
  /** The most orders that a finished search has looked for. */
  searched: z.number(),
  trials: z.array(Trial),
  /** The trial that has begun and not been judged, with what setup installed for it and the time that it has had. */
  current: z
    .object({ commit: z.string(), arm: Arm, installed: z.array(z.string()), ms: z.number() })
    .nullable(),
})
type Stored = z.infer<typeof Stored>

export interface EvalRecord extends Stored, Disposable {
  save(): void
}

const [RESULTS, LOCK] = ['results.json', 'eval.lock']

/** Holds the folder for this process alone. */
export async function openRecord(folder: string, terms: Terms, tip: string): Promise<EvalRecord> {
  const names = await namesIn(folder)
  if (names.length > 0 && !names.includes(RESULTS) && !names.includes(LOCK))
    throw new Problem(`${folder} holds other files. Give --out a new or empty folder.`)
  makeFolder(folder)
  using undo = new DisposableStack()
  const lock = tryLock(path.join(folder, LOCK))
  if (!lock) throw new Problem(`Another eval is running in ${folder}. Wait for it, or give another --out.`)
  undo.defer(() => lock.release())

  const file = path.join(folder, RESULTS)
  const fresh: Stored = {
    format: 1,
    terms,
    tip,
    orders: [],
    skipped: {},
    searched: 0,
    trials: [],
    current: null,
  }
  const found = (await namesIn(folder)).includes(RESULTS) ? readStored(file) : fresh
  const stored = found.orders.length > 0 ? found : fresh
  const changed = Terms.keyof().options.filter((name) => !isDeepStrictEqual(stored.terms[name], terms[name]))
  if (changed.length > 0) {
    const earlier = changed.map((name) => `${name} ${JSON.stringify(stored.terms[name])}`).join(', ')
    throw new Problem(`${folder} holds an eval with ${earlier}. Use the same again, or give another --out.`)
  }
  const held = undo.move()
  const record: EvalRecord = {
    ...stored,
    save: () => writeWholeSync(file, `${JSON.stringify(record, null, 2)}\n`),
    [Symbol.dispose]: () => held.dispose(),
  }
  return record
}

function makeFolder(folder: string): void {
  try {
    makeDataFolder(folder)
  } catch (cause) {
    throw new Problem(`Cannot use ${folder} (${messageOf(cause)}). Give --out a folder that you can write.`, {
      cause,
    })
  }
}

function readStored(file: string): Stored {
  const stored = parseJsonAs(Stored, readFileSync(file, 'utf8').replace(/^\uFEFF/, ''))
  if (stored) return stored
  throw new Problem(`${file} holds no results that this Echelon can read. Give another --out.`)
}
