import { type Config, loadConfig } from '../../config/config.ts'
import { findTerminal, pickTerminal, type Terminal } from '../../domain/office/terminal.ts'
import { Problem } from '../../domain/problem.ts'
import { readEnrolled } from '../../terminals/enrolled.ts'
import { readRegistry } from '../../terminals/registry.ts'
import { writeTemplate } from '../../terminals/template.ts'
import { openTmux, type Tmux } from '../../terminals/tmux.ts'
import { readOpenTerminals } from '../company/mail.ts'
import { unlessUnreachable } from '../company/query.ts'
import { reachCompany } from '../company/reach.ts'
import { EXIT } from '../exit.ts'
import { print, warn } from '../terminal/print.ts'

export const AT_DIALOG = 'running, and waits at a dialog'

export async function openSessions(): Promise<{ config: Config; tmux: Tmux; registry: Terminal[] }> {
  const config = loadConfig()
  return { config, tmux: openTmux(config.home, config.env), registry: await readRegistry(config.home) }
}

/** Those that joined through "echelon mcp". Only the server knows them. */
export async function joinedSessions(config: Config): Promise<{ name: string }[]> {
  const open = (await unlessUnreachable(reachCompany(config).then(readOpenTerminals))) ?? []
  const enrolled = await readEnrolled(config.home)
  return open.filter(({ name }) => !enrolled.includes(name))
}

/** A registered session, or else one that has joined. */
export async function pickSession(config: Config, wanted: string, registry: Terminal[]): Promise<string> {
  const session =
    findTerminal(wanted, registry) ?? pickTerminal(wanted, [...registry, ...(await joinedSessions(config))])
  return session.name
}

/** Prints the outcome for each session. A failure does not stop the others. */
export async function forEachSession<Entry extends { name: string }>(
  entries: Entry[],
  work: (entry: Entry) => Promise<string>,
): Promise<void> {
  for (const entry of entries) {
    try {
      print(`${entry.name}: ${await work(entry)}`)
    } catch (error) {
      if (!(error instanceof Problem)) throw error
      warn(error.message, 'red')
      process.exitCode = EXIT.problem
    }
  }
}

export async function templateSession(wanted: string): Promise<void> {
  const file = await writeTemplate(pickTerminal(wanted, await readRegistry(loadConfig().home)))
  print(`The session's role and rules are in ${file}.`)
}
