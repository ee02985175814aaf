// The servers are kept in a file of the data folder, which no agent can read, and never in the database.
import { existsSync } from 'node:fs'
import { z } from 'zod'
import { type Home, makeDataFolder } from '../config/home.ts'
import { ToolServer } from '../domain/office/tool-server.ts'
import { Problem } from '../domain/problem.ts'
import { readJson, writeJson } from '../system/json-file.ts'

const Registry = z.object({ servers: z.array(ToolServer) })

export async function readServers(home: Home): Promise<ToolServer[]> {
  // Each call asks, and most companies have none.
  if (!existsSync(home.toolServers)) return []
  return (await readJson(home.toolServers, Registry))?.servers ?? []
}

export async function serversFor(home: Home, agent: string): Promise<ToolServer[]> {
  return (await readServers(home)).filter(({ agents }) => agents.includes(agent))
}

export async function requireServer(home: Home, name: string): Promise<ToolServer> {
  const server = (await readServers(home)).find((each) => each.name === name.toLowerCase())
  if (server) return server
  throw new Problem(`This host has no tool server "${name}". "echelon tools" lists them.`)
}

/** Null removes it. */
export async function saveServer(home: Home, name: string, server: ToolServer | null): Promise<void> {
  const others = (await readServers(home)).filter((each) => each.name !== name)
  makeDataFolder(home.root)
  await writeJson(home.toolServers, { servers: server ? [...others, server] : others })
}
