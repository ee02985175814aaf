import { Command } from 'commander'
import { EXIT } from '../../server/src/cli/exit.ts'
import { print, warn } from '../../server/src/cli/terminal/print.ts'
import { messageOf } from '../../server/src/domain/problem.ts'
import { interruption } from '../rig/command-line.ts'
import { describeHost } from '../rig/figures.ts'
import { checks } from './checks/suite.ts'
import { combined } from './combined.ts'
import { diff } from './diff.ts'
import { hosted } from './hosted/suite.ts'
import { limits } from './limits.ts'
import { page } from './page.ts'
import { reliability } from './reliability/suite.ts'
import { report } from './report.ts'
import { scale } from './scale/suite.ts'
import { since } from './since.ts'
import { speed } from './speed/suite.ts'
import type { Suite } from './suite.ts'
import { tokens } from './tokens/suite.ts'
import { waiting } from './waiting/suite.ts'

const FIRST = { waiting, checks, tokens, speed }
const usual = combined(`the default: ${Object.keys(FIRST).join(', ')}`, FIRST)
const SUITES: Record<string, Suite> = {
  usual,
  ...FIRST,
  since,
  scale,
  reliability,
  limits,
  page,
  diff,
  hosted,
}

const program = new Command('npm run bench --').description(
  'Measures a temporary Echelon against its targets.',
)
for (const [name, suite] of Object.entries(SUITES)) {
  const command = program.command(name, { isDefault: suite === usual }).action(() => run(suite, command))
  suite.declare(command)
  command.option('--markdown', 'print the table as Markdown')
}
await program.parseAsync()

async function run(suite: Suite, command: Command): Promise<void> {
  const signal = interruption()
  print('The model is a script. All else is real.', 'yellow')
  try {
    const figures = await suite.measure(command, signal)
    print(`\n${report(figures, command.opts())}\n\n${describeHost()}`)
    process.exitCode = figures.some(({ met }) => met === false) ? EXIT.problem : EXIT.done
  } catch (error) {
    warn(messageOf(error), 'red')
    process.exitCode = signal.aborted ? EXIT.interrupted : EXIT.problem
  }
}
