/** An error the user can put right. Its message names the cause and the next step, and is shown without a stack. */
export class Problem extends Error {
  override name = 'Problem'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
