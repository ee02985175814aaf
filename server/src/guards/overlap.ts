// Finds the passages that one text has from another, however it was saved, wrapped, indented or quoted.

/** A source is indexed by blocks of this length, so every shared passage of twice the length is found. */
const BLOCK = 16
/** Anything shorter may be shared by chance. */
const LEAST_PASSAGE = 2 * BLOCK
const BASE = 0x01_00_01_93
const LEAVING = Array.from({ length: BLOCK }).reduce<number>((power) => Math.imul(power, BASE), 1)

/** Colour codes, line breaks as a string literal writes them, and all that is no letter or digit. */
const NOISE = /\p{Cc}\[[\d;]*[a-z]|\\{1,4}[nrt]|[^\p{L}\p{N}]/giu

/** A text's letters and digits alone, so that wrapping, quoting and colours make no difference. */
export const essenceOf = (text: string): string => text.normalize().replaceAll(NOISE, '')

/** Sets `marks` to `value` for each character of `text` that is in a passage of the source. */
export type Marker = (text: string, marks: Uint8Array, value: 0 | 1) => void

export function markerFor(source: string): Marker {
  if (source.length < LEAST_PASSAGE) {
    return (text, marks, value) => {
      const start = text.indexOf(source)
      if (start >= 0) marks.fill(value, start, start + source.length)
    }
  }
  const bits = Math.ceil(Math.log2(source.length / BLOCK)) + 3
  const slotOf = (hash: number): number => Math.imul(hash, 0x9e_37_79_b1) >>> (32 - bits)
  const starts = new Int32Array(2 ** bits).fill(-1)
  for (let start = source.length - (source.length % BLOCK) - BLOCK; start >= 0; start -= BLOCK) {
    let hash = 0
    for (let at = start; at < start + BLOCK; at++) hash = (Math.imul(hash, BASE) + source.charCodeAt(at)) | 0
    starts[slotOf(hash)] = start
  }

  return (text, marks, value) => {
    let [hash, markedTo] = [0, 0]
    for (let end = 1; end <= text.length; end++) {
      const left = end > BLOCK ? Math.imul(text.charCodeAt(end - BLOCK - 1), LEAVING) : 0
      hash = (Math.imul(hash, BASE) + text.charCodeAt(end - 1) - left) | 0
      const start = starts[slotOf(hash)] ?? -1
      let [from, to] = [end - BLOCK, end - BLOCK]
      if (start < 0 || from < markedTo) continue
      const shift = start - from
      // Past either end a code is NaN, which equals nothing.
      while (text.charCodeAt(to) === source.charCodeAt(to + shift)) to++
      if (to < end) continue
      while (from > markedTo && text.charCodeAt(from - 1) === source.charCodeAt(from - 1 + shift)) from--
      if (to - from < LEAST_PASSAGE) continue
      marks.fill(value, from, to)
      markedTo = to
    }
  }
}
