// Where the `echelon` process begins. It loads only the command that is named.
import { COMMANDS } from './cli/commands/index.ts'
import { runCommandLine } from './cli/run.ts'

await runCommandLine(COMMANDS, { loadServer: () => import('./main.ts') })
