/** Holds everyone who arrives until `count` different names have. After that it stays open. */
export function openBarrier(count: number): (name: string) => Promise<void> {
  const arrived = new Set<string>()
  const { promise, resolve } = Promise.withResolvers<void>()
  return (name) => {
    if (arrived.add(name).size >= count) resolve()
    return promise
  }
}
