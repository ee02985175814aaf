import { openDialogs } from '../../../terminals/dialog.ts'
import type { Command } from '../../command.ts'
import { AT_DIALOG, joinedSessions, openSessions } from '../../shared/sessions.ts'
import { table } from '../../terminal/layout.ts'
import { type Format, print, printJson } from '../../terminal/print.ts'

export function declare(command: Command): void {
  command.description('List the sessions and whether they run').jsonOption().action(listSessions)
}

async function listSessions({ json }: Format): Promise<void> {
  const { config, tmux, registry } = await openSessions()
  const panes = await tmux.panes()
  const dialogs = await openDialogs(tmux, panes)
  const joined = await joinedSessions(config)
  const rows = [...new Set([...registry, ...panes, ...joined].map(({ name }) => name))].map((name) => {
    const terminal = registry.find((each) => each.name === name)
    const pane = panes.find((each) => each.name === name)
    const state = pane ? (pane.alive ? 'running' : 'dead') : terminal ? 'stopped' : 'joined'
    const pid = pane?.alive ? pane.pid : null
    return { name, ...terminal, registered: !!terminal, state, pid, dialog: dialogs.get(name) ?? null }
  })
  if (json) return printJson(rows)
  if (rows.length === 0) return print('No sessions yet. Register one with: echelon session add NAME PATH')
  const lines = rows.map((row) => [
    row.name,
    row.dialog ? AT_DIALOG : row.state,
    [
      row.auto_start && 'auto-start',
      row.protected && 'protected',
      row.allow_agent_mail && 'agent-mail',
      !row.registered && 'unregistered',
    ]
      .filter(Boolean)
      .join(', '),
    row.prefix ?? '',
    row.project_path ?? '',
    row.description ?? '',
  ])
  print(table([['NAME', 'STATE', 'FLAGS', 'PREFIX', 'PATH', 'DESCRIPTION'], ...lines]))
}
