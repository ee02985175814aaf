import { InvalidArgumentError } from 'commander'
import { z } from 'zod'
import { type AgentFiles, StaffingCard } from '../../domain/agents/staffing.ts'
import type { Verdict } from '../../domain/company/messages.ts'
import { MessageRow, RunRow } from '../../domain/company/rows.ts'
import { Misuse, Problem } from '../../domain/problem.ts'
import { caveatOf } from '../../domain/shown/run.ts'
import { budgetRefusal, chosen as choiceFor, takesBudget } from '../../domain/text/choices.ts'
import { figure } from '../../domain/text/numbers.ts'
import type { Command } from '../command.ts'
import { readAttachments, uploadAttachments } from '../company/attachments.ts'
import { rows } from '../company/query.ts'
import { reachCompany } from '../company/reach.ts'
import { readLiveRuns, readMessage, readPermissions, readRun } from '../company/runs.ts'
import { NOT_YET, sendDecision } from '../company/send.ts'
import { awaitOwnText } from '../company/staff.ts'
import { readSurroundings } from '../company/surroundings.ts'
import { looksLikeOption } from '../free-text.ts'
import { clean, oneLine } from '../terminal/clean.ts'
import { canAsk } from '../terminal/confirm.ts'
import { section, table } from '../terminal/layout.ts'
import { print } from '../terminal/print.ts'
import { isId, parseId } from '../values.ts'
import { permissionQuestion } from '../views/permission.ts'
import { mentionScram } from './control.ts'

interface DecideOptions {
  note?: string
  request?: number
  budget?: number
  file?: string
  attach?: string[]
}

const SAID = { approve: 'Approved', reject: 'Rejected', revise: 'Sent back' }

/** The arguments, options and action that approve, revise and reject share. */
export function declareVerdict(command: Command, verdict: Verdict): Command {
  return command
    .argument('[run]', "the run's number; may be left out when only one request waits")
    .argument('[note...]', 'a note that every later call is given')
    .option('--note <text>', 'the note, as an option', parseNote)
    .option('--request <id>', "the request to decide: a permission, or one of a run's several", parseId)
    .freeText(1)
    .action(() => decide(verdict, command.args, command.opts()))
}

/** Commander gives an option the next word, whatever it is. */
function parseNote(text: string): string {
  if (!looksLikeOption(text)) return text
  throw new InvalidArgumentError('That is an option. Give the note right after --note.')
}

async function decide(verdict: Verdict, words: string[], options: DecideOptions): Promise<void> {
  const { id, rest } = splitRun(words)
  const note = [...rest, options.note ?? ''].join(' ').trim() || undefined
  if (verdict === 'revise' && !note) {
    throw new Misuse(`Say what to change: echelon revise ${id ?? 'RUN'} "what to change"`)
  }

  const attached = await readAttachments(options.attach)
  const db = await reachCompany()
  const permission = (await readPermissions(db, ['asked'])).find((open) => open.id === options.request)
  if (permission) {
    await sendDecision(db, permission.id, { verdict, note })
    return print(`${verdict === 'approve' ? 'Allowed' : 'Refused'}: ${permissionQuestion(permission.facts)}`)
  }
  const named = id === null ? null : await readRun(db, id)
  const open = (named ? [named] : await readLiveRuns(db))
    .flatMap((run) => run.requests.map((request) => ({ run, request })))
    .filter(({ request }) => request === (options.request ?? request))
    .filter(({ request }, index, all) => all.findIndex((other) => other.request === request) === index)

  const [chosen, another] = open
  if (!chosen) throw new Problem(nothingOpen(named, options.request))
  if (another) {
    const ids = open.map(({ request }) => request)
    const asked = await rows(MessageRow, db.from('messages').select().in('id', ids))
    const proposed = (request: number): unknown => asked.find(({ id }) => id === request)?.payload.title
    const choices = open.map(({ run, request }) => [
      `echelon ${verdict} ${run.id} --request ${request}`,
      z.string().catch(run.title).parse(proposed(request)),
    ])
    throw new Misuse(section('Several requests wait. Name one:', [table(choices)]))
  }
  const request = await readMessage(db, chosen.request)
  if (options.budget) checkBudget(options.budget, chosen.run, request)
  const around = verdict === 'approve' && (await readSurroundings(db, [chosen.run]))
  // SCRAM is mentioned last, with the command that lifts it.
  const caveat = around ? caveatOf('en', request, chosen.run, { ...around, company: null }) : ''
  if (verdict === 'approve' && !options.request) await confirmOnTerminal(chosen.run, request, caveat)
  const files = options.file === undefined ? undefined : await writtenByHand(request, options.file)
  await sendDecision(db, chosen.request, {
    verdict,
    note,
    ...(files ? { files } : { budget: options.budget }),
    ...(await uploadAttachments(db, attached)),
  })
  if (files)
    return print((await awaitOwnText(db, chosen.run.id, chosen.request)) ? 'Applied as written.' : NOT_YET)
  print(`${SAID[verdict]} request ${chosen.request} of run ${chosen.run.id}: ${oneLine(chosen.run.title)}`)
  const { effect } = choiceFor('en', request.payload, verdict)
  if (options.budget) print(`The run's budget is now ${figure(options.budget)} tokens.`)
  else print(clean(effect))
  if (caveat) print(caveat, 'yellow')
  await mentionScram(db)
}

function checkBudget(tokens: number, run: RunRow, { id, payload }: MessageRow): void {
  if (!takesBudget(payload))
    throw new Misuse(`Request ${id} is not a plan or an andon, so it takes no --budget.`)
  const refusal = budgetRefusal('en', tokens, run.tokens)
  if (refusal) throw new Misuse(refusal)
}

/** The request that waits now may not be the one that the chairman last saw. */
async function confirmOnTerminal(run: RunRow, request: MessageRow, caveat: string): Promise<void> {
  if (!canAsk()) return
  const { confirmOutward } = await import('../follow/ask.ts')
  if (await confirmOutward(run, request, caveat)) return
  throw new Problem(`Nothing was approved. Request ${request.id} still waits.`)
}

/** A single file replaces the card's CLAUDE.md, and leaves its skills. */
async function writtenByHand({ id, payload }: MessageRow, path: string): Promise<AgentFiles> {
  const card = StaffingCard.safeParse(payload).data
  if (!card || card.action === 'retire') {
    throw new Misuse(`Request ${id} is not a hire or an edit of an agent, so it takes no --file.`)
  }
  const { readGiven } = await import('../../staff/exchange.ts')
  return readGiven(path, card.files)
}

/** A quoted sentence given as RUN is the note. A single word may be a mistyped run, so it is refused. */
function splitRun(words: string[]): { id: number | null; rest: string[] } {
  const [first, ...rest] = words
  if (first === undefined || /\S\s+\S/.test(first)) return { id: null, rest: words }
  if (isId(first)) return { id: Number(first), rest }
  throw new Misuse(`"${first}" is not a run's number. For a note without a run, use --note.`)
}

function nothingOpen(run: RunRow | null, request: number | undefined): string {
  if (request) return `Request ${request} is not open${run ? ` in run ${run.id}` : ''}. See "echelon status".`
  if (!run) return 'Nothing waits for a decision. See "echelon status".'
  const question =
    run.status === 'waiting' ? ` To answer its question: echelon reply ${run.id} "your answer"` : ''
  return `Run ${run.id} is ${run.status}, and has no request to decide.${question}`
}
