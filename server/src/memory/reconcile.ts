// Merges two versions of a note file, so that what Echelon wrote there is never the cause of a conflict.
import { type Entries, readPart, withoutPart, writePart } from './part.ts'

/** A side that lacks the file has an empty text. */
export interface Versions {
  base: string
  ours: string
  theirs: string
}

/** All that a file holds outside its marked part when Echelon made it. */
const TITLE_ALONE = /^# .*\r?\n$/

/** Null when people's own text conflicts. `mergeText` merges that text, or returns null. */
export async function reconcile(
  { base, ours, theirs }: Versions,
  mergeText: (versions: Versions) => Promise<string | null>,
): Promise<string | null> {
  const parts = [readPart(base), readPart(ours), readPart(theirs)] as const
  if (parts.every(({ size }) => size === 0)) return null
  const own = { base: withoutPart(base), ours: withoutPart(ours), theirs: withoutPart(theirs) }
  if (base === '' && TITLE_ALONE.test(own.ours)) own.base = own.ours
  else if (base === '' && TITLE_ALONE.test(own.theirs)) own.base = own.theirs
  const text = await mergeText(own)
  return text === null ? null : writePart(text, mergeEntries(...parts))
}

/** Where both sides changed an entry, ours stands. */
function mergeEntries(base: Entries, ours: Entries, theirs: Entries): Entries {
  const added = [...ours.keys()].filter((key) => !base.has(key) && !theirs.has(key))
  const merged: Entries = new Map()
  for (const key of new Set([...added, ...theirs.keys(), ...ours.keys()])) {
    const body = (ours.get(key) === base.get(key) ? theirs : ours).get(key)
    if (body) merged.set(key, body)
  }
  return merged
}
