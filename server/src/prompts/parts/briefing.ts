import type { ImageType } from '../../domain/company/attachment.ts'
import type { ReportCard } from '../../domain/company/messages.ts'
import type { RunRow, TaskRow } from '../../domain/company/rows.ts'
import type { CommitStyle, HookFile, HostFacts, Instructions } from '../../domain/projects/guidance.ts'
import type { Citation } from '../../domain/runs/answer.ts'
import type { Caution } from '../../domain/runs/caution.ts'
import type { CheckResult, FilePatch } from '../../domain/runs/check.ts'
import type { FileNote } from '../../domain/runs/file-note.ts'
import type { Call, Job } from '../../domain/runs/job.ts'
import type { Quote } from '../../domain/runs/quote.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Part } from './layout.ts'

/** What the CEO knows of the company when an order comes in. All of it is read from the database. */
export interface CompanyFacts {
  /** The latest exchanges with the chairman before this order, oldest first. */
  conversation: {
    from: 'chairman' | 'ceo' | 'report'
    text: string
    run: number | null
    project: string | null
    /** For a report. An old one lacks some of these. */
    report?: { [Part in 'opening' | 'findings' | 'summary']: ReportCard[Part] | null } | null
  }[]
  /** Those that the order may name first, then the most recently worked on. */
  projects: { name: string; lastOrder: string | null }[]
  /** The latest live and ended runs, and those that the order may be about, newest first. Only live ones list tasks. */
  runs: (Pick<RunRow, 'id' | 'title' | 'status' | 'phase' | 'progress' | 'reason' | 'tokens'> & {
    project: string | null
    tasks: Pick<TaskRow, 'title' | 'owner' | 'stage' | 'auto_fixes'>[]
  })[]
}

export interface OpenedFile {
  path: string
  text: string
}

export interface AttachedFile {
  name: string
  path: string
  size: number
  /** For an image that goes with the prompt. */
  image: ImageType | null
  /** Null for a file that is not text. */
  text: string | null
}

/** Everything that a call's prompt is made from. */
export interface Briefing {
  run: Run
  call: Call
  again: Job['again']
  /** The chairman's standing decisions for the run's project. */
  standing?: string[]
  /** What the chairman attached to the order and to each reply. */
  attachments?: AttachedFile[]
  /** The `agent_files` facts: by agent, its files. */
  agentFiles?: Record<string, Record<string, string>>
  /** The `company` facts. */
  company?: CompanyFacts
  /** The chairman's MCP servers, and who may use each. */
  toolServers?: { name: string; agents: string[] }[]
  /** The `issues` facts. Once its project is open, the run has them itself. */
  issues?: Quote[]
  /** For a plan that may draft actions: the names of the chairman's remotes, first the one that `git push` uses. */
  remotes?: string[]
  /** The `host` facts. */
  host?: HostFacts
  /** Commands have no network, as in an eval. */
  isOffline?: boolean
  /** The `cited_code` facts: the lines that the diagnosis gives as evidence. */
  cited?: Citation[]
  /** The call's conversation holds the diagnosis, and the code that was read for it. */
  hasDiagnosis?: boolean
  /** The repository at the commit the call sees. */
  repository?: {
    files: string[]
    /** Only for a small model, or an agent that cannot open files. */
    opened?: OpenedFile[]
    instructions?: Instructions
    hooks?: HookFile[]
    style?: CommitStyle
  }
  /** The characters that the repository's instructions may take, for a model with a small context. */
  room?: number
  /** The `cautions` facts, for a call that comes before the plan is vetted. */
  cautions?: Caution[]
  /** In a checkout of a task's commit: what the task changed. */
  diff?: FilePatch[]
  /** The `earlier_diff` facts: the change that the order is about, or for its evaluator what was altered in it. */
  earlierDiff?: FilePatch[]
  revisionDiff?: FilePatch[]
  /** The setup command, when it failed in the call's folder. */
  failedSetup?: CheckResult
  /** A judge can run commands in its throwaway checkout. */
  hasShell?: boolean
  /** The submodules and LFS content that a task's worktree lacks. */
  missing?: FileNote[]
}

/** The part of a prompt that differs with the kind of call, in the order in which it is laid out. */
export interface Request {
  title: string
  /** What to do, and by which rules. It quotes nothing, so that calls of a kind begin alike. */
  duty: Part[]
  /** What goes in each field of the reply. */
  reply: string
  /** Facts that stay the same from one order to the next. */
  background?: Part[]
  /** Each under a heading of its own. */
  facts: Part[]
  /** What to do in this call alone. */
  notes?: Part[]
  /** The optional fields that this call has no use for, such as `proof` or `tasks.paths`. Its schema omits them. */
  unused?: (string | false)[]
}
