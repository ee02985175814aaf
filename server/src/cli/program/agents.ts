import { type Command, InvalidArgumentError } from 'commander'
import type { AskOptions, EditOptions } from '../commands/agents-change.ts'
import type { Format } from '../terminal/print.ts'
import { examples } from './help.ts'
import { isId } from './values.ts'

const AGENT = ['<agent>', 'its id or name'] as const

function parseVersion(text: string): number {
  if (isId(text)) return Number(text)
  throw new InvalidArgumentError('Give its number, as "echelon agents history" lists it.')
}

export function declareAgents(program: Command): void {
  const agents = program.command('agents').description('List, hire, edit and retire the staff')

  agents
    .command('list', { isDefault: true })
    .description('List the staff')
    .option('--all', 'include retired agents')
    .option('--json', 'print JSON')
    .action(async (options: Format & { all?: boolean }) =>
      (await import('../commands/agents.ts')).listAgents(options),
    )

  agents
    .command('show')
    .description("Show an agent's CLAUDE.md and skills")
    .argument(...AGENT)
    .option('--at <version>', 'an earlier version', parseVersion)
    .option('--json', 'print JSON, with every file')
    .action(async (name: string, options: Format & { at?: number }) =>
      (await import('../commands/agents.ts')).showAgent(name, options),
    )

  agents
    .command('hire')
    .description('Have the PM draft a new agent for you to confirm')
    .argument('[text...]', 'what the agent is for; standard input if left out')
    .option('--no-follow', 'return once the PM has it')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('agents hire "A marketer who works from data"'))
    .action(async (words: string[], options: AskOptions) =>
      (await import('../commands/agents-change.ts')).hireAgent(words, options),
    )

  agents
    .command('edit')
    .description('Have the PM draft a change, or save your own file')
    .argument(...AGENT)
    .argument('[text...]', 'what to change')
    .option('--file <path>', "a CLAUDE.md, or with --as-is an agent's folder too")
    .option('--as-is', 'save the file exactly, at once, with no model call')
    .option('--no-follow', 'return once the PM has it')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples('agents edit qa "Check accessibility too"', 'agents edit qa --file CLAUDE.md --as-is'),
    )
    .action(async (name: string, words: string[], options: EditOptions) =>
      (await import('../commands/agents-change.ts')).editAgent(name, words, options),
    )

  agents
    .command('history')
    .description("List an agent's versions")
    .argument(...AGENT)
    .option('--json', 'print JSON')
    .action(async (name: string, options: Format) =>
      (await import('../commands/agents.ts')).agentHistory(name, options),
    )

  agents
    .command('restore')
    .description('Bring back an earlier version, or a retired agent')
    .argument(...AGENT)
    .argument('[version]', 'may be left out for a retired agent', parseVersion)
    .option('--json', 'print JSON')
    .action(async (name: string, version: number | undefined, options: Format) =>
      (await import('../commands/agents-change.ts')).restoreAgent(name, version, options),
    )

  agents
    .command('retire')
    .description('Retire an agent. Its versions are kept')
    .argument(...AGENT)
    .option('--json', 'print JSON')
    .action(async (name: string, options: Format) =>
      (await import('../commands/agents-change.ts')).retireAgent(name, options),
    )

  agents
    .command('export')
    .description('Write the whole staff to a new folder')
    .argument('<folder>')
    .action(async (folder: string) => (await import('../commands/agents-exchange.ts')).exportAgents(folder))

  agents
    .command('import')
    .description("Import an exported company, an agent's folder or Claude Code subagent files")
    .argument('<path...>')
    .option('--replace', 'let a single file replace the agent of the same id')
    .addHelpText('after', examples('agents import my-company', 'agents import ~/.claude/agents'))
    .action(async (paths: string[], options: { replace?: boolean }) =>
      (await import('../commands/agents-exchange.ts')).importAgents(paths, options),
    )
}
