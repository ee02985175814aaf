import { CITED_LINES } from '../../domain/runs/answer.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Briefing, Request } from '../parts/briefing.ts'
import { bullets, headed, lines, quote, quoteEach, quoteList } from '../parts/layout.ts'
import { cautions, instructions } from '../parts/guidance.ts'
import { repositoryFiles } from '../parts/repository.ts'
import { judgesShell } from '../parts/shell.ts'

const KINDS = '`structural` if it changes the code or its design, else the one thing that it changes.'

const CITED_CHARS = 4000

function diagnosis({ bugfix }: Run): string {
  const whys = bugfix?.diagnosis?.whys.map(({ why, because, evidence }) => ({
    label: why,
    text: `${because} (${evidence.kind}: ${evidence.text})`,
  }))
  return headed('The five whys, and the cause', quoteEach(whys ?? []), quote(bugfix?.diagnosis?.cause ?? ''))
}

function citedCode({ cited = [] }: Briefing): string {
  const entries = cited.flatMap(({ path, line, text }) => (text ? `${path}:${line}: ${text.trim()}` : []))
  return headed(
    `The lines that they cite, up to ${CITED_LINES} from each place`,
    quoteList(entries, CITED_CHARS),
  )
}

function refused({ bugfix }: Run): string {
  return headed('Remedies that failed a test', quoteList(bugfix?.refused ?? []))
}

const REPRODUCTION_CHARS = 1500

/** For whoever plans, makes or judges the fix. */
export function agreedFix({ run, call, repository }: Briefing): string {
  const { chosen, proof } = run.bugfix ?? {}
  if (!chosen) return ''
  // The leader cannot run the code, and passes this on in the brief.
  const evidence = call.kind === 'plan' ? run.bugfix?.diagnosis?.whys.map((why) => why.evidence) : []
  const reproduction = evidence?.find(({ kind }) => kind === 'reproduction')
  return headed(
    'The agreed fix',
    quote(lines(`Cause: ${run.bugfix?.diagnosis?.cause}`, `Remedy: ${chosen.title}`, chosen.how)),
    reproduction && `How it was reproduced:\n${quote(reproduction.text, REPRODUCTION_CHARS)}`,
    chosen.caveat && `A caveat that the fix and its tests must meet:\n${quote(chosen.caveat)}`,
    proof?.regression &&
      `The regression test must show the defect on the old code. It is in:\n${quoteList(proof.regression.files)}`,
    call.kind === 'plan' &&
      repository?.files.some((path) => /(^|\/)ISSUES\.md$/i.test(path)) &&
      'The server records the defect, so plan no entry in ISSUES.md.',
  )
}

export function diagnosisRequest(briefing: Briefing): Request {
  return {
    title: 'Find the cause of the defect',
    duty: [
      `${briefing.hasShell ? 'First reproduce it, or say that you could not.' : 'You cannot run or change anything, so do not claim that you did.'} Ask why five times, each of the answer before, down to what in the structure lets this kind of defect happen. Read the code for every answer. Propose no remedy.`,
    ],
    reply: bullets(
      `\`whys\`: each with its \`evidence\`: a \`log\` line of the chairman's, \`code\` as \`path:FIRST-LAST\` lines, or a \`reproduction\` with what it printed. Others see only the lines that you cite, and at most ${CITED_LINES} from each place.`,
      '`cause`: the structural cause, in a sentence or two.',
    ),
    background: [judgesShell(briefing), instructions(briefing)],
    facts: [repositoryFiles(briefing), cautions(briefing)],
  }
}

/** It reads no file. The code that matters is in its conversation, or else in the diagnosis. */
export function remediesRequest(briefing: Briefing): Request {
  const { run, hasDiagnosis } = briefing
  const cause = headed('The cause that you found', quote(run.bugfix?.diagnosis?.cause ?? ''))
  return {
    title: 'Widen the search for a remedy',
    duty: [
      'From the diagnosis alone, give about three remedies for the cause that differ in approach. Do not choose among them. Another agent answers too.',
    ],
    reply: bullets(`\`remedies\`: each with a \`title\`, \`how\` it works, and its \`kind\`: ${KINDS}`),
    facts: [hasDiagnosis ? cause : diagnosis(run), citedCode(briefing), refused(run)],
    notes: [hasDiagnosis && 'Go on from your diagnosis, earlier in this conversation.'],
  }
}

export function choiceRequest(briefing: Briefing): Request {
  const { run } = briefing
  const remedies = run.bugfix?.remedies.map(({ title, how, kind }, index) => ({
    label: `${index + 1}. ${title} (${kind})`,
    text: how,
  }))
  return {
    title: 'Choose the remedy',
    duty: [
      'Read the code that the diagnosis cites. You cannot run it. Choose the best structural remedy, and put it to four tests. If it fails one, say so: the search then widens.',
    ],
    reply: bullets(
      `\`remedy\`: its number. \`kind\`: in your own judgement, ${KINDS}`,
      '`tests`: it is no halfway house, all that was asked for still holds, the cause is gone afterwards, and it does more than ease the symptom.',
      '`caveat`: any case that the fix must take care of. Its makers see this, and not your `tests`.',
    ),
    facts: [
      diagnosis(run),
      headed('The remedies', quoteEach(remedies ?? [])),
      refused(run),
      repositoryFiles(briefing, false),
    ],
  }
}
