// Each example of a program's output goes through the real `command` adapter, byte for byte.
import { expect, test } from 'vitest'
import { Replies } from '../../server/src/domain/runs/replies.ts'
import { command } from '../adapters/dialects/command.ts'
import { rigOf } from '../adapters/rig.ts'
import { pageAt, PAGES } from './pages.ts'

const page = pageAt('docs/command.md')
const outputs = PAGES.flatMap(({ blocks }) => blocks).flatMap(({ language, text }) =>
  language === 'jsonl' ? [text] : [],
)

async function eventsOf(output) {
  const rig = await rigOf({ ...command, settings: () => ({ command: ['cat', 'output'] }) })
  rig.write('work/output', `${output}\n`)
  return Array.fromAsync(rig.start({}, new AbortController().signal))
}

/** What the page says that each type of line means. */
const MEANINGS = {
  text: ({ text }) => ({ type: 'text', text }),
  activity: ({ action, subject }) => ({ type: 'activity', use: { action, subject } }),
  usage: ({ input_tokens, output_tokens, cost_usd = null }) => ({
    type: 'usage',
    usage: { input: input_tokens, output: output_tokens, costUsd: cost_usd },
  }),
  result: ({ output }) => ({ type: 'result', output }),
  error: ({ reason, message, retry_at }) => ({
    type: 'failure',
    failure: { reason, message, ...(retry_at && { retryAt: Date.parse(retry_at) }) },
  }),
}

/** Reads the objects as a person would, however they are laid out. */
const objectsIn = (output) => JSON.parse(`[${output.replaceAll(/\}\n\{/g, '},{')}]`)
const meaningOf = (output) => objectsIn(output).map((line) => MEANINGS[line.type](line))

test.each(outputs)('the adapter reads what the example says: %s', async (output) => {
  expect(await eventsOf(output)).toMatchObject(meaningOf(output))
})

test('an example that is folded over several lines is found', async () => {
  const folded = JSON.stringify({ type: 'error', reason: 'rate_limit', message: 'Quota used up' }, null, 2)
  expect(await eventsOf(folded)).not.toMatchObject(meaningOf(folded))
})

test('the examples show every type of line, and their results are valid replies', () => {
  const lines = outputs.flatMap(objectsIn)
  expect(new Set(lines.map(({ type }) => type))).toEqual(new Set(Object.keys(MEANINGS)))
  for (const { output } of lines.filter(({ type }) => type === 'result'))
    expect(Object.values(Replies).some((reply) => reply.strict().safeParse(output).success)).toBe(true)
})

test('the page names every kind of call', () => {
  expect(Object.keys(Replies).filter((kind) => !page.spans.includes(kind))).toEqual([])
})

test('the example program answers an order, and refuses other work', async () => {
  const [program] = page.blocks.filter(({ language }) => language === 'js')
  const rig = await rigOf({ ...command, settings: () => ({ command: [process.execPath, 'my-agent.mjs'] }) })
  rig.write('work/my-agent.mjs', program.text)
  expect(Replies.intake.parse((await rig.call()).last.output).route).toBe('answer')
  expect((await rig.call({ kind: 'plan' })).failure).toEqual({ reason: 'other', message: 'I only greet.' })
})
