// Runs the tools that a model asks for, and notices when it gets nowhere.
import type { AdapterEvent } from '../contract.ts'
import type { Tool, ToolResult } from '../toolbox/tool.ts'
import { CallFailure } from './failure.ts'
import type { Move, Use } from './history.ts'

const MOST_REPEATS = 3
const AGAIN = '\n[You did this before, with the same result. Do something else, or give your reply.]'

export interface Bench {
  /** Adds each use to `move`, with its result. */
  run(uses: Use[], move: Move): AsyncGenerator<AdapterEvent, void>
  wasUsed(): boolean
  isStuck(): boolean
}

export function openBench(tools: Tool[], signal: AbortSignal): Bench {
  const seen = new Set<string>()
  let repeats = 0

  return {
    async *run(uses, move) {
      for (const use of uses) {
        signal.throwIfAborted()
        const tool = tools.find(({ name }) => name === use.name)
        if (tool) yield { type: 'activity', text: tool.activity(use.input) }
        const { text, isError, failure } = tool ? await tool.run(use.input, signal) : missing(use, tools)
        // Without its digits, because a test runner prints other timings each time.
        const key = JSON.stringify([use.name, use.input, text.replaceAll(/[\d.]+/g, '')])
        repeats = seen.has(key) ? repeats + 1 : 0
        seen.add(key)
        move.uses.push({ ...use, result: `${isError ? 'Error: ' : ''}${text}${repeats > 0 ? AGAIN : ''}` })
        if (failure) throw new CallFailure(failure.reason, failure.message)
      }
    },
    wasUsed: () => seen.size > 0,
    isStuck: () => repeats >= MOST_REPEATS,
  }
}

function missing(use: Use, tools: Tool[]): ToolResult {
  const names = tools.map(({ name }) => name).join(', ')
  return { text: `You have no tool ${use.name}. Your tools are ${names}.`, isError: true }
}
