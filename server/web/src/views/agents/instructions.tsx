import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { AgentFiles } from '../../../../src/domain/agents/staffing.ts'
import { sameFiles } from '../../../../src/domain/agents/files.ts'
import type { StaffRow } from '../../../../src/domain/agents/agent-rows.ts'
import { useDraft } from '../../data/draft.ts'
import { Editor } from '../../staff/Editor.tsx'
import { Files } from '../../staff/Files.tsx'
import { nameOf } from '../../words.ts'
import { Loaded } from '../parts/frame.tsx'
import { useStaffChange } from './change.tsx'
import { useFiles } from './stored.ts'
import { t } from './words.ts'

/** The editor stays open until the server has applied the edit, so a refusal loses nothing. */
export function Instructions({ agent: { id, version, retired } }: { agent: StaffRow }): VNode {
  const reading = useFiles(id, version)
  const { busy, applied, outcome, apply } = useStaffChange()
  const [base, setBase] = useDraft<{ version: number; files: AgentFiles } | null>(`agent.${id}`, null)
  const stored = reading.value
  // The page may have been reloaded while the server applied it.
  const isSaved = !!base && !!stored && stored.version > base.version && sameFiles(stored.files, base.files)
  useEffect(() => {
    if (applied || isSaved) setBase(null)
  }, [applied, isSaved])
  return (
    <section class="panel v-stack" aria-label={t().files}>
      <header class="agent-part">
        <h2>{t().files}</h2>
        {!base && !retired && stored && (
          <button class="button small" onClick={() => setBase(stored)}>
            {t().edit}
          </button>
        )}
      </header>
      {base ? (
        <Editor
          written={base.files}
          onWrite={(files) => setBase({ ...base, files })}
          draft={`agent.${id}`}
          busy={busy}
          onApply={(files) => apply(t().saveOrder(nameOf(id)), { action: 'save', id, files })}
          onBack={() => setBase(null)}
        >
          {base.version !== version && !busy && (
            <p class="callout" data-tone="warn">
              {t().moved}
            </p>
          )}
          {!applied && outcome}
        </Editor>
      ) : (
        <>
          {(applied || busy) && outcome}
          <Loaded reading={reading}>{({ files }) => <Files files={files} open />}</Loaded>
        </>
      )}
    </section>
  )
}
