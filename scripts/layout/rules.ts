// Who may import whom, as rules for dependency-cruiser.
import type { IForbiddenRuleType } from 'dependency-cruiser'

/** The folders of server/src. Each may import from its own row and the rows below. */
const ROWS = [
  ['cli', 'http'],
  ['office', 'terminals', 'kanban', 'schedules', 'backup', 'push', 'forges', 'telegram', 'eval'],
  ['runtime'],
  [
    'store',
    'supabase',
    'runner',
    'adapters',
    'workspace',
    'sandbox',
    'environments',
    'staff',
    'memory',
    'guidance',
    'tool-servers',
  ],
  ['config'],
  ['prompts', 'guards', 'proof'],
  ['pipeline'],
  ['system'],
  ['domain'],
]
const PURE = ['prompts', 'guards', 'proof', 'pipeline', 'domain']
const PURE_LIBRARIES = ['zod', 'xstate', 'immer', 'unbash', 'fastest-levenshtein', 'yaml']
const PURE_NODE_MODULES = ['path', 'util']

const MAIN = '^server/src/main[.]ts$'
const ENTRY = '^server/src/(start-)?entry[.]ts$'

const inFolders = (folders: string[]): string => `^server/src/(${folders.join('|')})/`
const inLibraries = (names: string[]): string => `(^|/)node_modules/(@types/)?(${names.join('|')})/`

/** A file of server/src that is not an entry, main.ts or in a folder of a row. */
export const WITHOUT_ROW = new RegExp(`(?!${ENTRY}|${MAIN}|${inFolders(ROWS.flat())})^server/src/`)

const rules: IForbiddenRuleType[] = [
  ...ROWS.slice(1).map((row, above) => ({
    name: 'no-upward-import',
    comment: 'Move what is shared down, or have main.ts hand it in.',
    from: { path: inFolders(row) },
    to: { path: inFolders(ROWS.slice(0, above + 1).flat()) },
  })),
  {
    name: 'only-entry-imports-main',
    comment: 'main.ts knows every part, so no part may know it.',
    from: { path: '^server/', pathNot: ENTRY },
    to: { path: MAIN },
  },
  {
    name: 'no-cycle-of-files',
    comment: 'Move what both need into a file of its own. Imports of types count.',
    from: {},
    to: { circular: true },
  },
  {
    name: 'pure-imports-only-pure',
    comment: 'Do the I/O in the runtime, and pass the facts in.',
    from: { path: inFolders(PURE) },
    to: {
      pathNot: [inFolders(PURE), inLibraries(PURE_LIBRARIES), `^(node:)?(${PURE_NODE_MODULES.join('|')})$`],
    },
  },
  {
    name: 'page-imports-only-domain',
    comment: 'Move what the page and the server share into server/src/domain.',
    from: { path: '^server/web/src/' },
    to: { path: '^server/src/', pathNot: inFolders(['domain']) },
  },
  {
    name: 'only-the-store-imports-pg-boss',
    comment: 'Use the queue through server/src/store.',
    from: { path: '^server/', pathNot: inFolders(['store']) },
    to: { path: inLibraries(['pg-boss']) },
  },
  {
    name: 'server-stands-alone',
    comment: 'The server imports neither the page, the scripts nor the tests.',
    from: { path: '^server/src/' },
    to: { path: '^(server/web|scripts|test)/' },
  },
  {
    name: 'every-import-resolves',
    comment: 'Correct the path, or install the package.',
    from: {},
    to: { couldNotResolve: true },
  },
]

export const RULES = rules.map((rule) => ({ ...rule, severity: 'error' as const }))
