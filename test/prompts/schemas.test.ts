// A call's schema has only the fields that it can use.
import { expect, test } from 'vitest'
import { z } from 'zod'
import { leanSchema } from '../../server/src/adapters/lean-schema.ts'
import { replySchema } from '../../server/src/domain/runs/replies.ts'
import { first, task } from '../pipeline/script.ts'
import { record } from './recorded.ts'

const RARE = ['relation', 'waiver', 'proof', 'paths', 'actions', 'include', 'keep']
const change = (more) => ({ change: { commit: 'c', files: [], unresolved: [], ...more } })

/** Each rare field that a call was offered. Its prompt must then explain it. */
function offered(script, text?) {
  const { sim, calls } = record(script, { text })
  sim.approve()
  const found = calls.flatMap(({ kind, schema, prompt }) =>
    RARE.filter((field) => JSON.stringify(schema).includes(`"${field}":`)).map((field) => {
      expect(prompt, kind).toContain(`\`${field}\``)
      return `${kind} ${field}`
    }),
  )
  return [...new Set(found)]
}

test('a small change is offered no rare field', () => {
  expect(offered({})).toEqual([])
})

test.each([
  ['a bugfix', { intake: () => ({ route: 'bugfix' }) }, undefined, ['plan proof']],
  ['a document', { intake: () => ({ domain: 'docs' }) }, undefined, ['plan paths']],
  ['a deploy', {}, 'Add a cart and deploy it', ['plan actions', 'work actions']],
  ['a waiver', {}, 'Fix the cart, and skip the protocol', ['intake waiver']],
  ['a conflict', { work: first(change({ unresolved: ['a.png'] })) }, undefined, ['work keep']],
])('%s is offered its own', (_, script, text, fields) => {
  expect(offered(script, text)).toEqual(fields)
})

test('a schema takes a reply that gives the fields which it leaves out, or null for an optional one', () => {
  const { sim, calls } = record()
  sim.play()
  const reply = {
    accept: true,
    reason: '',
    settings: null,
    proof: null,
    tasks: [task('a', { paths: ['docs/'], kind: null })],
    actions: [{ command: 'git push', reason: 'Asked for' }],
  }
  const { schema } = calls.find(({ kind }) => kind === 'plan')
  expect(z.fromJSONSchema(leanSchema(schema) as any).safeParse(reply).error).toBeUndefined()
})

test('a lean schema keeps the counts that a reply must meet', () => {
  expect(leanSchema(replySchema('diagnosis')).properties.whys).toMatchObject({ minItems: 5, maxItems: 5 })
  expect(leanSchema(replySchema('intake')).properties.sil).toEqual({
    type: 'integer',
    minimum: 1,
    maximum: 4,
  })
})
