// Who is calling the office. The server signs it into a token, so no argument of a tool can change it.
import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { jwtVerify, SignJWT } from 'jose'
import { z } from 'zod'
import { type Home, makeDataFolder } from '../config/home.ts'
import { Chain, ChildRights } from '../domain/office/office.ts'
import type { CallIdentity } from '../runtime/calls/make-call.ts'
import { writeWholeSync } from '../system/write-whole.ts'

export const CallCaller = ChildRights.pick({ spawn: true, visibility: true, folder: true }).extend({
  session: z.string(),
  agent: z.string(),
  /** The token is good only while this call runs. */
  call: z.string(),
  adapter: z.string(),
  conversation: z.string().nullable(),
  /** What its mail follows from. */
  cause: Chain,
})
export type CallCaller = z.infer<typeof CallCaller>

const TerminalCaller = z.object({
  session: z.string().regex(/^@[^/#]{1,100}$/),
  /** The `echelon mcp` that it calls through. */
  pid: z.int().optional(),
})

const Caller = z.union([CallCaller, TerminalCaller])
export type Caller = z.infer<typeof Caller>

export const isCallCaller = (caller: Caller): caller is CallCaller => 'call' in caller

export const callOf = (caller: Caller): string | null => (isCallCaller(caller) ? caller.call : null)

/** Made by whichever needs it first, the server or a command. */
export function officeKey({ root }: Home): Buffer {
  const file = path.join(root, 'office.key')
  if (!existsSync(file)) {
    makeDataFolder(root)
    writeWholeSync(file, randomBytes(32), { once: true })
  }
  return readFileSync(file)
}

export function tokenFor(key: Buffer, caller: Caller): Promise<string> {
  return new SignJWT(caller).setProtectedHeader({ alg: 'HS256' }).sign(key)
}

/** Null for a token that this office did not sign. */
export function callerOf(key: Buffer, token: string): Promise<Caller | null> {
  return jwtVerify(token, key, { algorithms: ['HS256'] }).then(
    // A call that was running at the upgrade has its folder under the name `room`.
    ({ payload }) => Caller.safeParse({ folder: payload.room, ...payload }).data ?? null,
    () => null,
  )
}

type Rights = Pick<CallCaller, 'session' | 'cause' | 'folder'> &
  Partial<Pick<CallCaller, 'spawn' | 'visibility'>>

/** The address and the token that let one call use the office's tools. */
export type AccessFor = (call: CallIdentity, rights: Rights) => Promise<{ url: string; token: string }>

export function officeAccess(key: Buffer, port: number): AccessFor {
  return async ({ id, agent, adapter, conversation }, rights) => {
    const {
      session,
      cause,
      folder,
      spawn = agent.spawn ?? [],
      visibility = agent.visibility ?? 'tree',
    } = rights
    const call = { call: id, adapter, conversation: 'id' in conversation ? conversation.id : null }
    const token = await tokenFor(key, { ...call, session, agent: agent.id, cause, folder, spawn, visibility })
    return { url: `http://127.0.0.1:${port}/mcp`, token }
  }
}
