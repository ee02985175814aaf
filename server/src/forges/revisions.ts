// Feedback becomes a proposal, an allowed proposal an order, and the order's revision a push.
import { mapStrings, storable } from '../domain/clean.ts'
import { excerpt } from '../domain/excerpt.ts'
import { textsOf } from '../domain/problem.ts'
import { PrPayload, type PullRequestRow } from '../domain/projects/pull-request.ts'
import { MOST_QUOTES, type Quote } from '../domain/runs/quote.ts'
import { PR_WORDS, prInBoth } from '../domain/text/pull-request.ts'
import { isOver } from '../pipeline/stored/rows.ts'
import { tell } from '../runtime/tell.ts'
import { changesById, liveRunsAbout } from '../store/changes.ts'
import { chairmansLanguage } from '../store/company.ts'
import { Outage, type Transaction } from '../store/database.ts'
import { findMessage, insertOrder, messageWithKey, replyTo } from '../store/messages.ts'
import { findPermission } from '../store/permissions.ts'
import { pullRequestOf, savePullRequest } from '../store/pull-requests.ts'
import { loadRun } from '../store/run-states.ts'
import { ForgeError } from './api.ts'
import { askAbout, closeCard } from './cards.ts'
import type { PullRequest } from './contract.ts'
import { publish, type PublishParts } from './publish.ts'
import type { ForgeParts, OnForge } from './target.ts'

/** Of all the quotes of one proposal, which a message's payload must hold at three bytes a character. */
const QUOTED_CHARACTERS = 50_000

/** All that is new goes in one proposal, so that a review of ten comments is one revision. */
export async function proposeRevision(
  { core }: ForgeParts,
  row: PullRequestRow,
  { forge, repository }: OnForge,
  found: PullRequest,
): Promise<void> {
  const all = await forge.feedback(repository, found)
  const unseen = all.filter(({ key }) => !row.seen.includes(key)).slice(0, MOST_QUOTES)
  if (unseen.length === 0) return
  const next = { ...row, seen: [...row.seen, ...unseen.map(({ key }) => key)] }
  const writers = new Map<string | null, boolean | null>([[null, true]])
  for (const { author } of unseen)
    if (author !== null && !writers.has(author)) writers.set(author, await forge.mayWrite(repository, author))
  const news = unseen.filter(({ isRemark, author }) => !isRemark || writers.get(author) !== false)
  if (news.length === 0) return savePullRequest(core.database, next)
  // The rounds that were allowed do not let a passer-by set a worker going.
  const isTrusted = row.rounds > 0 && news.every(({ author }) => writers.get(author))
  const read: Quote[] = []
  for (const { source, read: text } of news) {
    read.push({
      source,
      text: excerpt(core.redact(await text()), Math.floor(QUOTED_CHARACTERS / news.length)),
    })
  }
  const quoted = mapStrings(read, storable)
  const [run, url, rounds] = [row.run_id, found.url, row.rounds - 1]
  await core.database.transaction(async (sql) => {
    if (!isTrusted)
      return askAbout(sql, next, { topic: 'pr_revision', run, url, round: next.seen.length, quoted })
    const sources = quoted.map(({ source }) => source.slice(0, 200))
    await tell(core, sql, {
      run,
      texts: prInBoth((say) => [say.usesRound(url, rounds), ...sources].join('\n- ')),
    })
    await order(sql, { ...next, rounds }, quoted)
  })
}

async function order(sql: Transaction, row: PullRequestRow, quoted: Quote[]): Promise<void> {
  const key = `pull-request:${row.run_id}:${row.seen.length}`
  const content = PR_WORDS[await chairmansLanguage(sql)].reviseOrder(row.number ?? 0)
  await insertOrder(sql, { key, content, payload: { revises: row.run_id, quoted } })
  await savePullRequest(sql, {
    ...row,
    request: null,
    revising: (await messageWithKey(sql, key))?.id ?? null,
  })
}

/** Acts on the chairman's answer to the pull request's card. */
export function takeAnswer({ core }: ForgeParts, row: PullRequestRow, request: number): Promise<void> {
  return core.database.transaction(async (sql) => {
    const [card, [change]] = [await findPermission(sql, request), await changesById(sql, [row.run_id])]
    const isPending = change?.state === 'pending'
    if (card?.state === 'asked' && isPending) return
    const granted = card?.state === 'granted' && isPending ? card.facts : null
    if (granted?.topic === 'pr_revision')
      return (await liveRunsAbout(sql, row.run_id)).length > 0 ? undefined : order(sql, row, granted.quoted)
    if (granted?.topic === 'pr_closed') {
      const discard = { msg_type: 'control', content: 'discard', run_id: row.run_id, payload: {} } as const
      await insertOrder(sql, { ...discard, key: `pull-request-closed:${request}` })
    }
    await closeCard(sql, row)
    await savePullRequest(sql, { ...row, request: null })
  })
}

/** Only a revision that is proved goes out by itself. */
export async function pushRevision(parts: PublishParts, row: PullRequestRow, message: number): Promise<void> {
  const { core } = parts
  const { database } = core
  const id = (await findMessage(database, message))?.run_id ?? null
  const run = id === null ? null : await loadRun(database, id)
  if (run ? !isOver(run) : !(await replyTo(database, message))) return
  const [change] = await changesById(database, [row.run_id])
  const isProved = run?.context.ending?.status === 'done' && change?.latest_run_id === id
  const news = await (change && isProved
    ? publish(parts, change, PrPayload.parse({})).then(
        ({ wording }) => ({ texts: prInBoth(wording) }),
        (error: unknown) => {
          if (error instanceof Outage || parts.closing.aborted) throw error
          if (error instanceof ForgeError && error.isPassing) throw error
          return { texts: textsOf(error), isFault: true }
        },
      )
    : id !== null && { texts: prInBoth((say) => say.notPushed(id, row.run_id)), isFault: true })
  await database.transaction(async (sql) => {
    await savePullRequest(sql, { ...((await pullRequestOf(sql, row.run_id)) ?? row), revising: null })
    if (news) await tell(core, sql, { ...news, run: id })
  })
}
