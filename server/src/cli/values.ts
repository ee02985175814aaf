import path from 'node:path'
import { InvalidArgumentError } from 'commander'
import { isAddress } from '../domain/projects/naming.ts'
import { tokensIn } from '../domain/text/tokens.ts'

export function parseTokens(text: string): number {
  const tokens = tokensIn(text)
  if (tokens !== null) return tokens
  throw new InvalidArgumentError('Give a number of tokens above 0, such as 80000, 500k or 1.5m.')
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text)
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`)
  }
}

export function isId(text: string): boolean {
  return /^[1-9]\d{0,14}$/.test(text)
}

/** Makes the parser of a number that `listing` prints. */
function idParser(listing: string): (text: string) => number {
  return (text) => {
    if (isId(text)) return Number(text)
    throw new InvalidArgumentError(`Give its number, as ${listing} it.`)
  }
}

export const parseId = idParser('"echelon status" lists')
export const parseChangeId = idParser('"echelon changes" lists')
export const parseVersion = idParser('"echelon agents history" lists')
export const parseScheduleId = idParser('"echelon schedule list" shows')
export const parseDecisionId = idParser('"echelon memory" lists')

export function parseName(text: string): string {
  const name = text.trim()
  if (/^\P{Cc}{1,100}$/u.test(name)) return name
  throw new InvalidArgumentError("A project's name has 1 to 100 characters, on one line.")
}

/** From the folder that the command runs in. What the shell has left as `~`, or is an address, stays. */
export function wholePath(text: string): string {
  return /^~(\/|$)/.test(text) || isAddress(text) ? text : path.resolve(text)
}

/** A project's name, or a path into it. */
export function parseProject(text: string): string {
  return /^(\.\.?(\/|$)|~?\/)/.test(text) ? wholePath(text) : parseName(text)
}

/** For an option that may be given many times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}
