import { existsSync } from 'node:fs'
import { InvalidArgumentError } from 'commander'
import { type Config, loadConfig } from '../../config/config.ts'
import { MailPayload } from '../../domain/office/office.ts'
import { Problem } from '../../domain/problem.ts'
import type { Command } from '../command.ts'
import { type Answer, awaitAnswer, findRecipient } from '../company/mail.ts'
import { readProject } from '../company/projects.ts'
import { unlessUnreachable } from '../company/query.ts'
import { reachCompany } from '../company/reach.ts'
import { submit } from '../company/send.ts'
import { EXIT } from '../exit.ts'
import { readOrderText } from '../terminal/order-text.ts'
import { type Format, print, printJson, warn } from '../terminal/print.ts'
import { parseName, parseTokens, wholeNumber } from '../values.ts'

interface SendOptions extends Format {
  project?: string
  budget?: number
  key?: string
  wait?: boolean
  timeout: number
}

export function declare(command: Command): void {
  command
    .description('Post mail to an agent or a terminal session, even while the server is stopped')
    .argument('<agent>', "an agent's id or name, or @name for a terminal session")
    .argument('[text...]', 'the mail; standard input when left out')
    .option('--project <name>', 'a project that the agent may read', parseName)
    .option('--budget <tokens>', 'the budget of the mail and all that follows from it', parseTokens)
    .option('--key <key>', 'post nothing if mail with this key was sent before', parseKey)
    .option('--wait', 'wait for the answer, and print it')
    .option('--timeout <seconds>', 'how long --wait waits', wholeNumber(1, 86_400), 1800)
    .jsonOption()
    .freeText(1)
    .examples(
      'send cfo "Summarise this week\'s spending" --wait',
      'send cto --project shop --key nightly-42 < build.log',
    )
    .exitCodes()
    .action(sendMail)
}

async function sendMail(agent: string, words: string[], options: SendOptions): Promise<void> {
  const config = loadConfig()
  const content = await readOrderText(words)
  const db = await unlessUnreachable(reachCompany(config))
  const to = await findRecipient(config, db, agent)
  if (db && options.project) await unlessUnreachable(readProject(db, options.project))

  const key = options.key ? `send:${options.key}` : `cli:${crypto.randomUUID()}`
  const payload: MailPayload = {
    source: 'echelon send',
    project: options.project,
    budget_tokens: options.budget,
  }
  const sent = await submit(config, { key, msg_type: 'mail', agent_id: to, content, payload })
  const receipt = { type: 'mail', to, key, spooled: sent.inOutbox, repeated: false, message_id: null }
  if (sent.inOutbox) {
    if (options.json) printJson(receipt)
    else
      (options.wait ? warn : print)(
        `${sent.why}\nThe mail to ${to} is spooled in ${config.home.outbox}, and is delivered when the server starts.`,
      )
    mentionUnusedHome(config)
    if (options.wait) process.exitCode = EXIT.unreachable
    return
  }

  const { message, repeated } = sent
  const answer = options.wait ? await awaitAnswer(sent.db, message.id, options.timeout) : null
  const outcome = answer && { state: answer.state, answer: answer.text }
  if (options.json)
    printJson({ ...receipt, to: message.agent_id, repeated, message_id: message.id, ...outcome })
  else if (answer?.state === 'done' && answer.text) print(answer.text)
  else if (!answer)
    print(repeated ? 'Mail with this key was sent before, so nothing was posted.' : `Posted to ${to}.`)
  if (answer) expectAnswered(answer, options)
}

/** Cron lacks the shell's settings and folder, so it may have picked a different home from the server's. */
function mentionUnusedHome({ home }: Config): void {
  if (!existsSync(home.keys))
    warn(
      `No server has run in ${home.root} yet. If yours has another home, set ECHELON_HOME and send this again.`,
    )
}

function expectAnswered({ state, text }: Answer, { timeout }: SendOptions): void {
  if (state === 'failed') throw new Problem(text ?? 'The mail could not be delivered.')
  if (state === 'waiting')
    throw new Problem(
      `There is no answer after ${timeout} s. The mail is stored, and its answer will be on the page.`,
    )
}

function parseKey(text: string): string {
  if (/^\P{Cc}{1,150}$/u.test(text.trim())) return text.trim()
  throw new InvalidArgumentError('A key has 1 to 150 characters, on one line.')
}
