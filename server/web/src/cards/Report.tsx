import type { VNode } from 'preact'
import type { ReportCard } from '../../../src/domain/company/messages.ts'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import { showEnding } from '../../../src/domain/shown/ending.ts'
import { withSpending } from '../../../src/domain/shown/figures.ts'
import { ChangeActions } from '../change/ChangeActions.tsx'
import { ChangeFacts } from '../change/ChangeFacts.tsx'
import { changeOf, useChange } from '../change/use-change.ts'
import { runningCalls, runsById } from '../data/live.ts'
import { costOf } from '../data/shown.ts'
import { dictionary, formatDuration, formatTime, formatTokens, language } from '../i18n.ts'
import { Markdown } from '../markdown/Markdown.tsx'
import { ReplyLine } from '../run/ReplyLine.tsx'
import { Command, CopyableCommand } from '../ui/Command.tsx'
import { Facts } from '../ui/Facts.tsx'
import { Icon, type IconName } from '../ui/Icon.tsx'
import { lazy } from '../ui/lazy.tsx'
import { type Tone, words } from '../words.ts'
import { Bugfix } from './Bugfix.tsx'
import { ReportedFiles } from './Changes.tsx'
import { Evidence } from './Evidence.tsx'
import { FileNotes } from './FileNotes.tsx'
import { Findings } from './Findings.tsx'
import { Screenshots } from './Screenshots.tsx'
import { Opening, Requirements } from './Proof.tsx'

const TryIt = lazy(async () => (await import('../change/TryIt.tsx')).TryIt)

const t = dictionary({
  en: {
    name: 'Report',
    where: 'Where it is',
    run: 'Run it',
    merge: 'Merge it',
    branch: 'Branch',
    time: 'Time',
    fixes: 'Auto-fixes',
  },
  ko: {
    name: '보고',
    where: '결과물 위치',
    run: '실행 방법',
    merge: '병합 명령',
    branch: '브랜치',
    time: '소요 시간',
    fixes: '자동 수정',
  },
})

const ICONS: Partial<Record<Tone, IconName>> = { ok: 'check', warn: 'warning', danger: 'cross' }

/** The verdict and the evidence are the server's. Only the summary is an agent's. */
export function Report({ message }: { message: MessageRow }): VNode {
  const card = message.payload as ReportCard
  // A report from before there were changes names none, though its run may have one.
  const change = useChange(card.change?.run_id ?? null) ?? changeOf(message.run_id)
  const mayMerge = (change?.state ?? 'pending') === 'pending' && change?.obstacle?.cause !== 'conflict'
  const { branch, commit } = change ?? card
  const verdict = showEnding(language.value, card, change)
  const spent = withSpending(card, runsById.value.get(message.run_id ?? 0), runningCalls.value)
  const hasFailed = [...card.checks, ...card.actions].some(({ outcome }) => outcome === 'failed')
  const copyable = (text: string | null): VNode | null => (text ? <CopyableCommand text={text} /> : null)
  return (
    <article class="card report" data-tone={verdict.tone} aria-label={t().name}>
      <header class="verdict">
        <span class="verdict-icon">
          <Icon name={ICONS[verdict.tone] ?? 'dash'} />
        </span>
        <h2>{verdict.label}</h2>
        <time dateTime={message.created_at}>{formatTime(message.created_at)}</time>
        <p class="plain">{card.reasons?.[language.value] ?? card.reason}</p>
      </header>
      <div class="card-body">
        <ReplyLine message={message} />
        {hasFailed && <Evidence card={card} />}
        <Opening opening={card.opening} />
        {card.summary && <Markdown text={card.summary} />}
        <Bugfix fix={card.bugfix} ended />
        <Screenshots launch={card.launch} />
        <Findings findings={card.findings} />
        <FileNotes notes={card.file_notes} />
        <Requirements card={card} />
        {!hasFailed && <Evidence card={card} />}
        <Facts
          layout="pairs"
          rows={[
            [t().where, card.branch && copyable(card.workspace)],
            [t().merge, mayMerge && copyable(card.merge_command)],
            [t().run, copyable(card.run_command)],
            [
              t().branch,
              mayMerge && !card.kept?.length && branch && (
                <Command text={commit ? `${branch} @ ${commit.slice(0, 10)}` : branch} />
              ),
            ],
          ]}
        />
        <ReportedFiles run={message.run_id} card={card} />
        {change && (
          <section class="change">
            <ChangeFacts change={change} />
            {card.run_command && change.latest_run_id === message.run_id && <TryIt change={change} />}
            <ChangeActions change={change} shown={card.change?.revision ?? 1} />
          </section>
        )}
        <Facts
          layout="figures"
          rows={[
            [t().time, formatDuration(card.seconds)],
            [words().tokens, formatTokens(spent.tokens)],
            [words().cost, costOf(spent)],
            [t().fixes, card.auto_fixes],
          ]}
        />
      </div>
    </article>
  )
}
