import type { VNode } from 'preact'
import type { ActionCard } from '../../../src/domain/company/messages.ts'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import { outgoingText } from '../../../src/domain/text/review.ts'
import { splitHeadline } from '../message-text.ts'
import { dictionary, language } from '../i18n.ts'
import { Command } from '../ui/Command.tsx'
import { Facts } from '../ui/Facts.tsx'
import { named } from '../data/shown.ts'
import { StateChip } from '../ui/StateChip.tsx'
import { nameOf } from '../words.ts'
import { Changes } from './Changes.tsx'

const t = dictionary({
  en: {
    warning: 'SIL 4. This runs once, with your credentials, and may be impossible to undo.',
    by: 'Asked by',
    commit: 'Commit',
    outgoing: 'What would go out',
    read: 'Read the diff',
    same: 'No file differs.',
    unknown: 'What would go out could not be worked out. Read this commit in your repository.',
  },
  ko: {
    warning: 'SIL 4. 회장님의 자격 증명으로 한 번 실행하며, 되돌리지 못할 수 있습니다.',
    by: '요청자',
    commit: '커밋',
    outgoing: '내보낼 내용',
    read: '변경 내용 보기',
    same: '달라진 파일이 없습니다.',
    unknown: '내보낼 내용을 확인하지 못했습니다. 저장소에서 이 커밋을 직접 확인해 주세요.',
  },
})

export function ActionCommand({ card }: { card: ActionCard }): VNode {
  return (
    <>
      <ul class="commands">
        <li>
          <Command text={card.command} />
        </li>
      </ul>
      <p class="callout" data-tone="danger">
        {t().warning}
      </p>
    </>
  )
}

export function Action({ card, message }: { card: ActionCard; message: MessageRow }): VNode {
  const [, more] = splitHeadline(card.reason)
  return (
    <>
      {more && <p class="plain">{more}</p>}
      <ActionCommand card={card} />
      <Outgoing card={card} request={message.id} />
      <Facts
        layout="figures"
        rows={[
          [t().by, nameOf(card.by)],
          [t().commit, card.commit && <code>{card.commit.slice(0, 10)}</code>],
        ]}
      />
      <p>
        {card.evidence && <StateChip shown={named(card.status)} />} {card.reasons[language.value]}
      </p>
    </>
  )
}

function Outgoing({
  card: { outgoing, commit },
  request,
}: {
  card: ActionCard
  request: number
}): VNode | null {
  if (!commit) return null
  if (!outgoing) return <p class="muted">{t().unknown}</p>
  const view = `#/changes/action/${request}`
  return (
    <Changes title={t().outgoing} view={view} changes={outgoing.changes} count={outgoing.count}>
      <p class="plain">
        {outgoingText(language.value, outgoing)}{' '}
        {outgoing.count > 0 ? <a href={view}>{t().read}</a> : t().same}
      </p>
    </Changes>
  )
}
