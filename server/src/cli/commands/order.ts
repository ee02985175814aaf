import { loadConfig } from '../../config/config.ts'
import type { OutboxEntry } from '../../config/outbox.ts'
import type { Command } from '../command.ts'
import { readAttachments } from '../company/attachments.ts'
import { unlessUnreachable } from '../company/query.ts'
import { readCompany } from '../company/runs.ts'
import { awaitRunId, submit } from '../company/send.ts'
import { followOrder } from '../follow/follow-order.ts'
import { offerAsAnswer } from '../follow/offer.ts'
import { readOrderText } from '../terminal/order-text.ts'
import { type Format, print, printJson, warn } from '../terminal/print.ts'
import { collect, parseProject, parseTokens } from '../values.ts'

interface OrderOptions extends Format {
  project?: string
  budget?: number
  attach?: string[]
  follow: boolean
}

export function declare(command: Command): void {
  command
    .description('Give an order and follow it. Ctrl-C only stops following')
    .argument('[text...]', 'the order; standard input when left out')
    .option('--project <name>', 'the project to work in, or a path into it', parseProject)
    .option('--budget <tokens>', "the whole run's budget, such as 500k or 1.5m", parseTokens)
    .option('--attach <file>', 'a screenshot, log or document for the agents; may repeat', collect)
    .option('--no-follow', 'return once the order is taken')
    .option('--json', 'print one JSON object a line')
    .freeText()
    .examples(
      'order "Build a to-do list web app"',
      'order --project shop --budget 1.5m "Add a search box"',
      'order --attach error.png --attach server.log "Fix this crash"',
      'order --no-follow < specification.md',
    )
    .exitCodes()
    .action(order)
}

async function order(words: string[], options: OrderOptions): Promise<void> {
  const config = loadConfig()
  const files = await readAttachments(options.attach)
  const draft: OutboxEntry = {
    key: `cli:${crypto.randomUUID()}`,
    ...(files.length > 0 && { files }),
    content: await readOrderText(words),
    payload: { project: options.project, budget_tokens: options.budget },
  }
  if (!options.json && (await offerAsAnswer(config, draft, options.follow))) return
  const receipt = { type: 'order', key: draft.key, spooled: false, message_id: null, run_id: null }

  const sent = await submit(config, draft)
  if (sent.inOutbox) {
    if (options.json) return printJson({ ...receipt, spooled: true })
    return print(
      `${sent.why}\nThe order is spooled in ${config.home.outbox}, and runs when the server starts.`,
    )
  }
  const { db, message } = sent

  if (options.follow) {
    if (options.json) printJson({ ...receipt, message_id: message.id })
    process.exitCode = await followOrder(db, message.id, options)
    return
  }

  const run = await awaitRunId(db, message.id)
  if (options.json) printJson({ ...receipt, message_id: message.id, run_id: run })
  else if (run) print(`Run ${run} has the order. Follow it with: echelon follow ${run}`)
  else print('The order is stored, and waits for a server to read it. See "echelon status".')
  const company = await unlessUnreachable(readCompany(db))
  if (company?.advice) warn(`The run waits until a model is ready.\n${company.advice}`)
}
