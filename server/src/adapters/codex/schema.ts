// Codex sends a schema in strict mode, which has no optional fields. They become nullable, and come back left out.
import { z } from 'zod'

type Schema = Record<string, unknown> & {
  properties?: Record<string, Schema>
  required?: string[]
  items?: Schema
  anyOf?: Schema[]
  oneOf?: Schema[]
  description?: string
  maxLength?: number
}

/** Strict mode refuses a keyword that it does not know. What is dropped here is still checked in the reply. */
const KEPT = ['type', 'enum', 'const', 'description', 'minimum', 'maximum', 'minItems', 'maxItems']
const LIMIT_WORTH_TELLING = 1000

export function strictSchema(schema: Schema): Schema {
  const { properties, required = [], items, maxLength = Infinity, description = '' } = schema
  const strict: Schema = Object.fromEntries(Object.entries(schema).filter(([key]) => KEPT.includes(key)))
  if (maxLength <= LIMIT_WORTH_TELLING) {
    strict.description = `${description} At most ${maxLength} characters.`.trim()
  }
  if (items) strict.items = strictSchema(items)
  if (branchesOf(schema).length > 0) strict.anyOf = branchesOf(schema).map(strictSchema)
  if (!properties) return strict

  const fields = Object.entries(properties).map(([name, field]): [string, Schema] => {
    const asItIs = required.includes(name) || takesNull(field)
    return [name, asItIs ? strictSchema(field) : { anyOf: [strictSchema(field), { type: 'null' }] }]
  })
  const names = Object.keys(properties)
  return { ...strict, properties: Object.fromEntries(fields), required: names, additionalProperties: false }
}

/** Codex does not check a reply, and a provider other than OpenAI may not have kept to the schema. */
export function readReply(text: string, schema: Schema): { output: unknown } | { flaw: string } {
  let output: unknown
  try {
    output = withoutPlaceholders(JSON.parse(text), schema)
  } catch {
    return { flaw: `The model's last message is not JSON: ${text.slice(0, 200) || '(empty)'}` }
  }
  const { error } = z.fromJSONSchema(schema).safeParse(output)
  return error ? { flaw: `The reply does not fit its schema.\n${z.prettifyError(error)}` } : { output }
}

function withoutPlaceholders(value: unknown, schema: Schema): unknown {
  const { properties, required = [], items } = schema
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value) && items) return value.map((item) => withoutPlaceholders(item, items))
  if (Array.isArray(value) || !properties) return branchesOf(schema).reduce(withoutPlaceholders, value)

  const fields = Object.entries(value).flatMap(([name, inner]: [string, unknown]) => {
    const field = properties[name]
    if (!field) return [[name, inner]]
    const leftOut = inner === null && !required.includes(name) && !takesNull(field)
    return leftOut ? [] : [[name, withoutPlaceholders(inner, field)]]
  })
  return Object.fromEntries(fields)
}

function branchesOf({ anyOf, oneOf }: Schema): Schema[] {
  return anyOf ?? oneOf ?? []
}

function takesNull(schema: Schema): boolean {
  return [schema.type].flat().includes('null') || branchesOf(schema).some(takesNull)
}
