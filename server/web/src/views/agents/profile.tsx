import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { StaffRow } from '../../../../src/domain/agents/agent-rows.ts'
import { rightsText } from '../../../../src/domain/text/staff.ts'
import { language } from '../../i18n.ts'
import { Ask } from '../../staff/Ask.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { SteadyButton } from '../../ui/SteadyButton.tsx'
import { nameOf, words } from '../../words.ts'
import { Frame } from '../parts/frame.tsx'
import { useStaffChange } from './change.tsx'
import { Instructions } from './instructions.tsx'
import { Versions } from './versions.tsx'
import { t } from './words.ts'

export function Profile({ agent }: { agent: StaffRow }): VNode {
  const [asking, setAsking] = useState<'message' | 'change' | 'retire' | null>(null)
  const retiring = useStaffChange()
  const { id, retired } = agent
  const name = nameOf(id)
  const close = (): void => setAsking(null)
  function retire(): void {
    retiring.apply(t().retireOrder(name), { action: 'retire', id })
    close()
  }
  const buttons = (
    <div class="v-buttons">
      <button class="button primary" onClick={() => setAsking('message')}>
        {t().message}
      </button>
      <button class="button" onClick={() => setAsking('change')}>
        {t().change}
      </button>
    </div>
  )
  return (
    <Frame title={name} summary={agent.role} back={['#/agents', t().title]} controls={!retired && buttons}>
      <p class="v-facts">
        <code>{id}</code>
        <span>{t().rank[agent.rank]}</span>
        {agent.rank === 'worker' && <span>{rightsText(language.value, agent)}</span>}
        {agent.domains.length > 0 && <span>{agent.domains.join(', ')}</span>}
      </p>
      {retired && (
        <p class="callout" data-tone="warn" role="status">
          {t().retiredText}
        </p>
      )}
      <div class="agent-profile">
        <Instructions agent={agent} />
        <div class="v-stack">
          <Versions agent={agent} />
          {!retiring.applied && retiring.outcome}
          {!retired && agent.rank !== 'ceo' && (
            <button class="button quiet retire" disabled={retiring.busy} onClick={() => setAsking('retire')}>
              {t().retire}
            </button>
          )}
        </div>
      </div>
      {asking === 'message' && (
        <Ask
          name={`agent.${id}.message`}
          title={t().messageTitle(name)}
          label={t().message}
          action={t().send}
          draft={(content) => ({ content, agent_id: id })}
          onClose={close}
        />
      )}
      {asking === 'change' && (
        <Ask
          name={`agent.${id}.change`}
          title={t().change}
          label={t().changeLabel}
          action={t().askPm}
          draft={(text) => ({ content: t().changeOrder(name, id, text), payload: { route: 'staffing' } })}
          onClose={close}
        />
      )}
      {asking === 'retire' && (
        <Dialog title={t().retireTitle(name)} onClose={close}>
          <p>{t().retireText}</p>
          <div class="actions">
            <button class="button" onClick={close}>
              {words().back}
            </button>
            <SteadyButton class="button danger" onClick={retire}>
              {t().retire}
            </SteadyButton>
          </div>
        </Dialog>
      )}
    </Frame>
  )
}
