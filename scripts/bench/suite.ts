import type { Command } from 'commander'

export interface Figure {
  name: string
  measured: string
  /** What it is compared with, from the same run. */
  peer?: string
  ratio?: string
  target: string
  /** Null when what the target refers to was not measured. */
  met: boolean | null
}

export interface Suite {
  /** Gives the suite's command its description and options. */
  declare(command: Command): void
  measure(command: Command, signal: AbortSignal): Promise<Figure[]>
}
