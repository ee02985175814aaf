import { type FileChange, isPass } from '../../domain/runs/check.ts'
import { reportLines } from '../../domain/text/file-note.ts'
import type { ReportCard } from '../../domain/company/messages.ts'
import { showEnding } from '../../domain/shown/ending.ts'
import { costText } from '../../domain/shown/figures.ts'
import { counted } from '../../domain/text/numbers.ts'
import { openingLines, requirementLines } from '../../domain/text/proof.ts'
import { failuresFirst } from '../../domain/review/failures.ts'
import { keptText } from '../../domain/text/review.ts'
import { clean, oneLine } from '../terminal/clean.ts'
import { pathText } from '../terminal/diff.ts'
import { indent, paragraphs, section } from '../terminal/layout.ts'
import { nextSteps } from './change.ts'
import { dollars, duration, facts } from './figures.ts'
import { commandLine } from './project.ts'

const FILES_IN_BRIEF = 20

/** `brief` shows output only for checks that did not pass, and cuts a long list of files. */
export function reportText(card: ReportCard, detail: 'brief' | 'full', run: number | null): string {
  const most = detail === 'full' ? Infinity : FILES_IN_BRIEF
  const checks = failuresFirst(card.checks).map((check) =>
    checkText(check, detail === 'full' || !isPass(check.outcome)),
  )
  return paragraphs(
    clean([`${headingOf(card)}: ${card.reason}`, ...openingLines('en', card)].join('\n')),
    clean(card.summary),
    section('Requirements', requirementLines('en', card.requirements).map(clean)),
    section('Checks', checks),
    section(
      "The evaluator's findings",
      card.findings.map((finding) => `- ${indent(clean(finding), 2).trimStart()}`),
    ),
    section('When it was started', launchLines(card)),
    section('Outward actions', card.actions.map(actionText)),
    ...filesText(card, most),
    section('Notes on files', reportLines('en', card.file_notes)),
    facts(
      counted(card.calls, 'model call'),
      counted(card.tokens, 'token'),
      card.cost_usd === null ? null : costText('en', card, dollars),
      `auto-fixes: ${card.auto_fixes}`,
      duration(card.seconds),
    ),
    deliveryText(card, run),
  )
}

function headingOf(card: ReportCard): string {
  return showEnding('en', card, card.change ?? undefined).label.toUpperCase()
}

function checkText(check: ReportCard['checks'][number], withOutput: boolean): string {
  const notes = facts(
    check.is_setup ? 'setup' : null,
    check.outcome === 'unverified' ? null : duration(check.ms / 1000),
    check.baseline && check.baseline !== 'unverified' ? `${check.baseline} before the work` : null,
  )
  const line = `${check.outcome.padEnd(11)}${commandLine(check.command)}${notes ? `  (${notes})` : ''}`
  return withOutput && check.output.trim() ? `${line}\n${indent(clean(check.output), 4)}` : line
}

function launchLines({ launch }: ReportCard): string[] {
  if (!launch) return []
  return [clean(launch.output), launch.screenshots.length > 0 ? 'The page has its screenshots.' : ''].filter(
    Boolean,
  )
}

function actionText({ outcome, command, output }: ReportCard['actions'][number]): string {
  return [`${outcome.padEnd(11)}${commandLine(command)}`, indent(clean(output), 4)].join('\n').trimEnd()
}

function filesText({ changes, kept }: ReportCard, most: number): string[] {
  if (kept.length === 0) return [section('Files', fileLines(changes.slice(0, most), changes.length))]
  return kept.map((each) =>
    section(
      `${each.branch} (${oneLine(keptText('en', each), 300)})`,
      fileLines(each.changes.slice(0, most), each.changes.length),
    ),
  )
}

/** `count` is how many there are in all. */
export function fileLines(changes: FileChange[], count: number): string[] {
  return [
    ...changes.map(
      ({ change, path, added, removed }) => `${change.padEnd(11)}${pathText(path)}  +${added} -${removed}`,
    ),
    ...(count > changes.length ? [`and ${count - changes.length} more`] : []),
  ]
}

function deliveryText(card: ReportCard, run: number | null): string {
  return [
    card.branch &&
      card.kept.length <= 1 &&
      `${card.commit ? `Commit ${card.commit}` : 'The work so far'} is on ${card.branch}.`,
    card.kept.length > 0 && `Read it: echelon diff ${run}`,
    ...(card.change
      ? nextSteps(card.change).toSpliced(1, 0, `Read it: echelon diff ${card.change.run_id}`)
      : []),
    card.merge_command &&
      (card.change?.state ?? 'pending') === 'pending' &&
      `Merge it: ${card.merge_command}`,
    card.run_command && `Run it: ${commandLine(card.run_command)}`,
  ]
    .filter(Boolean)
    .join('\n')
}
