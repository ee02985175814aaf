import type { Command } from 'commander'

export interface Figure {
  name: string
  measured: string
  target: string
  met: boolean
}

export interface Suite {
  /** Gives the suite's command its description and options. */
  declare(command: Command): void
  measure(command: Command, signal: AbortSignal): Promise<Figure[]>
}
