// A run's model call: where it works, what it is told, and what is read from its folder afterwards.
import type { CallRequest } from '../../adapters/contract.ts'
import { callKey, type Chain, type ChildRights } from '../../domain/office/office.ts'
import { mayUse } from '../../domain/agents/agent.ts'
import type { CheckResult } from '../../domain/runs/check.ts'
import type { Call } from '../../domain/runs/job.ts'
import type { Reply } from '../../domain/runs/replies.ts'
import type { Task } from '../../domain/runs/task.ts'
import { allowance } from '../../pipeline/core/budget.ts'
import type { Outcome } from '../../pipeline/core/events.ts'
import { taskOfStep } from '../../pipeline/core/tasks.ts'
import { isHeld } from '../../pipeline/release.ts'
import { workerMay } from '../../pipeline/tasks/documents.ts'
import { isRoutine, rulesOf, seesAttachments } from '../../prompts/call-kinds.ts'
import { promptFor, schemaFor } from '../../prompts/prompt.ts'
import type { Runners } from '../../runner/contract.ts'
import type { Staff } from '../../staff/staff.ts'
import { loadRun } from '../../store/run-states.ts'
import { inOrder } from '../../system/in-order.ts'
import { workingFolder } from '../../workspace/worktree/working-folder.ts'
import { fetchAttachments, forAdapter } from '../attachments/files.ts'
import type { Scope } from '../calls/confinement.ts'
import type { CallIdentity, CallPlan, MakeCall } from '../calls/make-call.ts'
import { toolsFor } from '../calls/rights.ts'
import type { RunAttempt } from '../jobs/owner.ts'
import { Cutoff } from '../jobs/supervise.ts'
import type { SandboxWait } from '../limits/sandbox-wait.ts'
import {
  commitTriedBy,
  type Folder,
  jobWorktree,
  openReadingFolder,
  openTaskWorktree,
  removeJobFolder,
  repositoryOf,
  taskWorktree,
} from '../projects/folders.ts'
import type { IssueParts } from '../projects/issues.ts'
import type { CheckParts } from '../proofs/checks.ts'
import { runSetup } from './worker-setup.ts'
import { briefingFor, fittedTo } from './briefing.ts'
import { conversationFor, conversationKey } from './conversation.ts'
import { mayRunCommands, openJudgeFolder } from './judge-folder.ts'
import { saveReply } from './reply-document.ts'
import { agentAtWork } from './restaff.ts'
import type { Runs } from './transition.ts'
import { vetReply } from './vet-reply.ts'

/** What the office does for a run's calls. */
interface OfficeOfCalls {
  accessFor(
    call: CallIdentity,
    rights: { session: string; cause: Chain } & Pick<ChildRights, 'folder'>,
  ): Promise<CallRequest['office']>
  /** Resolves once the session and its children have stopped. */
  stopSession(key: string, why: string): Promise<void>
}

export interface RunCallParts extends CheckParts, IssueParts {
  staff: Staff
  runs: Runs
  runners: Runners
  makeCall: MakeCall
  office: OfficeOfCalls
  sandbox: SandboxWait
}

export async function callForRun(parts: RunCallParts, attempt: RunAttempt, call: Call): Promise<Outcome> {
  const { core, workspace } = parts
  const rules = rulesOf(call)
  const task = taskOfStep(attempt.run, call)
  if (task && rules.folder === 'task_worktree')
    return inOrder(taskWorktree(attempt.run.id, task.key), () =>
      (workerMay(attempt.run, call.agent, 'edit') ? work : workByReply)(parts, attempt, call, task),
    )
  try {
    const outcome = await callIn(parts, attempt, call, async () => {
      const commit = commitTriedBy(attempt.run, call)
      return commit !== null && (await mayRunCommands(parts.sandbox, attempt))
        ? openJudgeFolder(parts, attempt, commit)
        : openReadingFolder(core, workspace, attempt, call)
    })
    return outcome.ok ? await vetReply(parts, attempt, call, outcome.result as Reply<Call['kind']>) : outcome
  } finally {
    removeJobFolder(core.config.home, workspace, attempt)
  }
}

/** The only writable call. What it did is read from its worktree, not from its reply. */
function work(parts: RunCallParts, attempt: RunAttempt, call: Call, task: Task): Promise<Outcome> {
  const { run } = attempt
  const repository = repositoryOf(parts.workspace, run)
  return callIn(parts, attempt, call, async () => {
    const folder = await openTaskWorktree(repository, run, task)
    return {
      ...folder,
      failedSetup: await runSetup(parts, attempt, folder, taskWorktree(run.id, task.key)),
    }
  })
}

async function workByReply(
  parts: RunCallParts,
  attempt: RunAttempt,
  call: Call,
  task: Task,
): Promise<Outcome> {
  const { id, run } = attempt
  const repository = repositoryOf(parts.workspace, run)
  const commit = task.commit ?? task.carry ?? task.base ?? ''
  try {
    const outcome = await callIn(parts, attempt, call, async () => {
      if (workerMay(run, call.agent, 'shell')) return openJudgeFolder(parts, attempt, commit)
      const { path } = await repository.openWorktree(jobWorktree(id), { base: commit, throwaway: true })
      return { path, tools: 'read', commit }
    })
    if (!outcome.ok) return outcome
    const reply = await saveReply(repository, run, task, outcome.result as Reply<'work'>)
    return { ok: true, result: { ...reply, include: null, keep: null } }
  } finally {
    await repository.removeWorktree(jobWorktree(id))
  }
}

type OpenFolder = Folder & { failedSetup?: CheckResult | undefined; scope?: Scope }

async function callIn(
  parts: RunCallParts,
  attempt: RunAttempt,
  call: Call,
  openFolder: () => Promise<OpenFolder>,
): Promise<Outcome> {
  const { id, run } = attempt
  const facts = {
    ...call,
    run: run.id,
    conversationKey: (speaker: string) => conversationKey(run, call, speaker),
  }
  const outcome = await parts.makeCall(attempt, facts, async () =>
    planOf(parts, attempt, call, await openFolder()),
  )
  // Children share their parent's folder, so none may outlive the call.
  await parts.office.stopSession(callKey(call.agent, id), 'Its call has ended.')
  return outcome
}

async function planOf(
  parts: RunCallParts,
  attempt: RunAttempt,
  call: Call,
  folder: OpenFolder,
): Promise<CallPlan> {
  const { runs, office } = parts
  const { id, run, job } = attempt
  const { path, tools, failedSetup, scope } = folder
  const agent = await agentAtWork(parts, run.id, call.agent)
  const briefing = {
    ...(await briefingFor(parts, attempt, call, folder)),
    failedSetup,
    hasShell: tools === 'run' && mayUse(agent, 'shell'),
  }
  const attached = seesAttachments(call) ? await fetchAttachments(parts.core, run.id) : undefined
  if (attached) briefing.attachments = attached.files
  const tokens = allowance(run, call)
  // Mail and children spend from the call's own allowance.
  const chain: Chain = {
    chain: `call-${id}`,
    hops: 0,
    budget_tokens: tokens,
    run_id: run.id,
    job: job.id,
    message_id: null,
    project_id: run.project?.id ?? null,
  }
  const cwd = workingFolder(path, folder.commit === null ? null : run.project)
  // Only a worker's children share its shell.
  const lent = { path: cwd, root: path, tools: tools === 'run' ? ('read' as const) : tools }
  const rights = { session: callKey(agent.id, id), cause: chain, folder: lent }
  const rules = rulesOf(call)
  // The office's tools would double the size of a call that has no others.
  const hasOffice = rules.tools !== 'run_alone' && tools !== 'none'
  return {
    agent,
    run,
    hasCharter: rules.charter,
    hasBriefRole: rules.briefRole,
    isRoutine: isRoutine(run, call),
    cwd,
    root: path,
    commit: folder.commit,
    tools: attached && tools === 'none' ? 'read' : tools,
    attachments: attached && forAdapter(attached),
    scope,
    task: taskOfStep(run, call)?.spec ?? null,
    schema: schemaFor(briefing),
    tokens,
    office: hasOffice ? { chain, accessFor: (identity) => office.accessFor(identity, rights) } : null,
    async openConversation(sql, speaker) {
      // A setup can take minutes, and the run may have been paused meanwhile.
      if (isHeld((await loadRun(sql, run.id)).context, job))
        throw new Cutoff('Its run holds it back.', { cause: 'stopped' })
      if (!run.begun) await runs.apply(sql, { run: run.id, key: 'begun' }, { type: 'begun' })
      return conversationFor(sql, attempt, call, speaker)
    },
    async prompt(conversation, adapter) {
      const readsFiles = toolsFor(agent, tools).tools !== 'none'
      return promptFor(await fittedTo(parts, briefing, folder, { conversation, adapter, readsFiles }))
    },
  }
}
