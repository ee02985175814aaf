// Writes the page for a static host, with what the server would otherwise add: its config and its policy.
import { existsSync } from 'node:fs'
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { messageOf, Problem } from '../domain/problem.ts'
import { type HostedSupabase, KEYS_PAGE, kindOfKey } from '../config/hosted-settings.ts'
import { PAGE_FOLDER } from '../system/installation.ts'
import { isWithin, resolved } from '../system/paths.ts'
import { pagePolicy } from './headers.ts'
import { isPageBuilt, NOT_BUILT } from './page.ts'

/** Marks a folder as an export, which may be written over. */
const MARK = '.echelon-page'

/** `secrets` are the files and folders that must not be published. */
export async function exportPage(hosted: HostedSupabase, folder: string, secrets: string[]): Promise<void> {
  if (!isPageBuilt()) throw new Problem(NOT_BUILT)
  if (kindOfKey(hosted.publishableKey) !== 'publishable') {
    throw new Problem(
      `SUPABASE_PUBLISHABLE_KEY does not look like a publishable key, so it was not written out. Copy it from ${KEYS_PAGE}.`,
    )
  }
  try {
    await write(hosted, folder, secrets)
  } catch (cause) {
    throw new Problem(
      `The page was not written to ${folder}: ${messageOf(cause)}. Name a new or empty folder.`,
      { cause },
    )
  }
}

async function write(hosted: HostedSupabase, folder: string, secrets: string[]): Promise<void> {
  const at = (name: string): string => path.join(folder, name)
  const present = existsSync(folder) ? await readdir(folder) : []
  // The user is told to publish the whole folder.
  const secret = [at('.env'), ...secrets.filter((file) => isWithin(resolved(file), resolved(folder)))].find(
    existsSync,
  )
  if (secret) throw new Error(`it holds ${secret}, whose keys would be published with it`)
  // A host's own files, such as .git and CNAME, may stay beside it.
  const own = [...(await readdir(PAGE_FOLDER)), 'config.json']
  const foreign = !present.includes(MARK) && present.find((name) => own.includes(name))
  if (foreign) throw new Error(`its ${foreign} is not Echelon's, and would be lost`)

  await rm(at('assets'), { recursive: true, force: true })
  await cp(PAGE_FOLDER, folder, { recursive: true })
  await writeFile(at(MARK), '"echelon web export" wrote this folder, and may write over it.\n')
  // Without it, GitHub Pages leaves out files whose names start with an underscore.
  await writeFile(at('.nojekyll'), '')
  await writeFile(
    at('config.json'),
    JSON.stringify({ url: hosted.url, publishableKey: hosted.publishableKey }),
  )
  const policy = `<meta http-equiv="content-security-policy" content="${pagePolicy({ hosted })}" />`
  const html = await readFile(at('index.html'), 'utf8')
  await writeFile(
    at('index.html'),
    html.replace(/<meta charset[^>]*>/, (charset) => `${charset}\n    ${policy}`),
  )
}
