// Reads Markdown by the line, so that an edit can leave every other byte as it was.

export interface Line {
  /** With its line ending. */
  raw: string
  text: string
  /** In a code fence, a comment of several lines or front matter, where nothing has its usual meaning. */
  quoted: boolean
}

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})/

/** `unclosed` is the line that opens a fence or comment which runs to the end of the text. */
export function readLines(source: string): { lines: Line[]; unclosed: number | null } {
  const raws = source.match(/[^\n]*\n|[^\n]+/g) ?? []
  const hasFrontMatter = raws[0]?.trim() === '---' && raws.slice(1).some((raw) => raw.trim() === '---')
  let open: { at: number; closer: RegExp } | null = null
  const lines: Line[] = []
  for (const [at, raw] of raws.entries()) {
    const text = raw.trimEnd()
    const closer: RegExp | null = open ? null : at === 0 && hasFrontMatter ? /^---$/ : closerOf(text)
    lines.push({ raw, text, quoted: Boolean(open ?? closer) })
    if (open?.closer.test(text)) open = null
    if (closer) open = { at, closer }
  }
  return { lines, unclosed: open?.at ?? null }
}

function closerOf(text: string): RegExp | null {
  const fence = FENCE.exec(text)?.[1]
  if (fence) return new RegExp(`^[\\s>]*${fence[0]}{${fence.length},}$`)
  return /^\s*<!--/.test(text) && !text.includes('-->') ? /-->/ : null
}

/** 0 for a line that begins no heading. */
export function headingLevel(lines: Line[], at: number): number {
  const line = lines[at]
  if (!line || line.quoted || line.text === '') return 0
  const hashes = /^(#{1,6})(\s|$)/.exec(line.text)?.[1]
  if (hashes) return hashes.length
  if (lines[at - 1]?.text || /^[\s>*+-]/.test(line.text)) return 0
  const underline = /^(=+|-{2,})$/.exec(lines[at + 1]?.text ?? '')?.[1]
  return underline ? (underline.startsWith('=') ? 1 : 2) : 0
}
