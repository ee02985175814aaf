import { CommanderError } from 'commander'
import { Problem } from '../domain/problem.ts'
import { EXIT, exitCodeOf } from './exit.ts'
import { createProgram } from './program/program.ts'
import { warn } from './terminal/print.ts'

try {
  await createProgram().parseAsync()
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage
  } else {
    if (error instanceof Problem) warn(error.message, 'red')
    else console.error(error)
    process.exitCode = exitCodeOf(error)
  }
}

// A socket that is still reconnecting must not keep a finished command alive, nor the exit cut its output.
for (const stream of [process.stdout, process.stderr]) {
  await new Promise((resolve) => stream.on('error', resolve).write('', resolve))
}
process.exit()
