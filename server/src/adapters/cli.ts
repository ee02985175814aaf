// What the adapters for Claude Code and Codex have in common.
import { execa, type Result } from 'execa'
import type { AdapterSettings } from '../config/adapter-settings.ts'
import type { Variables } from '../domain/environment.ts'
import { plainText } from '../domain/excerpt.ts'
import { messageOf } from '../domain/problem.ts'
import type { Usage } from '../domain/usage.ts'
import type { Adapter, AdapterEvent, CallRequest, Failure, Readiness } from './contract.ts'

/** Asks a CLI about itself, outside any project. */
export function askCli(program: string, args: string[], env: Variables): Promise<Result<{ reject: false }>> {
  return execa(program, args, { env, extendEnv: false, cwd: '/', input: '', reject: false, timeout: 20_000 })
}

/** What a CLI that has ended last complained of, or else how it ended. */
export function whyEnded(
  ended: Pick<Result, 'originalMessage' | 'signal' | 'exitCode'> & { stderr?: string },
): string {
  return (
    ended.stderr?.slice(-1500) || ended.originalMessage || (ended.signal ?? `exit code ${ended.exitCode}`)
  )
}

interface Requirement {
  name: string
  /** The oldest version under test. An older one may ignore a field that confines an agent, and say nothing. */
  oldest: string
  howToInstall: string
  howToUpdate: string
}

/** The CLI's name and version, or what to do if it does not run or is too old. */
export async function probeVersion(
  program: string,
  env: Variables,
  { name, oldest, howToInstall, howToUpdate }: Requirement,
): Promise<Readiness> {
  const about = await askCli(program, ['--version'], env)
  const version = about.failed ? undefined : /\d+\.\d+\.\d+/.exec(about.stdout)?.[0]
  if (!version) {
    const cause = plainText(about.stderr || about.shortMessage || about.stdout).slice(0, 500)
    return { ready: false, advice: `${program} does not run: ${cause}\n${howToInstall}` }
  }
  const description = `${name} ${version}`
  if (version.localeCompare(oldest, 'en', { numeric: true }) >= 0) return { ready: true, description }
  return {
    ready: false,
    advice: `${description} is older than ${oldest}, which Echelon needs. ${howToUpdate}`,
  }
}

/** Yields a call's progress and returns the event that ends it. */
type Run = (
  settings: AdapterSettings,
  request: CallRequest,
  signal: AbortSignal,
) => AsyncGenerator<AdapterEvent, AdapterEvent>

export function callThrough(name: string, run: Run): Adapter['call'] {
  return async function* (settings, request, signal) {
    if (signal.aborted) return
    let ending: AdapterEvent
    try {
      ending = yield* run(settings, request, signal)
    } catch (error) {
      ending = failure('other', `${name} could not be run: ${messageOf(error)}`)
    }
    // A reply that beat the abort is paid for, so it is kept. Nor may an abort hide a forbidden command.
    const forbidden = ending.type === 'failure' && ending.failure.reason === 'forbidden'
    if (!signal.aborted || ending.type === 'result' || forbidden) yield ending
  }
}

export function failure(
  reason: Failure['reason'],
  message: string,
  retryAt?: number,
  ofModel?: boolean,
): AdapterEvent {
  const text = plainText(message).trim().slice(0, 2000)
  return {
    type: 'failure',
    failure: { reason, message: text, ...(retryAt ? { retryAt } : {}), ...(ofModel && { ofModel }) },
  }
}

export function* spending(usage: Usage): Generator<AdapterEvent> {
  if (Object.values(usage).some(Boolean)) yield { type: 'usage', usage }
}
