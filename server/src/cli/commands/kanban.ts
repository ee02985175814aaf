import path from 'node:path'
import type { SupabaseClient } from '@supabase/supabase-js'
import { Option } from 'commander'
import { type Config, loadConfig } from '../../config/config.ts'
import { CardRow, KanbanRunRow } from '../../domain/office/kanban-rows.ts'
import { ROLES, type Seat, seatName, seatNamed } from '../../domain/office/kanban.ts'
import { Misuse } from '../../domain/problem.ts'
import { checkInstalled, chooseBackends, hasOwnSettings } from '../../kanban/launch/backend.ts'
import { useTool } from '../../kanban/launch/office.ts'
import { checkTmux, startInTmux, stopInTmux } from '../../kanban/launch/panes.ts'
import { settingsReminder, takeSeat } from '../../kanban/launch/session.ts'
import { awaitMail } from '../../kanban/launch/stop-hook.ts'
import type { Command } from '../command.ts'
import { checkWorkable, findBoard, seedBoard } from '../company/boards.ts'
import { allRows } from '../company/query.ts'
import { reachCompany } from '../company/reach.ts'
import { readSpec } from '../terminal/board-spec.ts'
import { section, table } from '../terminal/layout.ts'
import { type Format, print, printJson, warn } from '../terminal/print.ts'
import { collect } from '../values.ts'

interface KanbanOptions extends Format {
  name?: string
  resume?: string
  tmux?: boolean
  backend?: string[]
  settings?: string
  list?: boolean
  close?: string
  inTmux?: boolean
  awaitMail?: boolean
}

export function declare(command: Command): void {
  const alone = ['name', 'resume', 'tmux', 'backend', 'settings']
  command
    .description('Work through a spec with five sessions of your own: lead, plan, run, review and sync')
    .usage('[options] [spec...] [-- arguments for the CLI]')
    .argument('[spec...]', 'text or a file; without one, the lead asks')
    .option('--name <role-id>', 'join a board in that role')
    .addOption(
      new Option('--resume <id>', "start a board's lead again; with --tmux, all five").conflicts('name'),
    )
    .option('--tmux', 'start in tmux, and return')
    .option(
      '--backend <[role=]command>',
      'claude (the default), codex or any launch command; may repeat',
      collect,
    )
    .option('--settings <file>', "your own Claude Code settings, in place of Echelon's")
    .addOption(new Option('--list', 'list the boards').conflicts([...alone, 'close']))
    .addOption(new Option('--json', 'list the boards and their cards as JSON').conflicts([...alone, 'close']))
    .addOption(new Option('--close <id>', 'close a board and end its sessions in tmux').conflicts(alone))
    // Internal options: one for a tmux pane, and one for Claude Code's Stop hook.
    .addOption(new Option('--in-tmux').hideHelp())
    .addOption(new Option('--await-mail').hideHelp())
    .examples(
      'kanban SPEC.md',
      'kanban --name plan-3fa9c1',
      'kanban "Add a CSV export" --tmux --backend review=codex -- --model opus',
      'kanban --resume 3fa9c1',
    )
    .action(kanban)
}

async function kanban(operands: string[], options: KanbanOptions): Promise<void> {
  // Commander keeps what follows `--`, but not where it began.
  const dashes = process.argv.indexOf('--')
  const extra = dashes < 0 ? [] : process.argv.slice(dashes + 1)
  const words = operands.slice(0, operands.length - extra.length)
  const { name, resume, close, tmux, json, list = json } = options
  if (words.length > 0 && (list || (name ?? resume ?? close) !== undefined))
    throw new Misuse('Only a new board takes a spec. Arguments for the CLI go after "--".')
  const config = loadConfig()
  const seat = name === undefined ? null : parseSeat(name)
  if (seat && options.awaitMail) return awaitMail(config, seat)
  if (list) return listBoards(await reachCompany(config), { json })
  if (close !== undefined) return closeBoard(config, close)

  // Validate everything before a board is created.
  const backends = chooseBackends(
    options.backend ?? [],
    extra,
    options.settings && path.resolve(options.settings),
  )
  const role = seat?.role ?? 'lead'
  const roles = tmux && !seat ? ROLES : [role]
  for (const each of roles) checkInstalled(config, backends[each])
  if (tmux) checkTmux(config)
  const [id, spec] = [seat?.run ?? resume, await readSpec(words)]
  const db = await reachCompany(config)
  const board = id === undefined ? await seedBoard(db, spec) : checkWorkable(await findBoard(db, id))

  if (!seat) print(`Kanban run ${board.id}: ${board.title}`, 'bold')
  if (tmux) {
    print((await startInTmux(config, board, roles, backends)).join('\n'))
    print('Look in on each once: a CLI may ask you to trust the folder, and later to allow its tools.')
    if (roles.some((each) => hasOwnSettings(backends[each]))) warn(settingsReminder(true))
    return
  }
  if (!seat) printCompanions(board)
  process.exitCode = await takeSeat(config, board, role, backends[role], { inTmux: !!options.inTmux, warn })
  // A CLI may have cleared the screen.
  if (role === 'lead') print(`Unless the board is closed, go on with: echelon kanban --resume ${board.id}`)
}

function parseSeat(name: string): Seat {
  const seat = seatNamed(name.trim().toLowerCase().replace(/^@/, ''))
  if (seat) return seat
  const forms = ROLES.map((role) => seatName({ role, run: 'ID' })).join(', ')
  throw new Misuse(`--name takes one of ${forms}. "echelon kanban --list" shows the ids.`)
}

function printCompanions({ id: run }: KanbanRunRow): void {
  const commands = ROLES.filter((role) => role !== 'lead').map(
    (role) => `echelon kanban --name ${seatName({ role, run })}`,
  )
  print(section('Start each companion in a terminal of its own:', commands))
}

async function closeBoard(config: Config, wanted: string): Promise<void> {
  const { id: run } = await findBoard(await reachCompany(config), wanted)
  await useTool(config, { role: 'lead', run }, 'kanban_close', { abandon: true })
  const stopped = await stopInTmux(config, run)
  print(`Closed board ${run}.${stopped.length > 0 ? ` Ended in tmux: ${stopped.join(', ')}.` : ''}`)
}

async function listBoards(db: SupabaseClient, { json }: Format): Promise<void> {
  const [runs, cards] = await Promise.all([
    allRows(KanbanRunRow, () => db.from('kanban_runs').select().order('created_at', { ascending: false })),
    allRows(CardRow, () => db.from('kanban_cards').select().order('run_id').order('id')),
  ])
  const byRun = Map.groupBy(cards, ({ run_id }) => run_id)
  const boards = runs.map((run) => ({ ...run, cards: byRun.get(run.id) ?? [] }))
  if (json) return printJson(boards)
  if (boards.length === 0) return print('No boards yet. Start one with: echelon kanban SPEC')
  const lines = boards.map((board) => [
    board.id,
    board.closed_at ? 'closed' : 'open',
    `${board.cards.filter(({ stage }) => stage === 'done').length}/${board.cards.length}`,
    board.cards.filter(({ held }) => held).length,
    board.title,
    board.folder,
  ])
  print(table([['ID', 'STATE', 'DONE', 'HELD', 'TITLE', 'FOLDER'], ...lines]))
  print("A card is done on its sessions' own word. Echelon ran no check on it.", 'dim')
}
