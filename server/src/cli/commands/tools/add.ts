import { loadConfig, shellVariables } from '../../../config/config.ts'
import { HttpUrl } from '../../../config/setting-values.ts'
import type { Connection } from '../../../domain/office/tool-server.ts'
import { Misuse } from '../../../domain/problem.ts'
import { connectionIn, valueOf } from '../../../tool-servers/client-file.ts'
import { readServers } from '../../../tool-servers/registry.ts'
import type { Command } from '../../command.ts'
import { grant, type GrantOptions, grantOptions } from '../../shared/tool-grant.ts'
import { collect } from '../../values.ts'

interface AddOptions extends GrantOptions {
  url?: string
  from?: string
  env?: string[]
  header?: string[]
}

export function declare(command: Command): void {
  grantOptions(command)
    .description("Give agents an MCP server's tools, or replace how it is reached")
    .argument('<name>')
    .argument('[command...]', 'the program that is the server, after --')
    .option('--env <name>', "a variable for the program: NAME for this shell's, or NAME=VALUE", collect)
    .option('--url <address>', 'a server over HTTP, in place of a program')
    .option('--header <line>', 'for --url, such as "Authorization: Bearer …"', collect)
    .option('--from <file>', 'take the server of this name from a file such as .mcp.json')
    .examples(
      'tools add docs --from .mcp.json --agent backend-lead,backend-dev',
      'tools add tracker --agent ceo --env TRACKER_TOKEN --read-only "get_*" -- npx -y tracker-mcp',
    )
    .action(addServer)
}

async function addServer(wanted: string, words: string[], options: AddOptions): Promise<void> {
  const name = wanted.toLowerCase()
  if (!/^[a-z\d][\w-]{0,29}$/.test(name) || /__|_$/.test(name))
    throw new Misuse('A name is up to 30 letters, digits, dashes and single underscores.')
  const config = loadConfig()
  const earlier = (await readServers(config.home)).find((each) => each.name === name)
  if (!earlier && !options.agent?.length)
    throw new Misuse('Name the agents that get its tools with --agent. "echelon agents" lists them.')
  const connection = await connectionOf(name, words, options)
  const server = { agents: [], tools: [], readOnly: [], only: null, ...earlier, name, connection }
  await grant(config, server, options)
}

async function connectionOf(name: string, words: string[], options: AddOptions): Promise<Connection> {
  const { url, from, env = [], header = [] } = options
  const [command, ...args] = words
  if ([command, url, from].filter(Boolean).length !== 1)
    throw new Misuse('Say how the server is reached, in one way: a command after --, --url or --from.')
  const base = from ? await connectionIn(from, name, shellVariables()) : null
  if (url || (base && 'url' in base)) {
    if (env.length > 0) throw new Misuse('--env is for a program. A server over HTTP takes --header.')
    const http = base && 'url' in base ? base : { url: url ?? '', headers: {} }
    if (!HttpUrl.safeParse(http.url).success)
      throw new Misuse('The address must begin with https:// or http://.')
    return { ...http, headers: { ...http.headers, ...Object.fromEntries(header.map(parseHeader)) } }
  }
  if (header.length > 0) throw new Misuse('--header is for a server over HTTP. A program takes --env.')
  const program = base ?? { command: command ?? '', args, env: {}, cwd: process.cwd() }
  return { ...program, env: { ...program.env, ...Object.fromEntries(env.map(parseVariable)) } }
}

function parseVariable(text: string): [string, string] {
  const [name = '', ...value] = text.split('=')
  return [name, value.length > 0 ? value.join('=') : valueOf(name, shellVariables())]
}

function parseHeader(line: string): [string, string] {
  const [, name, value] = /^([\w-]+): *(.+)$/.exec(line) ?? []
  if (!name || !value) throw new Misuse('Write a header as "Name: value".')
  return [name, value]
}
