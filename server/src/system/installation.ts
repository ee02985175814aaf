// Where Echelon's own files are, whether this code runs from its source or from a bundle.
import { existsSync } from 'node:fs'
import { findPackageJSON } from 'node:module'
import path from 'node:path'

export const ROOT = path.dirname(findPackageJSON(import.meta.url) ?? '')

const at = (name: string): string => path.join(ROOT, name)

export const BIN = at('bin/echelon.mjs')
export const PRESETS = at('agents')
export const MIGRATIONS = at('supabase/migrations')
/** Supabase signs its databases' certificates itself, so no system trusts them. */
export const SUPABASE_ROOTS = at('supabase/root-ca.crt')
export const PAGE_FOLDER = at('server/web/dist')
export const HIDE_CREDENTIALS = at('bin/hide-credentials.sh')

/** Started as `echelon`, and not through the link that `npx` makes for one command. */
const isLinked = /^(?!.*node_modules).*\/echelon$/.test(process.argv[1] ?? '')

/** What to type. Outside a folder that has Echelon, `npx` would fetch whatever the registry has by that name. */
export const COMMAND =
  !isLinked && existsSync(at('server/src')) && process.cwd() === ROOT ? 'npx echelon' : 'echelon'
