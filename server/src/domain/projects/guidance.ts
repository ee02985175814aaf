// What a repository says about how to work in it.

export interface InstructionFile {
  path: string
  /** Null when it is too large to read, or is no text. */
  text: string | null
  /** The folder or the patterns that it is for. Empty when it is for all the work. */
  scope: string[]
  importedBy: string | null
}

export interface Instructions {
  /** The most general first. Each is followed by its imports. */
  files: InstructionFile[]
  /** Those of folders and patterns that the work is not known to touch. */
  others: Pick<InstructionFile, 'path' | 'scope'>[]
}

/** A git hook, or the settings of a program that runs hooks. */
export interface HookFile {
  path: string
  text: string
}

/** What a subject line starts with: `fix(cart): `, `cart: `, `[cart] `, `SHOP-12 ` or an emoji. */
export type SubjectPrefix = 'none' | 'conventional' | 'area' | 'bracket' | 'ticket' | 'emoji' | 'emoji_code'

export interface CommitStyle {
  prefix: SubjectPrefix
  /** The types, areas or ticket keys in use, the most common first. */
  labels: string[]
  /** For conventional commits. Null allows any. */
  scopes: string[] | null
  needsScope: boolean
  /** For tickets: how one is set before the text, with `%` in its place. */
  ticketForm: string
  /** Of the text after the prefix. */
  isCapitalised: boolean
  /** A linter refuses the other case. */
  isCaseChecked: boolean
  hasFullStop: boolean
  subjectLength: number
  bodyWidth: number
  examples: string[]
  /** Those who sign off most of their own commits, as `Name <address>`. */
  signers: string[]
}

export interface HostFacts {
  system: string
  /** Programs on PATH, with their versions where those matter. */
  tools: string[]
  lacks: string[]
  sandboxed: boolean
}
