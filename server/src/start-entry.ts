// Where `echelon start` begins. Bundled apart, the server is one file, and not a hundred that commands share.
import * as start from './cli/commands/start.ts'
import { runCommandLine } from './cli/run.ts'
import * as server from './main.ts'

// Not awaited: the parts that load later import this file, and would wait for it for ever.
void runCommandLine({ 'Company:': { start: async () => start } }, { loadServer: async () => server })
