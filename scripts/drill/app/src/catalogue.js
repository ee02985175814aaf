import { readFileSync } from 'node:fs'

export const titles = JSON.parse(readFileSync(new URL('../data/titles.json', import.meta.url), 'utf8'))

export function findTitle(id) {
  return titles.find((title) => title.id === id)
}
