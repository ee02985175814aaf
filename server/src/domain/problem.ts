type Texts = Record<'en' | 'ko', string>

/** An error the user can put right. Its message names the cause and the next step, and is shown without a stack. */
export class Problem extends Error {
  override name = 'Problem'
}

/** The command line, or the text given on it, is wrong. */
export class Misuse extends Problem {}

/** The server or the company's Supabase does not answer. */
export class Unreachable extends Problem {}

/** One that is worded in both of the product's languages. Its message is the English. */
export class BilingualProblem extends Problem {
  readonly texts: Texts

  constructor(texts: Texts) {
    super(texts.en)
    this.texts = texts
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Any other error has its message for both languages. */
export function textsOf(error: unknown): Texts {
  return error instanceof BilingualProblem ? error.texts : { en: messageOf(error), ko: messageOf(error) }
}
