// Plays a run on the real pipeline with scripted replies, and renders each call's prompt as the call starts.
import { isCall } from '../../server/src/domain/runs/job.ts'
import type { Briefing } from '../../server/src/prompts/parts/briefing.ts'
import { promptFor, schemaFor } from '../../server/src/prompts/prompt.ts'
import { Simulator } from '../pipeline/simulator.ts'

export function record(
  script = {},
  { text = 'Add a cart to the shop', ...given }: Partial<Briefing> & { text?: string } = {},
) {
  const calls: { kind: string; agent: string; prompt: string; schema: any; briefing: Briefing }[] = []
  let seen = 0
  const watch = ({ started, run }: Simulator) => {
    for (const { step: call, again } of started.slice(seen)) {
      if (!isCall(call)) continue
      const briefing = { run, call, again, ...given }
      calls.push({ ...call, briefing, prompt: promptFor(briefing), schema: schemaFor(briefing) })
    }
    seen = started.length
  }
  const sim = new Simulator(script, { text, watch })
  watch(sim)
  const prompts = (kind, agent?) =>
    calls.filter((call) => call.kind === kind && (!agent || call.agent === agent)).map(({ prompt }) => prompt)
  return { sim, calls, prompts }
}

/** What a Markdown reader takes to be outside every fence. */
export function unfenced(prompt: string) {
  let open = 0
  return prompt
    .split('\n')
    .filter((line) => {
      const bar = /^ {0,3}(`{3,})\s*$/.exec(line)?.[1].length ?? 0
      if (open === 0) open = bar
      else if (bar >= open) open = 0
      return open === 0 && bar === 0
    })
    .join('\n')
}
