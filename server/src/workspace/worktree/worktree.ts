import path from 'node:path'
import type { Home } from '../../config/home.ts'
import type { Project } from '../../domain/projects/project.ts'
import type { Mirror } from '../mirror/mirror.ts'
import type { UserRepository } from '../user/user-repository.ts'
import type { UserRules } from '../user/user-rules.ts'

export const worktreesOf = (home: Home, { id }: Project): string => path.resolve(home.worktrees, String(id))

export interface Worktree {
  mirror: Mirror
  folder: string
  /** Holds the record and the server's index, out of the worker's reach. */
  records: string
  /** Where the files that no commit holds go when it is removed. */
  leftOut: string
  /** Echelon's own, which holds all of these. */
  dataFolder: string
  user: UserRepository
  /** Read when they are first needed. */
  rules: () => Promise<UserRules>
  /** The values that Echelon knows to be secret. */
  secrets: string[]
}
