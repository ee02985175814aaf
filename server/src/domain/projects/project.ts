import { z } from 'zod'

export const INTEGRATION_BRANCH = 'echelon/integration'

export const ShellCommand = z.string().trim().min(1).max(4000)

/** The chairman approves a path by reading it, so it must not hide where it leads. */
const ReadPath = z
  .string()
  .max(1000)
  .refine((file) => /^(~$|~?\/)/.test(file) && !/(^|\/)\.\.(\/|$)|\p{Cc}/u.test(file), {
    error: 'Give a path that starts with / or ~/ and has no ".."',
  })
  .refine((file) => !/^[/.]*$|^\/+(proc|dev|run)(\/|$)|^\/+tmp\/*$/.test(file), {
    error: 'Name a folder of files. /, /tmp, /proc, /dev and /run cannot be shown to commands',
  })

export const ProjectSettings = z.object({
  /** Prepares a fresh checkout. */
  setup: ShellCommand.nullable().default(null),
  /** Git-ignored files that a checkout needs, from the project's folder. */
  copy: z.array(z.string().min(1)).max(50).default([]),
  /** Paths outside the repository that commands may read. */
  read: z.array(ReadPath).max(50).default([]),
  /** Hosts that commands may reach, beyond package registries and GitHub. */
  hosts: z.array(z.string().min(1)).max(50).default([]),
  /** Ports of this machine's services that commands may reach. */
  ports: z.array(z.int().min(1).max(65535)).max(20).default([]),
  /** Standing checks, run after every task. */
  checks: z.array(ShellCommand).max(20).default([]),
  /** Starts the result. */
  run: ShellCommand.nullable().default(null),
})
export type ProjectSettings = z.infer<typeof ProjectSettings>

export const NO_SETTINGS: ProjectSettings = ProjectSettings.parse({})

/** What a repository's own files suggest. `sources` are those files. */
export const Offer = z.object({
  setup: ShellCommand.nullable(),
  checks: z.array(ShellCommand),
  sources: z.array(z.string()),
})
export type Offer = z.infer<typeof Offer>

/** A git repository that runs work in. */
export const Project = z.object({
  id: z.number(),
  name: z.string(),
  /** The root of the user's checkout. */
  path: z.string(),
  /** Where in the repository its agents and commands start, such as "packages/web". Empty for the root. */
  folder: z.string().optional(),
  integration_branch: z.string().optional(),
  /** The user's branch, which changes are accepted onto. */
  branch: z.string(),
  /** Echelon made the repository, so a change that is done is accepted at once. */
  managed: z.boolean(),
})
export type Project = z.infer<typeof Project>

/** The branch that holds all of a project's pending changes. */
export const integrationBranchOf = (project: Pick<Project, 'integration_branch'>): string =>
  project.integration_branch ?? INTEGRATION_BRANCH

export type Location = Pick<Project, 'path' | 'folder' | 'branch' | 'integration_branch'>

export function isSameLocation(one: Location, other: Location): boolean {
  const parts = (each: Location): string =>
    [each.path, each.folder, each.branch, integrationBranchOf(each)].join('\0')
  return parts(one) === parts(other)
}

/** The project's folder in the user's checkout. */
export function placeOf({ path, folder }: Pick<Project, 'path' | 'folder'>): string {
  return folder ? `${path}/${folder}` : path
}

/** A path that is given from the project's folder, as git names it. */
export function fromRoot(project: Pick<Project, 'folder'> | null, file: string): string {
  return project?.folder ? `${project.folder}/${file}` : file
}
