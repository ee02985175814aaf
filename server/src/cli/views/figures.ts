export function dollars(cost: number | null): string {
  return cost === null ? '' : `$${cost.toFixed(cost > 0 && cost < 0.01 ? 4 : 2)}`
}

export function duration(seconds: number): string {
  if (seconds < 60) return `${Number(seconds.toFixed(1))} s`
  const minutes = Math.round(seconds / 60)
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

export function facts(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join(' · ')
}

export function localTime(time: string, timeZone?: string): string {
  try {
    // Swedish writes times as ISO 8601 does.
    return new Date(time).toLocaleString('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' })
  } catch {
    // A script can store an invalid zone, and its schedule must still be listed.
    return time
  }
}
