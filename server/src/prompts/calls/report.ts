import { CEO } from '../../domain/agents/agent.ts'
import type { StepOf } from '../../domain/runs/job.ts'
import type { Run, Sitrep } from '../../domain/runs/run.ts'
import { openFindings } from '../../pipeline/tasks/findings.ts'
import type { Briefing, Request } from '../parts/briefing.ts'
import { BOUNDS, bullets, headed, quote, quoteEach, quoteList } from '../parts/layout.ts'

export function reportRequest({ run }: Briefing, { agent }: StepOf<'report'>): Request {
  const received = run.sitreps.filter(({ to }) => to === agent)
  const reported = run.tasks.filter(({ key }) => received.some(({ tasks }) => tasks.includes(key)))
  return {
    title: agent === CEO ? 'Report to the chairman' : 'Report to your superior',
    facts: [
      headed(
        'Reports addressed to you',
        quoteEach(received.map((sitrep) => ({ label: labelOf(run, sitrep), text: sitrep.summary }))),
      ),
      headed("The evaluator's findings on that work", quoteList(openFindings(reported), BOUNDS.prose)),
      run.ending &&
        headed(
          `The server's verdict on the whole run: ${run.ending.status}`,
          quote(run.ending.reasons[run.language]),
        ),
    ],
    duty: [
      'Sum these reports up in one.',
      bullets(
        agent === CEO
          ? 'Say what the chairman can now do, measured against their order, in words that need no knowledge of the code.'
          : 'Say what your part now delivers, by result and not by who did what.',
        "Put bad news first. Keep every failure, gap, finding, assumption and thing left unproved. Add nothing that is not said below. Where one claims more than the server's verdict, the verdict is right.",
        'The server attaches the commit, files, checks, tokens, cost and time, so leave those out.',
      ),
    ],
    reply: bullets('`summary`: plain text, in under 150 words.'),
  }
}

function labelOf(run: Run, { from, tasks }: Sitrep): string {
  const titles = run.tasks.filter(({ key }) => tasks.includes(key)).map(({ spec }) => spec.title)
  return `From ${from} (${titles.join('; ')})`
}
