// The folders that jobs work in. Only a task's worktree outlives its job.
import { mkdir, rm } from 'node:fs/promises'
import path from 'node:path'
import type { CallRequest } from '../../adapters/contract.ts'
import type { Home } from '../../config/home.ts'
import { CEO } from '../../domain/agents/agent.ts'
import { type Call, isCall } from '../../domain/runs/job.ts'
import type { Run, RunProject } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { taskOfStep } from '../../pipeline/core/tasks.ts'
import { rulesOf } from '../../prompts/call-kinds.ts'
import type { Sql } from '../../store/database.ts'
import { listTerminals } from '../../store/sessions.ts'
import { warning } from '../../system/coalesce.ts'
import { serversFor } from '../../tool-servers/registry.ts'
import type { Repository, Workspace, WorktreeSource } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'
import type { CheckAttempt, RunAttempt } from '../jobs/owner.ts'

export interface Folder {
  path: string
  tools: CallRequest['tools']
  /** The commit that the call is told about. */
  commit: string | null
  /** It was just made, from that commit alone. */
  isNew?: boolean
}

export const taskWorktree = (run: number, key: number): string => `run-${run}-task-${key}`
export const jobWorktree = (job: string): string => `job-${job}`

export function projectOf(run: Run): RunProject {
  if (!run.project) throw new Error(`Run ${run.id} has no project yet`)
  return run.project
}

export function repositoryOf(workspace: Workspace, run: Run): Repository {
  return workspace.open(projectOf(run))
}

export async function openTaskWorktree(repository: Repository, run: Run, task: Task): Promise<Folder> {
  const { base, carry, carryFrom } = task
  if (base === null) throw new Error(`Task ${task.spec.id} has no base commit`)
  const source = { base, carry, carryFrom, copy: run.approval?.settings.copy ?? [] }
  const { path: folder, fresh } = await checkOut(repository, taskWorktree(run.id, task.key), source)
  return { path: folder, tools: 'write', commit: base, isNew: fresh && !carry }
}

/** The prompt lists the commit's files next, and the repository keeps that answer for a moment. */
async function checkOut(
  repository: Repository,
  name: string,
  source: WorktreeSource,
): ReturnType<Repository['openWorktree']> {
  const [worktree] = await Promise.all([
    repository.openWorktree(name, source),
    repository.listFiles(source.base),
  ])
  return worktree
}

/** For a call that may not write. Whatever it changes all the same is thrown away with the folder. */
export async function openReadingFolder(
  { config, database }: Core,
  workspace: Workspace,
  { id, run }: RunAttempt,
  call: Call,
): Promise<Folder> {
  const commit = commitSeenBy(run, call)
  if (commit !== null && readsFiles(run, call)) {
    const { path: folder } = await checkOut(repositoryOf(workspace, run), jobWorktree(id), {
      base: commit,
      throwaway: true,
    })
    return { path: folder, tools: 'read', commit }
  }
  const folder = await openScratch(config.home, id)
  return { path: folder, tools: (await usesOffice(database, config.home, call)) ? 'read' : 'none', commit }
}

/** A call with no files to read has no tools, unless the office has some that it needs. */
async function usesOffice(database: Sql, home: Home, call: Call): Promise<boolean> {
  const { tools } = rulesOf(call)
  if (tools === 'none') return false
  if ((await serversFor(home, call.agent).catch(() => [])).length > 0) return true
  return tools === 'delegate' && call.agent === CEO && (await listTerminals(database)).length > 0
}

export async function openScratch(home: Home, id: string): Promise<string> {
  const folder = path.join(home.scratch, id)
  await mkdir(folder, { recursive: true })
  return folder
}

/** Off the job's path, since a checkout with its dependencies takes a while to delete. */
export function removeJobFolder(home: Home, workspace: Workspace, { id, run, job, log }: CheckAttempt): void {
  const removed =
    !run.project || (job && isCall(job.step) && !readsFiles(run, job.step))
      ? rm(path.join(home.scratch, id), { recursive: true, force: true })
      : repositoryOf(workspace, run).removeWorktree(jobWorktree(id))
  removed.catch(warning(log, 'A folder is left for the hourly cleanup'))
}

/** The commit in which the call should be able to run commands, if it is of such a kind. */
export function commitTriedBy(run: Run, call: Call): string | null {
  const { tools } = rulesOf(call)
  return (tools === 'run' || tools === 'run_alone') && readsFiles(run, call) ? commitSeenBy(run, call) : null
}

function commitSeenBy(run: Run, call: Call): string | null {
  const { folder } = rulesOf(call)
  if (folder === 'task_commit') return taskOfStep(run, call)?.commit ?? null
  return folder === 'run_head' ? run.head : null
}

/** A project with no files yet has nothing to check out. */
function readsFiles(run: Run, call: Call): boolean {
  const { folder } = rulesOf(call)
  const isEmpty = run.project?.empty === true && run.head === run.base
  return folder === 'task_commit' || (folder === 'run_head' && !isEmpty)
}
