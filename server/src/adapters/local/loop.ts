// One call: the model uses its tools until it gives a reply, which a grammar holds to the schema if need be.
import type { AdapterEvent, AdapterSettings, CallRequest } from '../contract.ts'
import { skillsText } from '../skills.ts'
import { openToolbox } from '../toolbox/toolbox.ts'
import { asker, type Question } from './ask.ts'
import { openBench } from './bench.ts'
import { openConversation } from './conversations.ts'
import { CallFailure, isAboutTools } from './failure.ts'
import { ASIDE, type Move } from './history.ts'
import { faultIn, parseJson } from './reply.ts'
import { grammarOf, outline } from './schema.ts'
import { REPLY, stepGuide, stepIn, stepSchema } from './steps.ts'
import type { Answer } from './stream.ts'
import type { Served } from './vendor.ts'

const MOST_MOVES = { none: 0, read: 15, write: 60 }
const LARGEST_RESULT = 16_000
const NO_TOOL = 'That message used no tool, so it changed nothing. Take the next step, or give your reply.'
const LAST = 'You can use no more tools. Give your reply now, and say what is left undone.'

/** Returns the reply, or throws. */
export async function* converse(
  served: Served,
  settings: AdapterSettings,
  request: CallRequest,
  signal: AbortSignal,
): AsyncGenerator<AdapterEvent, unknown> {
  // As characters, these come to about a sixth and a sixteenth of the context.
  const tools = openToolbox(
    settings,
    request,
    Math.min(LARGEST_RESULT, Math.floor(served.contextTokens * 0.6)),
  )
  const skills = skillsText(request.agent.folder, served.contextTokens / 4)
  const system = `${request.instructions}\n\n${skills}`.trim()
  const grammar = grammarOf(request.schema)
  const stored = openConversation(settings.folder, request.conversation)
  const [ask, bench] = [asker(served, stored.history, signal), openBench(tools, signal)]
  const moves: Move[] = []
  const first = request.tools === 'write' ? 'Do the work with your tools first. ' : ''
  const form = `${ASIDE} ${first}Your reply is one JSON object: ${outline(request.schema)}`
  stored.history.push({ prompt: `${request.prompt}\n\n${form}`, moves })

  let native = served.hasTools
  let hasActed = false
  function questionOf(last: boolean): Question {
    if (last) return { system, grammar }
    if (native) return { system, tools }
    // Left the choice, a small model reports work that it never began.
    const reply = hasActed || request.tools !== 'write' ? grammar : null
    return { system: `${system}\n\n${stepGuide(tools)}`, grammar: stepSchema(tools, reply) }
  }

  try {
    for (let count = 0; ; count++) {
      const last = count >= MOST_MOVES[request.tools] || bench.isStuck()
      const previous = moves.at(-1)
      if (last && previous) previous.note = LAST
      let answer: Answer
      try {
        answer = yield* ask(questionOf(last))
      } catch (error) {
        if (last || !native || !isAboutTools(error)) throw error
        native = false
        continue
      }
      const move: Move = { text: answer.text, uses: [] }
      moves.push(move)
      stored.save()
      if (stored.id) yield { type: 'conversation', id: stored.id, tokens: answer.tokens }

      if (answer.uses.length > 0 && !last) {
        hasActed = true
        yield* bench.run(answer.uses, move)
        continue
      }
      const json = parseJson(answer.text)
      const step = stepIn(json)
      const reply = step?.name === REPLY ? step.input : json
      const fault = faultIn(reply, grammar)
      if (!fault) return reply
      if (step && step.name !== REPLY && !last) {
        hasActed = true
        yield* bench.run([step], move)
      } else if (native && !last) {
        move.note = NO_TOOL
      } else {
        throw new CallFailure(
          'invalid',
          answer.cut ? 'The message ran past its limit. Make it shorter.' : fault,
        )
      }
      // It has finished in prose, or it writes its tool calls as prose. Steps serve for both.
      native = false
    }
  } finally {
    if (moves.length > 0) stored.save()
  }
}
