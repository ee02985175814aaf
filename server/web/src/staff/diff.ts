import { parsePatch } from 'diff'

/** A unified diff of several files, as each file's path and the lines of its hunks. */
export function splitDiff(diff: string): { path: string; lines: string[] }[] {
  return parsePatch(diff)
    .filter(({ hunks }) => hunks.length > 0)
    .map(({ oldFileName, newFileName, hunks }) => ({
      path: ((newFileName === '/dev/null' ? oldFileName : newFileName) ?? '').replace(/^[ab]\//, ''),
      lines: hunks.flatMap(({ newStart, lines }) => [
        `@@ ${newStart}`,
        ...lines.filter((line) => !line.startsWith('\\')),
      ]),
    }))
}
