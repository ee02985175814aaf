import { BilingualProblem } from '../domain/problem.ts'
import type { Leaving } from '../domain/projects/pull-request.ts'
import { prInBoth, type PrWording } from '../domain/text/pull-request.ts'

/** Nothing was sent. With `leaving`, the chairman's agreement to that is all that is missing. */
export class PrRefusal extends BilingualProblem {
  readonly leaving: Leaving | null

  constructor(wording: PrWording, leaving: Leaving | null = null) {
    super(prInBoth(wording))
    this.leaving = leaving
  }
}
