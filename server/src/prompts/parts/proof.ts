// What agents are told of the server's proofs.
import { failureIn } from '../../domain/excerpt.ts'
import type { ProofVerdict, Trial } from '../../domain/runs/proof.ts'
import type { Setback, Task } from '../../domain/runs/task.ts'
import { trialText } from '../../pipeline/phrases/proof.ts'
import { BOUNDS, fence, headed, named, oneLine, paragraphs, quoteList, quoteOutput } from './layout.ts'

const textOf = (trial: Trial): string => oneLine(trialText({ language: 'en' }, trial))

function outputOf({ command, output }: Trial): string {
  return output.trim() && `Output of ${named(command)}:\n${quoteOutput(output)}`
}

const REMEDIES: Partial<Record<ProofVerdict, string>> = {
  passes_without:
    'The server ran the checks on the old code with your tests, and they passed. Make the change that the task asks for, with a test that fails without it and that a check runs. Keep the change itself out of test files.',
  none_ran: 'Skipped tests and tests that are expected to fail have not run. Make that check run real ones.',
  hidden_failures: 'Make those tests pass, and let a failure end the check with an error.',
}

export function describeUnproved({ trials, files }: Extract<Setback, { cause: 'proof' }>): string {
  return paragraphs(
    quoteList(trials.map(textOf)),
    ...trials.flatMap((trial) => [REMEDIES[trial.verdict], outputOf(trial)]),
    files.length > 0 &&
      'The chairman has refused what you changed in these files about tests or how they run. Undo that, and make the code right. If it cannot be done, hand the task back and say why.',
    quoteList(files.map(oneLine), BOUNDS.files),
  )
}

/** Enough to see that the new test fails for the right reason. */
const FAILURE_CHARS = 300

/** `trialText` speaks to the chairman. What the evaluator's prompt says elsewhere is left out. */
function toldToEvaluator(trial: Trial, isSaidOfCheck: boolean): string[] {
  if (trial.verdict === 'declared' || (trial.verdict === 'seen_failing' && isSaidOfCheck)) return []
  if (trial.verdict === 'allowed')
    return ['The chairman approved a change to the tests that the plan did not declare.']
  return [textOf(trial)]
}

export function proofSeen({ proof, results }: Task): string {
  if (!proof) return ''
  const { seen_failing: seen } = proof.trials
  const isSaidOfCheck = results.some(({ command }) => proof.failing.includes(command))
  const failed = seen.verdict === 'seen_failing' || seen.verdict === 'only_missing'
  return headed(
    'What the server proved',
    quoteList(Object.values(proof.trials).flatMap((trial) => toldToEvaluator(trial, isSaidOfCheck))),
    failed &&
      seen.output.trim() &&
      `The failure on the old code:\n${fence(failureIn(seen.output, FAILURE_CHARS))}`,
    proof.changed.length > 0 &&
      `The chairman let these existing tests change. See that they change no more than the task needs:\n${quoteList(proof.changed.map(oneLine), BOUNDS.files)}`,
  )
}
