import os from 'node:os'

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2
}

/** By nearest rank, so it is always one of the values. */
export function percentile(values: number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? NaN
}

/** What a reader needs in order to weigh a timing. */
export function describeHost(): string {
  const cores = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model.trim()}`
  const load = os.loadavg().map((average) => average.toFixed(1))
  return `${os.type()}, ${cores}, Node ${process.versions.node}. Load over 1, 5 and 15 minutes: ${load.join(', ')}.`
}
