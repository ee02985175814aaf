// One round of the health check, by the server or by a command.
import type { Config } from '../config.ts'
import { messageOf } from '../domain/problem.ts'
import type { Terminal } from '../domain/terminal.ts'
import { inTurn } from './folder.ts'
import { launchOf } from './launch.ts'
import { lastWords } from './life.ts'
import { freshRecord, type HealthRecord, readRecords, saveRecord } from './records.ts'
import { readRegistry } from './registry.ts'
import type { Pane, Tmux } from './tmux.ts'

const MOST_REVIVALS = 3

export interface Health {
  name: string
  state: 'running' | 'stopped' | 'started' | 'revived' | 'cooling' | 'dead' | 'gave_up'
  /** Its last words, or why it could not be started. */
  detail: string
  /** The same for as long as the same thing is wrong. */
  episode: string
}

export async function checkHealth(config: Config, tmux: Tmux): Promise<Health[]> {
  const { home } = config
  if ((await readRegistry(home)).length === 0) return []
  return inTurn(home, async () => {
    const [registry, records, panes] = await Promise.all([
      readRegistry(home),
      readRecords(home),
      tmux.panes(),
    ])
    const found: Health[] = []
    for (const terminal of registry) {
      const isIt = ({ name }: { name: string }): boolean => name === terminal.name
      found.push(
        await examine(
          config,
          tmux,
          terminal,
          records.find(isIt) ?? freshRecord(terminal.name),
          panes.find(isIt),
        ),
      )
    }
    return found
  })
}

async function examine(
  config: Config,
  tmux: Tmux,
  terminal: Terminal,
  record: HealthRecord,
  pane: Pane | undefined,
): Promise<Health> {
  const { home, terminals } = config
  const { name } = terminal
  const episode = `${name}:${pane?.pid}:${record.revivedAt}`
  const health = (state: Health['state'], detail = ''): Health => ({ name, state, detail, episode })
  const cooled = Math.abs(Date.now() - record.revivedAt) >= terminals.cooldownMs

  if (pane?.alive) {
    if (record.revivals > 0 && cooled) await saveRecord(home, { ...record, revivals: 0 })
    return health('running')
  }
  if (record.stopped) return health('stopped')
  const words = pane ? await lastWords(tmux, pane) : ''
  if (!terminal.auto_start) return health(pane && pane.exitCode !== 0 ? 'dead' : 'stopped', words)
  if (record.revivals >= MOST_REVIVALS) return health('gave_up', words)
  if (!cooled) return health('cooling', words)

  const count = (): Promise<void> =>
    saveRecord(home, { ...record, revivals: record.revivals + 1, revivedAt: Date.now() })
  try {
    await tmux.start(await launchOf(config, terminal))
  } catch (error) {
    await count()
    return health('dead', messageOf(error))
  }
  // With no pane, as after a reboot, nothing has crashed.
  if (!pane) return health('started')
  await count()
  return health('revived', words)
}
