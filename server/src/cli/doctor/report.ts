// What `doctor` found, as Markdown that can be pasted into a bug tracker.
import { constants, existsSync } from 'node:fs'
import { access, readFile } from 'node:fs/promises'
import os from 'node:os'
import path from 'node:path'
import manifest from '../../../../package.json' with { type: 'json' }
import { type Config, shellVariables } from '../../config/config.ts'
import { messageOf, Misuse } from '../../domain/problem.ts'
import { secretsIn } from '../../guards/secrets.ts'
import { unlessFailing } from '../../system/unless-failing.ts'
import { clean } from '../terminal/clean.ts'
import { anonymiser, type Personal } from './anonymous.ts'
import type { Examined } from './examine.ts'
import { type Finding, findingText } from './finding.ts'

const HEADING = '## echelon doctor'

/** Throws unless a report can be written there. Only an earlier report is written over. */
export async function checkReportFile(file: string): Promise<void> {
  let before = ''
  try {
    await access(path.dirname(path.resolve(file)), constants.W_OK)
    if (!file || existsSync(file)) before = await readFile(file, 'utf8')
  } catch (cause) {
    throw new Misuse(`The report cannot be written to "${file}": ${messageOf(cause)}. Name another file.`, {
      cause,
    })
  }
  if (before && !before.startsWith(HEADING))
    throw new Misuse(`${file} holds something else. Name another file.`)
}

export function reportText({ config, billings }: Examined, findings: Finding[]): string {
  const personal = personalIn(config)
  personal.names.push(...billings.flatMap(({ server }) => server?.replace(/:\d+$/, '') ?? []))
  const anonymous = anonymiser(personal)
  const lines = findings.map((finding) =>
    findingText({ ...finding, detail: anonymous(clean(finding.detail)) }),
  )
  // A kernel's release may end in a name that its builder chose.
  const system = `${os.type()} ${/^[\d.]*\d/.exec(os.release())?.[0]} ${os.arch()}`
  return [HEADING, '', `Echelon ${manifest.version} on ${system}`, '', '````text', ...lines, '````', ''].join(
    '\n',
  )
}

function personalIn(config: Config | null): Personal {
  const shell = shellVariables()
  const adapters = Object.values(config?.allAdapters ?? {})
  const sources = [shell, ...adapters.map(({ env }) => env)]
  const addresses = [
    ...sources.flatMap((env) => Object.values(env)),
    ...adapters.map(({ server }) => server?.url),
    config?.hosted?.url,
    config?.hosted?.dbUrl,
  ]
  const urls = addresses.flatMap((address) => URL.parse(address ?? '') ?? [])
  const user = unlessFailing(() => os.userInfo())
  const present = (values: (string | null | undefined)[]): string[] =>
    values.filter((value) => typeof value === 'string').filter(Boolean)
  return {
    secrets: present([
      ...(config?.secrets ?? []),
      ...sources.flatMap(secretsIn),
      ...adapters.map(({ server }) => server?.key),
    ]),
    folders: present([
      os.homedir(),
      user?.homedir,
      process.cwd(),
      config?.home.root,
      config?.dotenv.file,
      shell.ECHELON_HOME,
      ...adapters.flatMap(({ command }) => command.filter((word) => word.startsWith('/'))),
    ]),
    names: present([
      os.hostname(),
      os.hostname().split('.')[0],
      config?.host.name,
      user?.username,
      shell.USER,
      ...urls.flatMap(({ hostname, username }) => [hostname, username]),
    ]),
  }
}
