import { parsePatch } from 'diff'

/** A unified diff of several files, as each file's path and the lines of its hunks. A file that differs too much has none. */
export function splitDiff(diff: string): { path: string; lines: string[] }[] {
  return parsePatch(diff)
    .filter(({ newFileName }) => newFileName)
    .map(({ oldFileName, newFileName, hunks }) => ({
      path: ((newFileName === '/dev/null' ? oldFileName : newFileName) ?? '').replace(/^[ab]\//, ''),
      lines: hunks.flatMap(({ newStart, lines }) => [
        `@@ ${newStart}`,
        ...lines.filter((line) => !line.startsWith('\\')),
      ]),
    }))
}
