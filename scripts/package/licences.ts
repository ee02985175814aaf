// The notices that the bundled libraries' licences ask to be passed on.
import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'

const PACKAGE_FOLDER = /^\/.*\/node_modules\/(@[^/]+\/)?[^/]+/
const HEADING =
  '# Bundled libraries\n\nThe source of each is on the npm registry, under its name and version.\n'

export function licencesOf(modules: string[]): string {
  const folders = new Set(modules.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []))
  return [HEADING, ...[...new Set([...folders].map(noticeOf))].sort()].join('\n')
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(path.join(folder, file), 'utf8').trim()
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => read(entry.name))
  return `${[`## ${name} ${version} (${license})`, ...texts].join('\n\n')}\n`
}
