import type { Command } from 'commander'

export function declareSessions(_program: Command): void {}
