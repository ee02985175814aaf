// Adds, changes and removes the sessions of the registry.
import { z } from 'zod'
import type { Config } from '../config/config.ts'
import { findTerminal, Terminal } from '../domain/office/terminal.ts'
import { Misuse, Problem } from '../domain/problem.ts'
import { changeEnrolled } from './enrolled.ts'
import { requireFolder } from './launch.ts'
import { freshRecord, saveRecord } from './health-records.ts'
import { changeRegistry, readSessionsFile, resolveFolder } from './registry.ts'
import { openTmux } from './tmux.ts'

/** Adds a session, or changes the given fields of the one so named. */
export async function registerTerminal(
  config: Config,
  name: string,
  given: Partial<Terminal>,
): Promise<{ terminal: Terminal; isNew: boolean }> {
  if (given.allow_agent_mail) refuseInSession(config)
  const fields = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined))
  let saved!: { terminal: Terminal; isNew: boolean }
  await changeRegistry(config.home, async (sessions) => {
    const old = namesake(name, sessions)
    const project_path = resolveFolder(process.cwd(), given.project_path ?? old?.project_path ?? '.')
    const { data: terminal, error } = Terminal.safeParse({ name, ...old, ...fields, project_path })
    if (error) throw new Misuse(z.prettifyError(error))
    if (!old || given.project_path) await requireFolder(terminal)
    saved = { terminal, isNew: !old }
    return withSession(sessions, terminal)
  })
  return saved
}

export async function importTerminals(config: Config, file: string): Promise<Terminal[]> {
  const imported = await readSessionsFile(file)
  if (!imported) throw new Problem(`There is no file ${file}.`)
  if (imported.some((each) => each.allow_agent_mail)) refuseInSession(config)
  await changeRegistry(config.home, (sessions) =>
    imported
      // Other tools' files have no `protected` field, so an import never clears it.
      .map((each) => ({ ...each, protected: each.protected || !!namesake(each.name, sessions)?.protected }))
      .reduce(withSession, sessions),
  )
  return imported
}

export async function removeTerminal({ home, env }: Config, name: string): Promise<void> {
  await changeRegistry(home, async (sessions) => {
    const tmux = openTmux(home, env)
    const pane = await tmux.find(name)
    if (pane?.alive) throw new Problem(`${name} is running. Stop it first: echelon session stop "${name}"`)
    if (pane) await tmux.kill(name)
    await saveRecord(home, freshRecord(name))
    return sessions.filter((each) => each.name !== name)
  })
  await changeEnrolled(home, (names) => [...names, name])
}

/** Matches names only. If prefixes matched too, adding a session could change another. */
const namesake = (name: string, sessions: Terminal[]): Terminal | undefined =>
  sessions.find((each) => findTerminal(name, [{ name: each.name }]))

/** An existing session keeps its position, and the spelling that its tmux session has. */
function withSession(sessions: Terminal[], terminal: Terminal): Terminal[] {
  const old = namesake(terminal.name, sessions)
  return old
    ? sessions.map((each) => (each === old ? { ...terminal, name: old.name } : each))
    : [...sessions, terminal]
}

function refuseInSession({ terminals: { own } }: Config): void {
  if (own !== null)
    throw new Problem(
      `Only you can allow agents' mail, and this command runs inside the session ${own}. Run it in another terminal.`,
    )
}
