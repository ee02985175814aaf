/** A copy with every string passed through `change`. */
export function mapStrings<Value>(value: Value, change: (text: string, key: string) => string): Value {
  const replacer = (key: string, part: unknown): unknown =>
    typeof part === 'string' ? change(part, key) : part
  return JSON.parse(JSON.stringify(value, replacer)) as Value
}

/** Postgres can store neither NUL nor half of a surrogate pair. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '')
}
