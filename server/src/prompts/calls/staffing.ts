import type { Briefing, Request } from '../parts/briefing.ts'
import { BOUNDS, bullets, headed, named, quote, quoteEach } from '../parts/layout.ts'

function quoteFiles(files: Record<string, string>): string[] {
  return Object.entries(files).map(([path, text]) => `${named(path)}:\n${quote(text, BOUNDS.diff)}`)
}

export function staffingRequest({ run, agentFiles = {} }: Briefing): Request {
  const staff = run.roster.map(({ id, name, rank, role, domains }) => ({
    label: `${id} (${name}, ${rank}; ${domains.join(', ')})`,
    text: role,
  }))
  return {
    title: 'Draft a change to the staff',
    facts: [
      headed('The staff, by id', quoteEach(staff)),
      ...Object.entries(agentFiles).map(([id, files]) =>
        headed(`The files of ${id} now`, ...quoteFiles(files)),
      ),
      headed(
        'Your previous draft, which your reply replaces',
        ...quoteFiles(run.staffing?.card?.files ?? {}),
      ),
    ],
    duty: [
      'Draft the one hire, edit or retirement that the chairman asks for. They see it on a card, and nothing changes until they confirm.',
      bullets(
        "Instructions say who the agent is, how it judges good work in its craft, and what it never does, in under 200 words. Leave the company's own rules out.",
        'A skill is a procedure worth following step by step. Give a new agent one or two.',
        'Work reaches a worker through its domains, so give it words that no other worker has.',
        'Only a developer writes `code`. A marketer, writer, analyst or researcher is a `worker` who writes `documents`.',
        'In an edit, change what was asked and keep the rest word for word.',
      ),
    ],
    reply: bullets(
      '`action`: `hire`, `edit` or `retire`.',
      '`agent`: the whole agent. To retire one, only its `id` matters.',
      "`as_is`: true only when the chairman gave an agent's new instructions and said to apply them as they are. Then copy them into `instructions` exactly.",
      '`text`: a line or two for the chairman on what you propose.',
    ),
  }
}
