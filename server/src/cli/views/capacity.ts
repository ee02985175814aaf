import { counted, figure } from '../../domain/text/numbers.ts'
import { AGENT_BYTES, RESERVE_BYTES } from '../../system/capacity.ts'

export function capacityText(fit: number): string {
  const sum = `available memory, less a reserve of ${figure(RESERVE_BYTES / 1e6)} MB, at ${AGENT_BYTES / 1e6} MB each`
  return `PM: this machine can run about ${counted(fit, 'agent')} at once (${sum}).`
}

export function capacityWarnings(fit: number, { slots, staff }: { slots: number; staff: number }): string[] {
  const remedy = fit > 0 ? `Set ECHELON_SLOTS to ${fit} or less, or free some memory.` : 'Free some memory.'
  return [
    slots > fit && `PM: with ${counted(slots, 'worker slot')}, memory may run short. ${remedy}`,
    staff > fit &&
      `PM: the staff of ${figure(staff)} cannot all work at once. An idle agent takes no memory.`,
  ].filter((warning) => warning !== false)
}
