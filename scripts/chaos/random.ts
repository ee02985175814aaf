import { createHash } from 'node:crypto'

export interface Random {
  /** A whole number from 0 up to, but without, `limit`. */
  below(limit: number): number
  shuffled<Item>(items: readonly Item[]): Item[]
}

export function seeded(seed: string): Random {
  let draws = 0
  const next = (): number => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE()
  return {
    below: (limit) => next() % limit,
    shuffled: (items) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  }
}
