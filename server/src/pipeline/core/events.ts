import type { Location } from '../../domain/projects/project.ts'
import type { AgentFiles, Vetted } from '../../domain/agents/staffing.ts'
import type { Verdict } from '../../domain/company/messages.ts'
import type { Checklist, Memory } from '../../domain/projects/memory.ts'
import type { Answered, Citation } from '../../domain/runs/answer.ts'
import type { CheckResult, FileChange, FilePatch } from '../../domain/runs/check.ts'
import type { Council } from '../../domain/runs/council.ts'
import type { FileNote, HeldFile } from '../../domain/runs/file-note.ts'
import type { KeptBranch } from '../../domain/runs/kept-branch.ts'
import type { Launch } from '../../domain/runs/launch.ts'
import type { Outgoing } from '../../domain/runs/outgoing.ts'
import type { TaskProof } from '../../domain/runs/proof.ts'
import type { CallKind, Reply } from '../../domain/runs/replies.ts'
import type { Earlier, Revision } from '../../domain/runs/revision.ts'
import type { Delivery, Run, RunProject, Said } from '../../domain/runs/run.ts'

type Merged = { ok: true; commit: string } | { ok: false; conflicts: string[] }

/** What a worker left in its worktree, as the server found it. */
export interface Change {
  commit: string
  files: FileChange[]
  unresolved: string[]
  held?: HeldFile[]
  notes?: FileNote[]
}

/** What each kind of step gives back. */
export type Results = { [Kind in Exclude<CallKind, 'research'>]: Reply<Kind> } & {
  research: Reply<'research'> & { cited: Citation[] }
  commit: { change: Change; checklist?: Checklist }
  open_project: {
    project: RunProject
    base: string
    memory?: Memory
    startedWith?: number[]
    revision?: Revision | null
    earlier?: Earlier
    answered?: Answered[]
    issues?: Run['quoted']
  }
  vet_plan: Pick<Run, 'missingTools' | 'standing' | 'noSandbox' | 'cautions' | 'hooks'>
  check_baseline: CheckResult[]
  check_task: CheckResult[]
  launch: Launch
  launch_final: Launch
  /** `patches` are those of the files that the chairman has to decide on. */
  prove: { proof: TaskProof; patches: FilePatch[] }
  await_merges: Record<string, never>
  check_merge: CheckResult[]
  check_final: CheckResult[]
  merge: Merged
  /** `base` is the user's branch with the pending changes. On a conflict, the work to carry there is `carryFrom` to the head. */
  catch_up: { base: string; revision: Revision | null } & (
    | { ok: true; commit: string; files: FileChange[]; delivery: Delivery }
    | { ok: false; conflicts: string[]; carryFrom: string }
    /** The chairman has discarded or undone the change that the run is about. */
    | { ok: false; dropped: number }
  )
  check_place: CheckResult[]
  launch_place: Launch
  /** `files` are those that merging `branch` alters. */
  deliver:
    | { delivered: false }
    | {
        delivered: true
        change: NonNullable<Run['change']>
        branch: string
        commit: string
        files: FileChange[]
        acceptsAtOnce: boolean
      }
  /** `commit` is the user's branch afterwards. */
  accept: { commit: string }
  compare_actions: { command: string; outgoing: Outgoing }[]
  /** `removed` says why it was skipped, when its commit holds work that the chairman has removed. */
  act: { outcome: 'succeeded' | 'failed' | 'unknown' | 'skipped'; output: string; removed?: Said }
  vet_staffing: Vetted
  /** `refused` says why it cannot be made. `imported` counts the changes of an import. */
  apply_staffing: { stale: boolean; refused?: string; imported?: { made: number; refused: number } }
  open_council: Pick<Council, 'closed'>
  /** `rescued` is what the worktrees of unfinished tasks held. */
  keep_work: { branch: string | null; kept?: KeptBranch[]; rescued?: { task: number; change: Change }[] }
}

export interface JobFailure {
  /**
   * `interrupted` is nobody's fault and counts as no error. `problem` is one that only the chairman can
   * put right, so it is not tried again. `forbidden` is an outward action tried without approval.
   */
  reason: 'invalid' | 'error' | 'timeout' | 'budget' | 'interrupted' | 'problem' | 'forbidden'
  message: string
}

export type Outcome<Result = Results[keyof Results]> =
  { ok: true; result: Result } | { ok: false; failure: JobFailure }

export interface Spend {
  tokens: number
  costUsd: number | null
  /** The call was cut off before the provider had stated its whole cost. */
  isEstimate?: boolean
}

export type Happening =
  /** The run's first call has started. */
  | { type: 'begun' }
  /** `spend` is null when no model was called. */
  | { type: 'job_ended'; job: number; outcome: Outcome; spend: Spend | null }
  /** Mail or a child that followed from this job was paid for. */
  | { type: 'charged'; job: number | null; spend: Spend }
  /** The chairman replied to the run: an answer or an amendment. */
  | { type: 'replied'; text: string; budget?: number }
  | {
      type: 'decided'
      request: number
      verdict: Verdict
      note: string | null
      budget: number | null
      files?: AgentFiles
    }
  /** Another host has taken the run over. `site` is the project's repository there. */
  | { type: 'moved'; site: Pick<RunProject, 'path' | 'managed'> | null }
  /** The chairman has given its project another path, folder or branch. */
  | { type: 'relocated'; location: Location }
  /** The staff has changed, or the run has called for other specialists. */
  | ({ type: 'restaffed' } & Pick<Run, 'roster' | 'staffed'>)
  /** The chairman has removed work that the commit of its outward actions holds. */
  | { type: 'work_removed'; why: Said }
  /** The chairman has discarded or undone the change that the run revises. */
  | { type: 'change_dropped'; change: number }
  | { type: 'pause' }
  | { type: 'resume' }
  | { type: 'cancel' }

/** `at` is the pipeline's only clock, in milliseconds since the epoch. */
export type RunEvent = Happening & { at: number }
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>
