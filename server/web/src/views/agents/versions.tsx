import type { VNode } from 'preact'
import type { StaffRow } from '../../../../src/domain/agents/agent-rows.ts'
import { formatDateTime } from '../../i18n.ts'
import { Files } from '../../staff/Files.tsx'
import { Fold } from '../../ui/Fold.tsx'
import { SteadyButton } from '../../ui/SteadyButton.tsx'
import { nameOf } from '../../words.ts'
import { Loaded } from '../parts/frame.tsx'
import { useStaffChange } from './change.tsx'
import { useFiles, useVersions } from './stored.ts'
import { t } from './words.ts'

export function Versions({ agent }: { agent: StaffRow }): VNode {
  const reading = useVersions(agent.id, agent.version)
  const isCurrent = (version: number): boolean => version === agent.version && !agent.retired
  return (
    <section class="panel v-stack" aria-label={t().versions}>
      <h2>{t().versions}</h2>
      <Loaded reading={reading}>
        {(versions) => (
          <div class="rows">
            {versions.map(({ version, created_at, source, retired }) => (
              <Fold
                key={version}
                summary={
                  <>
                    <span class="grow">
                      <b>{t().version(version)}</b>
                      <small class="muted">
                        {t().source[source]} · {formatDateTime(created_at)}
                      </small>
                    </span>
                    {retired && (
                      <span class="chip" data-tone="warn">
                        {t().retired}
                      </span>
                    )}
                    {isCurrent(version) && (
                      <span class="chip" data-tone="ok">
                        {t().current}
                      </span>
                    )}
                  </>
                }
              >
                <Kept id={agent.id} version={version} current={isCurrent(version)} />
              </Fold>
            ))}
          </div>
        )}
      </Loaded>
    </section>
  )
}

function Kept({ id, version, current }: { id: string; version: number; current: boolean }): VNode {
  const reading = useFiles(id, version)
  const { busy, outcome, apply } = useStaffChange()
  const restore = (): void => apply(t().restoreOrder(nameOf(id), version), { action: 'restore', id, version })
  return (
    <div class="v-stack">
      <Loaded reading={reading}>{({ files }) => <Files files={files} />}</Loaded>
      {outcome}
      {!current && (
        <SteadyButton class="button" disabled={busy} onClick={restore}>
          {t().restore(version)}
        </SteadyButton>
      )}
    </div>
  )
}
