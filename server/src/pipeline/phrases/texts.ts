// The readable `content` of cards. Their payloads hold the same facts for programs.
import type { PlanCard, ReportCard } from '../../domain/company/messages.ts'
import type { CheckResult } from '../../domain/runs/check.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Setback } from '../../domain/runs/task.ts'
import { amendmentHeading, amendmentLines } from '../../domain/text/amendment.ts'
import { cautionLines } from '../../domain/text/caution.ts'
import { noteText, reportLines } from '../../domain/text/file-note.ts'
import { PLAN_WORDS } from '../../domain/text/plan.ts'
import { declarationLines, openingLines, PROOF_WORDS, requirementLines } from '../../domain/text/proof.ts'
import { keptText } from '../../domain/text/review.ts'
import type { Phrases } from './en.ts'
import { phrases } from './language.ts'
import { launchWords } from './launch.ts'
import { trialText } from './proof.ts'

const listed = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [[`${heading}:`, ...lines].join('\n')] : []

export function planText(say: Phrases, card: PlanCard): string {
  const words = PROOF_WORDS[say.language]
  const check = (command: string): string => {
    const missing = card.cannot_run.find((entry) => entry.command === command)
    return `$ ${command}${missing ? `  (${say.lacksTool(missing.tool)})` : ''}`
  }
  return [
    say.planHeading(card.title, card.project, card.sil, card.budget_tokens),
    ...(card.amendment
      ? listed(amendmentHeading(say.language, card.amendment), amendmentLines(say.language, card.amendment))
      : []),
    card.tasks.map(({ id, title, owner, size }) => `- ${id}: ${title} (${owner}, ${size})`).join('\n'),
    ...listed(
      words.declarations,
      declarationLines(say.language, card).map((line) => `- ${line}`),
    ),
    ...listed(words.requirements, requirementLines(say.language, card.requirements)),
    [say.checksHeading, ...card.checks.map(check)].join('\n'),
    ...(card.cautions.length > 0 ? [cautionLines(say.language, card.cautions).join('\n')] : []),
    ...(card.settings.run ? [`${launchWords(say).planned}\n$ ${card.settings.run}`] : []),
    ...(card.no_sandbox ? [`${PLAN_WORDS[say.language].noSandbox} ${card.no_sandbox}`] : []),
  ].join('\n\n')
}

export function reportText(run: Run, card: ReportCard): string {
  const say = phrases(run)
  const notes = reportLines(run.language, card.file_notes).join('\n')
  const opening = [`${say.status[card.status]} ${card.reason}`, ...openingLines(run.language, card)].join(
    '\n',
  )
  const requirements = listed(
    PROOF_WORDS[run.language].requirements,
    requirementLines(run.language, card.requirements),
  )
  return [
    opening,
    card.summary,
    ...requirements,
    findingsText(say, card),
    notes,
    revisionText(say, run),
    whereText(say, card),
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** The first line of each. The payload has them whole. */
function findingsText(say: Phrases, { findings }: ReportCard): string {
  const lines = findings.map((finding) => `- ${finding.trim().split('\n')[0]}`)
  return lines.length > 0 ? [say.findingsHeading, ...lines].join('\n') : ''
}

function revisionText(say: Phrases, { revision, change }: Run): string | null {
  if (!revision) return null
  return change
    ? say.revision.delivered(change.run_id, change.revision)
    : say.revision.unaltered(revision.change)
}

function whereText(say: Phrases, { change, merge_command, branch, kept }: ReportCard): string | null {
  if (kept.length > 1)
    return [say.keptOnEach, ...kept.map((each) => `- ${each.branch} (${keptText(say.language, each)})`)].join(
      '\n',
    )
  if (change?.state === 'accepted') return say.acceptedAtOnce(change.run_id)
  if (!merge_command) return branch && say.keptOn(branch)
  const lines = change ? [say.pendingChange(change.run_id, change.needs)] : []
  return [...lines, say.mergeWith(merge_command)].join('\n')
}

export function outputsText(results: CheckResult[]): string {
  return results.map(({ command, output }) => `$ ${command}\n${output}`).join('\n\n')
}

export function setbackText(say: Phrases, setback: Setback): string {
  switch (setback.cause) {
    case 'empty':
      return say.emptyDiff
    case 'checks':
      return outputsText(setback.failed)
    case 'evaluator':
      return [say.evaluatorRefused, ...setback.findings.map((finding) => `- ${finding}`)].join('\n')
    case 'paths':
      return say.strayFiles(setback.files)
    case 'proof':
      return [...setback.trials.map((trial) => trialText(say, trial)), ...setback.files].join('\n')
    case 'held':
    case 'left_out':
      return setback.files.map((file) => noteText(say.language, file)).join('\n')
    case 'conflict':
      return say.conflictIn(setback.files)
  }
}
