import type { SupabaseClient } from '@supabase/supabase-js'
import { z } from 'zod'
import { findAgents } from '../../../domain/agents/collection.ts'
import { FATES, planImport, type Planned, stagedRows } from '../../../domain/agents/import-plan.ts'
import { Problem } from '../../../domain/problem.ts'
import { fateText, plannedText } from '../../../domain/text/staff.ts'
import { readCollection } from '../../../staff/exchange.ts'
import type { Command } from '../../command.ts'
import { allRows, rows } from '../../company/query.ts'
import { reachCompany } from '../../company/reach.ts'
import { changeStaff, readKnownStaff, readStaff } from '../../company/staff.ts'
import { EXIT } from '../../exit.ts'
import { canAsk, confirmAfterPause } from '../../terminal/confirm.ts'
import { paragraphs, section, table } from '../../terminal/layout.ts'
import { type Format, print, printJson, warn } from '../../terminal/print.ts'

interface ImportOptions extends Format {
  replace?: boolean
  dryRun?: boolean
  yes?: boolean
}

const Refusal = z.object({ id: z.string(), outcome: z.string() })
type Refusal = z.infer<typeof Refusal>

export function declare(command: Command): void {
  command
    .description("Import a collection of Claude Code subagents, an exported company or an agent's folder")
    .argument('<path...>')
    .option('--dry-run', 'show what it would do, and change nothing')
    .option('--replace', 'also replace agents that were edited or retired since they were imported')
    .option('--yes', 'do not ask on a terminal')
    .jsonOption()
    .examples('agents import awesome-claude-code-subagents --dry-run', 'agents import ~/.claude/agents')
    .action(importAgents)
}

async function importAgents(paths: string[], options: ImportOptions): Promise<void> {
  const { replace = false, dryRun, yes, json } = options
  const found = findAgents(paths.flatMap(readCollection))
  if (found.length === 0)
    throw new Problem(
      `${paths.join(', ')} holds no agent. Name a folder of subagents' .md files, an exported company or an agent's folder.`,
    )
  const db = dryRun ? null : await reachCompany()
  const plan = planImport(found, await (db ? readStaff(db) : readKnownStaff()), replace)
  const count = plan.filter(({ change }) => change).length
  if (!json) print(previewOf(plan))

  const isAsked = db && count > 0 && !yes && !json && canAsk()
  if (isAsked && !(await confirmAfterPause(`Import ${count}?`))) throw new Problem('Nothing was imported.')
  const refused = db && count > 0 ? await carryOut(db, plan) : []
  if (refused.length > 0 || plan.some(({ fate }) => fate === 'unreadable')) process.exitCode = EXIT.problem
  if (json) {
    const agents = plan.map((one) => ({ ...one, change: undefined, version: undefined }))
    return printJson({ agents, imported: db ? count - refused.length : 0, refused })
  }
  for (const { id, outcome } of refused) warn(`${id}: ${outcome}`, 'red')
  print(db ? `Imported: ${count - refused.length}.` : `Nothing was changed. It would import ${count}.`)
}

function previewOf(plan: Planned[]): string {
  const groups = FATES.map((fate) => {
    const members = plan.filter((one) => one.fate === fate)
    const heading = `${fateText('en', fate)}: ${members.length}`
    const lines = members.map((one) => [one.id ?? one.path, plannedText('en', one)])
    if (members.length === 0) return null
    return fate === 'same' ? heading : section(heading, [table(lines)])
  })
  const isKept = plan.some(({ fate }) => fate === 'differs' || fate === 'retired')
  return `${paragraphs(...groups, isKept ? 'To replace those that were left, add --replace.' : null)}\n`
}

async function carryOut(db: SupabaseClient, plan: Planned[]): Promise<Refusal[]> {
  const batch = crypto.randomUUID()
  for (const some of stagedRows(plan, batch))
    await rows(z.unknown(), db.from('staff_imports').insert(some).select('position'))
  const refusals = (): Promise<Refusal[]> =>
    allRows(Refusal, () =>
      db.from('staff_imports').select('id, outcome').eq('batch', batch).neq('outcome', '').order('position'),
    )
  try {
    await changeStaff(db, { action: 'import', batch })
  } catch (error) {
    // The run fails when every change is refused, and then the reasons say more.
    if (!(error instanceof Problem) || (await refusals()).length === 0) throw error
  }
  return refusals()
}
