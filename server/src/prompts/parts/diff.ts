import type { FilePatch } from '../../domain/runs/check.ts'
import { isGenerated } from './generated.ts'
import { BOUNDS, clip, fairShare, fence, named, oneLine, paragraphs, quoteList } from './layout.ts'

/** Less of a patch than this tells a reader nothing. */
const LEAST_CHARS = 1500

/** The lines before the first hunk that only repeat the path. Those on a new file, a mode or a rename stay. */
function withoutNames(patch: string): string {
  const start = patch.search(/^@@ /m)
  if (start === -1) return patch
  return patch.slice(0, start).replaceAll(/^(diff --git|index|---|\+\+\+) .*\n/gm, '') + patch.slice(start)
}

/** Written files share the bound evenly. Lock files and generated files get a little of what is left. */
export function quoteDiff(diff: FilePatch[]): string {
  const written = diff.filter(({ path }) => !isGenerated(path))
  const generated = diff.filter(({ path }) => isGenerated(path))
  const share = Math.max(
    fairShare(
      written.map(({ patch }) => patch),
      BOUNDS.diff,
    ),
    LEAST_CHARS,
  )

  const shown: string[] = []
  const cut: string[] = []
  let left = BOUNDS.diff
  for (const { path, patch, cut: partial } of [...written, ...generated]) {
    const length = Math.min(patch.length, isGenerated(path) ? BOUNDS.generatedPatch : share)
    if (length > left) {
      cut.push(`${oneLine(path)}: not shown`)
      continue
    }
    left -= length
    // Stripping an escape sequence would hide the code inside it, so it is made visible instead.
    const visible = patch.replaceAll('\u001b', '␛').replaceAll('\u009b', '␛').replaceAll('\u009d', '␛')
    shown.push(`${named(path)}\n${fence(clip(withoutNames(visible), length).trimEnd())}`)
    if (partial || length < patch.length) cut.push(`${oneLine(path)}: shown in part`)
  }
  return paragraphs(
    shown.join('\n\n'),
    cut.length > 0 &&
      `The diff is cut to ${BOUNDS.diff} characters, lock files and generated files first. Open any of these that bears on a criterion:`,
    quoteList(cut, BOUNDS.files),
  )
}
