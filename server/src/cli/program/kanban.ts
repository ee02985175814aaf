import { type Command, Option } from 'commander'
import type { KanbanOptions } from '../commands/kanban.ts'
import { examples } from './help.ts'
import { collect } from './values.ts'

export function declareKanban(program: Command): void {
  const alone = ['name', 'resume', 'tmux', 'backend', 'settings']
  program
    .command('kanban')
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
    // Echelon gives these two to itself: in a tmux pane, and as Claude Code's Stop hook.
    .addOption(new Option('--in-tmux').hideHelp())
    .addOption(new Option('--await-mail').hideHelp())
    .addHelpText(
      'after',
      examples(
        'kanban SPEC.md',
        'kanban --name plan-3fa9c1',
        'kanban "Add a CSV export" --tmux --backend review=codex -- --model opus',
        'kanban --resume 3fa9c1',
      ),
    )
    .action(async (words: string[], options: KanbanOptions) => {
      // Commander keeps what follows `--`, but not where it began.
      const dashes = process.argv.indexOf('--')
      const extra = dashes < 0 ? [] : process.argv.slice(dashes + 1)
      const spec = words.slice(0, words.length - extra.length)
      return (await import('../commands/kanban.ts')).kanban(spec, extra, options)
    })
}
