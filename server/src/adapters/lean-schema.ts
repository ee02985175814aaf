// A reply's schema for a model that reads it as text. The server checks the reply against the whole one.
import type { JSONSchema7 } from 'json-schema'

/** A model keeps within a larger bound without being told. */
const LARGEST_COUNT = 12

export function leanSchema(schema: JSONSchema7): JSONSchema7 {
  const { $schema: _draft, default: _usual, minLength: _least, maxLength: _most, ...rest } = schema
  const { properties, items, anyOf, maxItems, maximum, ...lean } = rest
  const fields = Object.entries(properties ?? {}).map(([name, field]) => {
    const inner = leanSchema(field as JSONSchema7)
    return [name, schema.required?.includes(name) ? inner : withNullAsType(inner)]
  })
  return {
    ...lean,
    ...(maxItems !== undefined && maxItems <= LARGEST_COUNT && { maxItems }),
    ...(maximum !== undefined && maximum <= LARGEST_COUNT && { maximum }),
    ...(items && { items: leanSchema(items as JSONSchema7) }),
    ...(anyOf && { anyOf: anyOf.map((option) => leanSchema(option as JSONSchema7)) }),
    ...(properties && { properties: Object.fromEntries(fields) as JSONSchema7['properties'] }),
  }
}

/** Says "this or null" in fewer characters. */
function withNullAsType(schema: JSONSchema7): JSONSchema7 {
  const { anyOf, ...rest } = schema
  const [value, other, ...more] = (anyOf ?? []) as JSONSchema7[]
  if (typeof value?.type !== 'string' || other?.type !== 'null' || more.length > 0) return schema
  return { ...rest, ...value, type: [value.type, 'null'], ...(value.enum && { enum: [...value.enum, null] }) }
}
