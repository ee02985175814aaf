import type { Command } from 'commander'

export function declareJobs(_program: Command): void {}
