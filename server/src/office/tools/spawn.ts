import { z } from 'zod'
import { asksForAnswer, Chain, type MailRow } from '../../domain/office/office.ts'
import { Problem } from '../../domain/problem.ts'
import { handOver, mailbox, mailWithKey, taskOf } from '../../store/mail.ts'
import { childrenOf, openChildren } from '../../store/sessions.ts'
import { expectAnswers } from '../../store/terminal-mail.ts'
import { warning } from '../../system/coalesce.ts'
import { callOf, isCallCaller } from '../caller.ts'
import { spawnChild, stopCall, stopSession } from '../children.ts'
import { pick } from '../directory.ts'
import { nextHop } from '../post.ts'
import { mailView, sessionView, shortened } from '../views.ts'
import { defineTool, Key, scopedKey, Seconds, Text } from './tool.ts'

const SHOWN = 50
const YIELD_CHARACTERS = 60_000

export const spawn = defineTool({
  name: 'sessions_spawn',
  description:
    'Start a background copy of yourself, or of an agent on your allow list, on a task. It spends from your budget. Its result is announced to you.',
  input: z.object({
    task: Text,
    agent: z.string().optional(),
    label: z
      .string()
      .max(100)
      .refine((label) => !/\p{C}/u.test(label), 'must be one line of text')
      .optional(),
    context: z.enum(['isolated', 'fork']).default('isolated').describe('`fork` gives it your conversation.'),
    idempotencyKey: Key,
  }),
  async run({ office, caller }, { idempotencyKey, ...wanted }) {
    if (!isCallCaller(caller))
      throw new Problem('Only an agent can start a child. Ask one with sessions_send.')
    const key = scopedKey(caller, idempotencyKey)
    const [task, duplicate] = await office.core.database.transaction(async (sql) => {
      const earlier = key === undefined ? undefined : await mailWithKey(sql, key)
      return earlier
        ? ([earlier, true] as const)
        : ([await spawnChild(office, sql, caller, { ...wanted, key })] as const)
    })
    if (task.state === 'stopped') throw new Problem(`Not started. ${task.answer}`)
    return {
      status: task.state === 'done' ? 'done' : 'accepted',
      session: task.recipient,
      duplicate,
      result: task.answer === null ? undefined : shortened(task.answer, task.id),
    }
  },
})

export const yieldTool = defineTool({
  name: 'sessions_yield',
  description:
    'Wait until all your children have finished, or if you have none until mail comes, and read what has come.',
  input: z.object({ timeoutSeconds: Seconds.default(45) }),
  async run({ office, caller, signal }, { timeoutSeconds: seconds }) {
    const { database } = office.core
    const wait = { session: caller.session, on: await openChildren(database, caller.session) }
    const hadChildren = wait.on.length > 0
    // An agent's other mail has a chain and a budget of its own, so it waits for a call of its own.
    const come = async (): Promise<MailRow[]> =>
      (office.scram.isOn() ? [] : await mailbox(database, caller.session, 'waiting', 1000))
        .filter(
          (mail) => !isCallCaller(caller) || (mail.kind !== 'message' && mail.chain === caller.cause.chain),
        )
        .slice(0, SHOWN + 1)
    await office.waits.until(wait, { seconds, signal }, async () => {
      wait.on = await openChildren(database, caller.session)
      return (hadChildren ? wait.on.length === 0 : (await come()).length > 0) || null
    })
    const waiting = signal.aborted ? [] : await come()
    const ids = waiting.slice(0, SHOWN).map(({ id }) => id)
    const mail = await database.transaction(async (sql) => {
      const given = await handOver(sql, ids, callOf(caller))
      if (!isCallCaller(caller) && caller.pid) {
        const asking = given.filter(asksForAnswer).map(({ id }) => id)
        await expectAnswers(sql, asking, { host: office.core.host.name, pid: caller.pid })
      }
      return given
    })
    const share = Math.min(8000, Math.floor(YIELD_CHARACTERS / Math.max(mail.length, 1)))
    return {
      mail: mail.map((each) => mailView(each, share)),
      moreMail: waiting.length > SHOWN,
      childrenAtWork: wait.on.length,
    }
  },
})

export const subagents = defineTool({
  name: 'subagents',
  description:
    'List your children, steer one with a message that interrupts it or has it go on, or kill one with its own children.',
  input: z.object({
    action: z.enum(['list', 'steer', 'kill']).default('list'),
    target: z.string().optional().describe("A child's session or label."),
    message: Text.optional(),
  }),
  async run({ office, caller }, { action, target = '', message }) {
    const { database } = office.core
    const children = await childrenOf(database, caller.session)
    const open = children.filter(({ state }) => state === 'open')
    if (action === 'list') {
      const shown = [...open, ...children.filter(({ state }) => state !== 'open').toReversed()].slice(
        0,
        SHOWN,
      )
      return { children: shown.map(sessionView), all: children.length, atWork: open.length }
    }
    const child = pick(target, action === 'kill' ? open : children.filter(({ state }) => state !== 'stopped'))
    if (action === 'kill') {
      await stopSession(office, child.key, 'Its parent stopped it.')
      return { status: 'stopped', session: child.key }
    }
    if (!message) throw new Problem('To steer a child, give a message.')
    // Mail of one chain is read in one call, so a child at work gets it with what it was working on.
    const [current] = [
      ...(await mailbox(database, child.key, 'delivering', 1)),
      ...(await mailbox(database, child.key, 'waiting', 1)),
    ]
    const chain =
      child.state === 'open' || !isCallCaller(caller)
        ? Chain.parse(current ?? (await taskOf(database, child.key)))
        : nextHop(caller.cause)
    const mail = await database.transaction((sql) =>
      office.mailer.post(sql, {
        ...chain,
        kind: 'message',
        sender: caller.session,
        recipient: child.key,
        text: message,
      }),
    )
    if (mail.state === 'stopped') throw new Problem(`Not sent. ${mail.answer}`)
    if (current) stopCall(office, child).catch(warning(office.core.log, 'A child was not interrupted'))
    return { status: 'steered', session: child.key }
  },
})
