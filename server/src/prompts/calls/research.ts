import type { Briefing, Request } from '../parts/briefing.ts'
import { cautions, instructions } from '../parts/guidance.ts'
import { headed, quote } from '../parts/layout.ts'
import { repositoryFiles } from '../parts/repository.ts'

export function researchRequest(briefing: Briefing): Request {
  return {
    title: "Answer the chairman's question from the code",
    background: [instructions(briefing)],
    facts: [
      // Only the intake saw the conversation, which tells what "it" is.
      headed('What it is about, as read at intake', quote(briefing.run.title)),
      repositoryFiles(briefing),
      cautions(briefing),
    ],
    duty: [
      'Search and read the files until you know. You cannot run or change anything, so do not claim that you did.',
      'Give the answer first, and keep it short enough for a phone. Back each claim with the place where you read it, as `path/from/the/root.ext:LINE`. The server checks each place, and shows the chairman its lines.',
      'Say so where the code does not tell. If a change is called for, say what and where: the chairman can then order it, and its planner is given your answer.',
    ],
    reply: '`text`: the answer, in Markdown.',
  }
}
