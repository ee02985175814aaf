import { distance } from 'fastest-levenshtein'

/** Two names that differ only in case, spacing or punctuation are the same name. */
export function plainName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}+#]/gu, '')
}

/** The candidates most like a name that matched none, nearest first. */
export function nearest(name: string, candidates: string[], count: number = 5): string[] {
  const away = (candidate: string): number => distance(plainName(name).slice(0, 100), plainName(candidate))
  return candidates.toSorted((a, b) => away(a) - away(b)).slice(0, count)
}
