// Which conversation a run's call continues. A call that has lost its own is told all that it needs.
import type { Conversation } from '../../adapters/contract.ts'
import { CEO } from '../../domain/agents/agent.ts'
import { type Call, taskKeyOf } from '../../domain/runs/job.ts'
import type { Run } from '../../domain/runs/run.ts'
import { taskOfStep } from '../../pipeline/core/tasks.ts'
import { diagnoserOf } from '../../pipeline/routes/bugfix.ts'
import { rulesOf } from '../../prompts/call-kinds.ts'
import { openConversation } from '../../store/conversations.ts'
import type { Sql } from '../../store/database.ts'
import { LARGEST } from '../calls/conversation.ts'
import type { RunAttempt } from '../jobs/owner.ts'

function hasDiagnosed(run: Run, { kind, agent }: Call): boolean {
  const isOfFix = run.bugfix !== null && ['diagnosis', 'remedies', 'plan'].includes(kind)
  return isOfFix && agent === diagnoserOf(run)
}

export function conversationKey(run: Run, call: Call, agent: string): string | null {
  // The leader's diagnosis, remedies and plan are one conversation, so the code is read once.
  if (hasDiagnosed(run, call)) return `run/${run.id}/bugfix/${agent}`
  switch (rulesOf(call).conversation) {
    case 'none':
    case 'diagnosis_fork':
      return null
    case 'direct':
      return call.agent === CEO ? null : `direct/${agent}`
    case 'project':
    case 'project_fork':
      return run.project && `project/${run.project.id}/${agent}`
    case 'task':
      return `run/${run.id}/${taskKeyOf(call)}/${agent}`
  }
}

export async function conversationFor(
  sql: Sql,
  { id, run, job }: RunAttempt,
  call: Call,
  speaker: string,
): Promise<Conversation> {
  const key = conversationKey(run, call, speaker)
  if (key === null) return { mode: 'none' }
  const { conversation } = rulesOf(call)
  const kept = await openConversation(sql, key, id, !conversation.endsWith('_fork'))
  // A model that is shown its own failed attempts makes them again. A worker who was only cut short has none.
  const wasStuck = job.again?.cause === 'retry' && taskOfStep(run, call)?.setback !== null
  if (kept.id === null || wasStuck || kept.tokens > LARGEST[conversation === 'task' ? 'worker' : 'staff']) {
    return { mode: kept.mine ? 'new' : 'none' }
  }
  return { mode: kept.mine ? 'resume' : 'fork', id: kept.id }
}
