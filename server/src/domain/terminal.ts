// A terminal session as the registry holds it.
import { z } from 'zod'
import { Problem } from './problem.ts'

const NAME_RULE =
  'must be 1 to 64 letters, digits, spaces, dots, dashes or underscores, and start with a letter or digit'

export const TerminalName = z
  .string()
  .trim()
  .normalize()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,63}$/u, NAME_RULE)

export function terminalName(text: string): string {
  const name = TerminalName.safeParse(text.trim().replace(/^@/, '')).data
  if (name) return name
  throw new Problem(`A session's name ${NAME_RULE}, not ${JSON.stringify(text.slice(0, 100))}.`)
}
