// Pushes a change and opens its pull request. It is safe to repeat, and never opens two.
import type { ChangeRow } from '../domain/projects/change.ts'
import type { PrAnswer, PrPayload, PullRequestRow } from '../domain/projects/pull-request.ts'
import { leavingText, type PrWording } from '../domain/text/pull-request.ts'
import { outputsText } from '../pipeline/phrases/texts.ts'
import { readChanges } from '../runtime/changes/current.ts'
import { Refusal, wrongState } from '../runtime/changes/refusal.ts'
import { changesById } from '../store/changes.ts'
import { pullRequestOf, savePullRequest } from '../store/pull-requests.ts'
import { closeCard } from './cards.ts'
import { failingChecks, type PushCheckParts } from './check.ts'
import type { PullRequest } from './contract.ts'
import { noteSent, preparePush, type Push, type Subject } from './leaving.ts'
import { PrRefusal } from './refusal.ts'
import { type ForgeParts, targetOf } from './target.ts'

export type PublishParts = ForgeParts & PushCheckParts

export interface Published extends Pick<PrAnswer, 'done' | 'url' | 'leaving'> {
  wording: PrWording
}

export async function publish(parts: PublishParts, named: ChangeRow, wish: PrPayload): Promise<Published> {
  const subject = await subjectOf(parts, named, wish)
  const { change, row, target } = subject
  const push = await preparePush(parts, subject)
  const { leaving } = push
  if (wish.preview) return { done: false, url: row.url, leaving, wording: (say) => leavingText(say, leaving) }

  const isPlain =
    leaving.commits.every(({ of }) => of === 'change') && !(leaving.opens && target.onForge?.isGuessed)
  // A repeat after a crash finds its own commit there, and so has less to send than was agreed.
  const isAgreed = wish.agreed ? wish.agreed === leaving.id || (!push.commit && !leaving.opens) : isPlain
  if (!isAgreed) {
    const why: PrWording = (say) => (wish.agreed ? say.movedSince : say.mustAgree(change.run_id))
    throw new PrRefusal((say) => `${leavingText(say, leaving)}\n\n${why(say)}`, leaving)
  }
  if (push.commit) await refuseFailing(parts, subject, push.commit, push.hasOthers)
  if (parts.scram.isOn()) throw new PrRefusal((say) => say.halted)

  row.rounds = wish.rounds ?? row.rounds
  if (push.commit) {
    await noteSent(parts, subject, { commit: push.commit })
    await target.repository.remote.push(target.push, push.commit, change.branch)
  }
  const opened = await openOnce(subject, push)
  if (opened) Object.assign(row, { state: 'open', number: opened.number, url: opened.url })
  await parts.core.database.transaction(async (sql) => {
    // The card that asks whether to discard it is about a pull request that this one replaces.
    if (opened) await closeCard(sql, row)
    await savePullRequest(sql, opened ? { ...row, request: null } : row)
  })
  return { done: true, url: row.url, leaving, wording: outcomeOf(subject, push) }
}

async function refuseFailing(
  parts: PublishParts,
  subject: Subject,
  commit: string,
  hasOthers: boolean,
): Promise<void> {
  const failed = await failingChecks(parts, subject, commit)
  if (failed.length === 0) return
  const { change } = subject
  // As after a conflict, it counts as sent once the user has merged it there by hand.
  if (hasOthers) await noteSent(parts, subject, { commit: change.commit, isHeld: true })
  const why: PrWording = (say) =>
    hasOthers ? say.failsWithOthers(change.run_id, change.branch) : say.fails(change.run_id)
  throw new PrRefusal((say) => `${why(say)}\n\n${outputsText(failed)}`)
}

async function subjectOf(parts: ForgeParts, named: ChangeRow, wish: PrPayload): Promise<Subject> {
  const { core } = parts
  const { project } = await readChanges(parts, named.project_id)
  const [change = named] = await changesById(core.database, [named.run_id])
  const { run_id, project_id, obstacle } = change
  if (project.home) throw new Refusal((say) => say.away(project.name, core.host.name))
  if (change.state !== 'pending') throw wrongState(change)
  if (change.commit === change.onto) throw new Refusal((say) => say.conflicts(run_id, obstacle?.names ?? []))

  const nothing = { number: null, url: null, into_remote: null, request: null, revising: null }
  const fresh: PullRequestRow = {
    ...nothing,
    run_id,
    project_id,
    state: 'pushed',
    rounds: 0,
    sent: [],
    seen: [],
  }
  const row = (await pullRequestOf(core.database, run_id)) ?? fresh
  if (row.state !== 'open') row.into_remote = wish.into ?? null
  const target = await targetOf(parts, project, row.into_remote)
  const { onForge } = target
  if (onForge && !onForge.hasToken) throw new PrRefusal((say) => say.noToken(onForge.host))
  const needed = await changesById(core.database, change.needs)
  const needs = needed.map((each) => ({ run_id: each.run_id, revision: each.revision }))
  return { project, change, needs, row, target }
}

async function openOnce(
  { change: { branch }, target: { onForge } }: Subject,
  { leaving }: Push,
): Promise<PullRequest | null> {
  if (!onForge || !leaving.opens) return null
  const { forge, from } = onForge
  const { repository, ...text } = leaving.opens
  return (
    (await forge.findOpen(repository, { from, branch })) ?? forge.open(repository, { from, branch, ...text })
  )
}

function outcomeOf({ row: { url, rounds } }: Subject, { leaving, commit, hasOthers }: Push): PrWording {
  return (say) => {
    const pushed = url ? say.updated(url) : say.pushedOnly(leaving.branch, leaving.remote)
    const main =
      leaving.opens && url ? say.opened(url) : commit ? pushed : say.upToDate(url ?? leaving.remote)
    return [main, hasOthers && say.withOthers, url && rounds > 0 && say.rounds(rounds)]
      .filter(Boolean)
      .join('\n')
  }
}
