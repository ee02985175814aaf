// The call in which a session reads its mail: its folder, its prompt and its budget.
import type { Conversation } from '../../adapters/contract.ts'
import { Chain, type MailRow, type SessionRow } from '../../domain/office/office.ts'
import { Problem } from '../../domain/problem.ts'
import { replySchema } from '../../domain/runs/replies.ts'
import type { Outcome } from '../../pipeline/core/events.ts'
import { taskOfJob } from '../../pipeline/core/tasks.ts'
import { earlierMail, mailPrompt } from '../../prompts/mail.ts'
import { paragraphs } from '../../prompts/parts/layout.ts'
import { LARGEST } from '../../runtime/calls/conversation.ts'
import type { CallPlan, MakeCall } from '../../runtime/calls/make-call.ts'
import { toolsFor } from '../../runtime/calls/rights.ts'
import type { Core } from '../../runtime/context.ts'
import type { Attempt } from '../../runtime/jobs/owner.ts'
import type { Staff } from '../../staff/staff.ts'
import { type Kept, openConversation } from '../../store/conversations.ts'
import { historyOf, spentInChain, taskOf } from '../../store/mail.ts'
import { loadRun } from '../../store/run-states.ts'
import { warning } from '../../system/coalesce.ts'
import type { Workspace } from '../../workspace/contract.ts'
import type { AccessFor } from '../caller.ts'
import { layOut, openFolder, removeFolder } from './folder.ts'

/** A session, and the mail that one call of it reads. All of that is of one chain. */
export interface Reading {
  session: SessionRow
  mail: [MailRow, ...MailRow[]]
}

export interface ReadingParts {
  core: Core
  workspace: Workspace
  staff: Staff
  makeCall: MakeCall
  accessFor: AccessFor
}

const conversationKey = ({ key }: SessionRow, speaker: string): string => `session/${key}/${speaker}`

export function overBudget({ budget_tokens }: Chain): string {
  return `This chain of mail has spent its budget of ${budget_tokens} tokens.`
}

export async function readMail(parts: ReadingParts, attempt: Attempt, reading: Reading): Promise<Outcome> {
  const { session, mail } = reading
  const facts = {
    kind: 'mail',
    agent: session.agent_id ?? '',
    run: mail[0].run_id,
    conversationKey: (speaker: string) => conversationKey(session, speaker),
  } as const
  try {
    return await parts.makeCall(attempt, facts, () => planOf(parts, attempt.id, reading))
  } finally {
    removeFolder(parts.core, parts.workspace, attempt.id, mail[0].project_id).catch(
      warning(attempt.log, 'A folder is left for the hourly cleanup'),
    )
  }
}

async function planOf(
  { core, workspace, staff, accessFor }: ReadingParts,
  id: string,
  reading: Reading,
): Promise<CallPlan> {
  const { database } = core
  const { session, mail } = reading
  const cause = { ...Chain.parse(mail[0]), hops: Math.max(...mail.map(({ hops }) => hops)) }
  await staff.catchUp()
  const agent = staff.list().find((member) => member.id === session.agent_id)
  if (!agent) throw new Problem(`The agent "${session.agent_id}" is no longer in the company.`)
  const tokens = cause.budget_tokens - (await spentInChain(database, cause.chain))
  if (tokens <= 0) throw new Problem(overBudget(cause))
  const run = cause.run_id === null ? null : (await loadRun(database, cause.run_id)).context
  if (run?.ending?.status === 'cancelled') throw new Problem(`Run ${run.id} was cancelled.`)

  // A parent lends its folder for its own work, and not to whoever writes to the child later.
  const lent = session.rights?.folder ?? null
  const folder = lent && (await taskOf(database, session.key)).chain === cause.chain ? lent : null
  const {
    cwd,
    root = folder?.root,
    project,
  } = await openFolder(core, workspace, id, cause.project_id, folder?.path)
  const { tools } = toolsFor(agent, folder?.tools ?? 'read')
  const letters = folder || tools === 'none' ? mail : await Promise.all(mail.map((each) => layOut(each, cwd)))
  const rights = { ...session.rights, session: session.key, cause, folder }
  return {
    agent,
    run,
    hasCharter: true,
    cwd,
    root,
    tools,
    task: null,
    paidBy: run ? taskOfJob(run, cause.job)?.spec.id : undefined,
    schema: replySchema('mail'),
    tokens,
    office: { chain: cause, accessFor: (call) => accessFor(call, rights) },
    openConversation: async (sql, speaker, adapter) =>
      conversationOf(
        reading,
        await openConversation(sql, conversationKey(session, speaker), id, true),
        adapter,
      ),
    async prompt({ mode }) {
      const history = mode === 'resume' ? [] : await historyOf(database, session.key, 20, mail[0].id)
      const earlier = paragraphs(mode !== 'resume' && session.rights?.fork?.told, earlierMail(history))
      const isChild = session.kind === 'child'
      return mailPrompt({ agent, isChild, writable: tools === 'write', mail: letters, earlier, project })
    },
  }
}

function conversationOf({ session, mail }: Reading, kept: Kept, adapter: string): Conversation {
  const largest = LARGEST[session.kind === 'child' ? 'worker' : 'staff']
  if (kept.id !== null) return kept.tokens > largest ? { mode: 'new' } : { mode: 'resume', id: kept.id }
  // A fork that has failed is not tried again: the conversation may be what was lost.
  const fork = mail[0].errors === 0 ? session.rights?.fork : null
  return fork?.conversation && fork.adapter === adapter
    ? { mode: 'fork', id: fork.conversation }
    : { mode: 'new' }
}
