// A prepared environment is what a setup command wrote into a new checkout, kept so that others can be given a copy.
// Paths in it are git's bytes, from the checkout's root.
import { z } from 'zod'

/** It is plain data, because it travels to the runner. */
export interface EnvironmentSpec {
  setup: string
  /** The command lines that it starts, through package scripts and make targets, and their programs. */
  lines: string[]
  programs: string[]
  /** The project's commands may reach services on this machine. */
  hasPorts: boolean
  /** The project's environments. Its siblings are those of the other projects. */
  folder: string
  /** For all projects together. */
  limitBytes: number
  /**
   * A `new` checkout was just made from a commit, and so was one that only prepares `ahead` for others.
   * No environment is taken from a `reopened` one: its files look unchanged, but an agent may have been there.
   */
  checkout: 'new' | 'ahead' | 'reopened'
}

/** A fingerprint of each file in a checkout, by its path. */
export type Fingerprints = Map<string, string>

/** What may differ in another checkout, if the setup command is to write the same there. */
export const Inputs = z.object({
  /** The checkout that it ran in. */
  files: z.array(z.tuple([z.string(), z.string()])),
  read: z.array(z.string()),
  /** It read more than manifests and its own scripts. */
  buildsSource: z.boolean(),
  /** Folders where the names count. Each ends with a slash, apart from the root, which is empty. */
  listed: z.array(z.string()),
  /** The words of the command, the manifests and the scripts: it may have looked for a file of such a name. */
  words: z.array(z.string()),
  /** A Python module that was read for the package's version alone, and the lines that state it. */
  version: z.object({ file: z.string(), lines: z.string() }).nullable(),
  /** It wrote down which Python packages there are, so it would not import a new one. */
  listsPackages: z.boolean(),
})
export type Inputs = z.infer<typeof Inputs>

export const Outputs = z.object({
  /** New files and folders, and files that it changed. */
  written: z.array(z.string()),
  removed: z.array(z.string()),
  /** The end of the checkout's path, and the text files and links that hold it. */
  madeIn: z.string(),
  withPath: z.array(z.string()),
  bytes: z.number(),
})
export type Outputs = z.infer<typeof Outputs>

export const Environment = z.object({
  madeAt: z.number(),
  expiresAt: z.number(),
  inputs: Inputs,
  /** Null where a copy would not do, so the command runs in each checkout. `obstacle` then says why. */
  outputs: Outputs.nullable(),
  obstacle: z.string().nullable(),
})
export type Environment = z.infer<typeof Environment>
