export function unique<Item>(items: Item[]): Item[] {
  return [...new Set(items)]
}
