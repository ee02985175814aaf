// What went wrong with a call, and the cure.
import type { Failure } from '../../../adapters/contract.ts'
import { figure } from '../../../domain/text/numbers.ts'
import { localTime } from '../../views/figures.ts'
import { CALL_MS, type Heard } from './call.ts'

export const REPORT_IT =
  'If it happens again, run this with --report FILE and attach the file to a bug report.'
export const STRONGER = 'Name a stronger model in ECHELON_MODEL.'

/** The adapters' own messages hold the cure for a sign-in, and for a model that cannot take the call. */
const CURES: Record<Failure['reason'], string> = {
  auth: '',
  unfit: '',
  rate_limit: 'Wait for the limit to end, or name a stand-in in ECHELON_FALLBACK.',
  overage: 'Wait for the plan to reset, or pay with a key: see docs/costs.md.',
  overloaded: "Check the network, any proxy and the provider's status, and try again.",
  conversation_lost: `Orders would work, but pay for each prompt in full. Check that the CLI can write to its own folder. ${REPORT_IT}`,
  invalid: `The model did not keep to the reply's schema. ${STRONGER}`,
  forbidden: `The model tried an outward action that it was not asked for. It did not run. ${STRONGER}`,
  flood: 'Have the program print only the lines of docs/command.md.',
  other: `Update the CLI or the model server. ${REPORT_IT}`,
}

/** A program of the user's has no CLI or model that Echelon could advise on. */
export const MEND_PROGRAM = 'Put right the program in ECHELON_COMMAND: see docs/command.md.'
const PROGRAM_CURES: Partial<typeof CURES> = {
  auth: "The program's sign-in was refused. If its key is in a variable, name that in ECHELON_PASS_ENV.",
  invalid: MEND_PROGRAM,
  other: MEND_PROGRAM,
}

/** Null for a call that gave a reply. */
export function faultOf({ adapter, output, failure, stopped }: Heard, cap: number): string | null {
  if (output !== undefined) return null
  if (failure) {
    const until = failure.retryAt ? `It ends at ${localTime(new Date(failure.retryAt).toISOString())}.` : ''
    const cure = (adapter === 'command' && PROGRAM_CURES[failure.reason]) || CURES[failure.reason]
    return [failure.message, until, cure].filter(Boolean).join('\n')
  }
  if (stopped === 'tokens')
    return `It was stopped at ${figure(cap)} tokens, with no reply. Lower the model's reasoning effort, or name another in ECHELON_MODEL.`
  if (stopped === 'time')
    return `There was no reply in ${CALL_MS / 60_000} minutes. Check the network and any proxy, or use a smaller local model.`
  return `The call ended with no reply. ${REPORT_IT}`
}

/** The provider would refuse the next call too, or charge credits for it. */
export function barsFurtherCalls({ failure, events }: Heard): boolean {
  const isRefused = ['auth', 'rate_limit', 'overloaded', 'unfit'].includes(failure?.reason ?? '')
  return isRefused || events.some(({ type }) => type === 'overage')
}
