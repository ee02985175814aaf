import type { Setback } from '../domain/task.ts'
import { DOCUMENT_ENDINGS } from '../pipeline/documents.ts'
import { BOUNDS, oneLine, paragraphs, quoteEach, quoteList } from './layout.ts'
import { outputsOf } from './task.ts'

const WHERE_CHECKS_FAILED = {
  task: 'The server ran the checks on your work, and these failed. Find the cause in the output and fix it.',
  merge:
    "Your work passed alone, but these checks failed once it was merged with other tasks. Your folder now holds the merged files. Make both sides work, without undoing the others' work.",
  final:
    "All tasks are merged, and these checks failed on the final commit. Your folder holds that commit. The repair is yours, even where the cause lies in another task's files.",
}

export function quoteFindings(findings: string[]): string {
  return quoteEach(findings.map((text, index) => ({ label: `Finding ${index + 1}`, text })))
}

/** Why a task went back to its worker, worded for the worker. */
export function describeSetback(setback: Setback): string {
  switch (setback.cause) {
    case 'empty':
      return 'Your last attempt changed no file, and an empty diff is never done. Write the change into your working folder, in paths that git does not ignore. If there is truly nothing to change, hand the task back and say why.'
    case 'checks':
      return paragraphs(WHERE_CHECKS_FAILED[setback.on], outputsOf(setback.failed))
    case 'evaluator':
      return setback.findings.length === 0
        ? 'The evaluator refused your work and gave no finding. Go through the criteria one by one.'
        : paragraphs(
            'The evaluator refused your work. Settle every finding.',
            quoteFindings(setback.findings),
          )
    case 'paths':
      return paragraphs(
        `You deliver documents: files under the paths of your task, with a name that ends in one of ${DOCUMENT_ENDINGS}. Undo your changes to these others, or hand the task back if it needs them.`,
        quoteList(setback.files.map(oneLine), BOUNDS.files),
      )
    case 'regression':
      return paragraphs(
        setback.written
          ? 'Your regression test passes without your fix, or cannot start without it, so it does not show the defect. Make it fail on the old code, and keep the fix out of its files:'
          : 'The plan puts the regression test in these files, and you changed none of them:',
        quoteList(setback.files.map(oneLine), BOUNDS.files),
      )
    case 'conflict':
      return paragraphs(
        'Other work landed first and conflicts with yours in these files. Edit them so that both sides keep working and no conflict marker is left. Regenerate a lock file instead of editing it.',
        quoteList(setback.files.map(oneLine), BOUNDS.files),
      )
  }
}
