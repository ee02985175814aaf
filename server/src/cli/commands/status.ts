import { type Config, loadConfig } from '../../config/config.ts'
import { outboxFiles } from '../../config/outbox.ts'
import type { RunRow } from '../../domain/company/rows.ts'
import { showRun, type Surroundings } from '../../domain/shown/run.ts'
import { billingLines } from '../../domain/text/billing.ts'
import { counted } from '../../domain/text/numbers.ts'
import type { Command } from '../command.ts'
import { readChanges } from '../company/changes.ts'
import { reachCompany } from '../company/reach.ts'
import { readAllRuns, readLatestEndedRuns, readLiveRuns, readPermissions } from '../company/runs.ts'
import { readSurroundings } from '../company/surroundings.ts'
import { clean, oneLine } from '../terminal/clean.ts'
import { paragraphs, section } from '../terminal/layout.ts'
import { type Format, print, printJson, warn } from '../terminal/print.ts'
import { holdText } from '../views/hold.ts'
import { permissionCardText } from '../views/permission.ts'
import { runsTable, shownJson, underWayLines } from '../views/run.ts'

const ENDED_SHOWN = 10

export function declare(command: Command): void {
  command
    .description('List the live runs and the latest ended ones')
    .option('--all', 'list every run')
    .jsonOption()
    .action(status)
}

async function status({ all, json }: Format & { all?: boolean }): Promise<void> {
  const config = loadConfig()
  await mentionOutbox(config)
  const db = await reachCompany(config)
  // Live ones first, so that a run that ends between the two reads is listed, and as ended.
  const read = all
    ? await readAllRuns(db)
    : [...(await readLiveRuns(db)), ...(await readLatestEndedRuns(db, ENDED_SHOWN))]
  const runs = [...new Map(read.map((run) => [run.id, run])).values()].toSorted((a, b) => a.id - b.id)
  const around = await readSurroundings(db, runs)
  const { company } = around
  if (json) return printJson({ company, runs, shown: runs.map((run) => shownJson(run, around)) })
  const asked = company.requests.length > 0 ? await readPermissions(db, ['asked']) : []
  const { length: pending } = await readChanges(db, 'pending')

  print(
    paragraphs(
      company.adapter
        ? `Agents: ${company.adapter}, ${counted(company.slots, 'worker slot')}`
        : `No model is ready, so orders stay queued.\n${company.advice ?? ''}`,
      clean(billingLines('en', company.billing).join('\n')),
      company.halted ? `${oneLine(company.halted, 500)}\n  Go on with: echelon lift` : '',
      company.hold ? holdText(company.hold) : '',
      runs.length > 0
        ? runsTable(runs, around)
        : 'No runs yet. Give an order with: echelon order "what you want"',
      section(
        'Under way',
        runs.flatMap((run) => underWayLines(run, around).map((line) => `Run ${run.id}: ${line}`)),
      ),
      section(
        'Held up',
        runs.flatMap((run) => heldLines(run, around)),
      ),
      section('Waiting for you', company.halted ? [] : runs.flatMap((run) => waitingLines(run, around))),
      pending > 0 ? `${counted(pending, 'pending change')}: echelon changes` : '',
      ...asked.map(({ id, facts }) => permissionCardText(id, facts)),
    ),
  )
}

async function mentionOutbox({ home }: Config): Promise<void> {
  const { length } = await outboxFiles(home)
  if (length > 0) warn(`${counted(length, 'message')} spooled in ${home.outbox}.`)
}

function heldLines(run: RunRow, around: Surroundings): string[] {
  const { state, detail } = showRun('en', run, around)
  return (state === 'waiting' || state === 'queued') && detail
    ? [`Run ${run.id}: ${oneLine(detail, 300)}`]
    : []
}

function waitingLines(run: RunRow, around: Surroundings): string[] {
  const { id, requests } = run
  const { state, detail } = showRun('en', run, around)
  if (state !== 'needs_you' && state !== 'paused') return []
  const decide =
    requests.length > 0 ? `echelon approve|revise|reject ${id}` : `echelon reply ${id} "your answer"`
  const next = state === 'paused' ? `echelon resume ${id}` : `echelon show ${id}, then ${decide}`
  return [`Run ${id}: ${oneLine(detail, 300)}`, `  ${next}`]
}
