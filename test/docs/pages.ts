import { globSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { readPage } from '../../scripts/rig/markdown.ts'
import { ROOT } from '../../server/src/system/installation.ts'

const filesLike = (...patterns: string[]) => globSync(patterns, { cwd: ROOT }).toSorted()

export const PAGES = filesLike('*.md', 'docs/*.md').map((file) => readPage(file))

export const pageAt = (file: string) => PAGES.find((page) => page.file === file)!

/** The product's own text, which sends people to the manual and names the settings. */
export const SOURCES = filesLike(
  '{bin,server/src,server/web/src,supabase}/**/*.{ts,tsx,mjs,cjs,sh,sql,toml}',
).map((file) => ({ file, text: readFileSync(path.join(ROOT, file), 'utf8') }))
