import type { Command } from 'commander'

export function declareKanban(_program: Command): void {}
