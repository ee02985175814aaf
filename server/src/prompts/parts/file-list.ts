// A short list of a repository's files, chosen for an order. The agent has tools to find the rest.
import { isGenerated } from './generated.ts'
import { oneLine } from './layout.ts'

/** The share of the list that goes to the files which the order may be about. */
const RELATED_SHARE = 0.5
/** A name that more files than this have, such as each locale's messages.po, points to none of them. */
const MOST_NAMESAKES = 3
const COMMON_WORD = /^(the|and|for|with|that|this|from|not|when|such|should|into|add|fix|make|use)$/i
const LOW_VALUE = /^\.[^/]*$|^(licen[cs]e|changelog|security|releasing|code_of_conduct)(\.(md|txt|rst))?$/i

/** In lower case, split at capitals, and cut short so that "options" finds option.js. */
function stemsOf(text: string): Set<string> {
  const words = text.replaceAll(/([a-z])([A-Z])/g, '$1 $2').match(/\p{L}{3,}/gu) ?? []
  return new Set(
    words
      .filter((word) => !COMMON_WORD.test(word))
      .map((word) => word.toLowerCase().replace(/s$/, '').slice(0, 6)),
  )
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1)

/** Best first. A rare word counts for more, as do a short name and a folder with few files. */
function relatedTo(text: string, files: string[]): string[] {
  const wanted = stemsOf(text)
  const namesakes = Map.groupBy(files, nameOf)
  const matches = files.flatMap((path) => {
    if ((namesakes.get(nameOf(path))?.length ?? 0) > MOST_NAMESAKES && !text.includes(path)) return []
    const stems = [...stemsOf(nameOf(path).replace(/\.\w+$/, ''))]
    const shared = stems.filter((stem) => wanted.has(stem))
    return shared.length > 0 ? { path, shared, length: stems.length } : []
  })
  const holders = Map.groupBy(
    matches.flatMap(({ shared }) => shared),
    (stem) => stem,
  )
  const siblings = Map.groupBy(files, folderOf)
  const scored = matches.map(({ path, shared, length }) => {
    const rarity = shared.reduce((sum, stem) => sum + 1 / Math.log2(1 + (holders.get(stem)?.length ?? 1)), 0)
    const crowd = Math.log2(8 + (siblings.get(folderOf(path))?.length ?? 0))
    return { path, score: Number(text.includes(nameOf(path))) + rarity / Math.sqrt(length) / crowd }
  })
  return scored.toSorted((a, b) => b.score - a.score).map(({ path }) => path)
}

/** What lies directly in `folder`: its folders with their counts, largest first, and then its files. */
function outlineOf(files: string[], folder: string): string[] {
  const inside = files.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length))
  const groups = [...Map.groupBy(inside, (path) => /^[^/]*\/?/.exec(path)?.[0] ?? path)]
  return groups
    .filter(([name]) => !LOW_VALUE.test(name))
    .toSorted(([, ofA], [, ofB]) => ofB.length - ofA.length)
    .map(([name, { length }]) => (name.endsWith('/') ? `${folder}${name} (${length})` : folder + name))
}

function fitting(entries: string[], maxChars: number): string[] {
  let left = maxChars
  return entries.map(oneLine).filter((entry) => (left -= entry.length + 1) >= 0)
}

/** All of `files` if they fit. Otherwise those that `text` may be about, and the top of `folder`. */
export function chooseFiles(
  files: string[],
  { text, folder, maxChars }: { text: string; folder: string; maxChars: number },
): { entries: string[]; isWhole: boolean } {
  if (files.join('\n').length <= maxChars) return { entries: files.map(oneLine), isWhole: true }
  const own = files.filter((path) => path.startsWith(folder))
  const written = own.filter((path) => !isGenerated(path))
  const related = fitting(relatedTo(text, written), maxChars * RELATED_SHARE)
  // A lock file at the top says how the project is installed.
  const top = outlineOf(own, folder).filter((entry) => !related.includes(entry))
  return { entries: fitting([...related, ...top], maxChars), isWhole: false }
}
