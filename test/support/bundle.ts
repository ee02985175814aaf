import { findProgram } from '../../bin/program.mjs'

/** The first command would build the bundle anyway. This keeps two workers from both doing so. */
export function setup(): void {
  findProgram()
}
