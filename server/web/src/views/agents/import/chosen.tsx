// The preview of what was chosen, and the button that imports it.
import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import type { Found } from '../../../../../src/domain/agents/collection.ts'
import { planImport } from '../../../../../src/domain/agents/import-plan.ts'
import { messageOf } from '../../../../../src/domain/problem.ts'
import { useReading } from '../../../data/reading.ts'
import { SteadyButton } from '../../../ui/SteadyButton.tsx'
import { Empty, Loaded } from '../../parts/frame.tsx'
import { useStaffChange } from '../change.tsx'
import { Preview } from './preview.tsx'
import { readRefusals, readStaff, stage } from './read.ts'
import { t } from './words.ts'

type Upload = { batch: string } | { problem: string } | 'sending' | null

export function Chosen({ found }: { found: Found[] }): VNode {
  const [replace, setReplace] = useState(false)
  const [upload, setUpload] = useState<Upload>(null)
  const change = useStaffChange()
  const ended =
    change.settled && upload !== null && upload !== 'sending' && 'batch' in upload ? upload.batch : null
  const reading = useReading(
    async (signal) => ({
      ended,
      staff: await readStaff(signal),
      refusals: ended ? await readRefusals(ended, signal) : [],
    }),
    [ended],
  )
  const staff = reading.value?.staff
  const plan = useMemo(() => (staff ? planImport(found, staff, replace) : []), [staff, replace])
  const count = plan.filter((one) => one.change).length
  const isBusy = upload === 'sending' || change.busy || reading.value?.ended !== ended

  function start(): void {
    setUpload('sending')
    stage(plan).then(
      (batch) => {
        setUpload({ batch })
        change.apply(t().order, { action: 'import', batch })
      },
      (error: unknown) => setUpload({ problem: messageOf(error) }),
    )
  }

  if (found.length === 0) return <Empty title={t().none} text={t().noneText} />
  return (
    <Loaded reading={reading}>
      {({ refusals }) => (
        <>
          {(replace || plan.some(({ fate }) => fate === 'differs' || fate === 'retired')) && (
            <label class="import-replace">
              <input type="checkbox" checked={replace} onChange={() => setReplace(!replace)} /> {t().replace}
            </label>
          )}
          {count > 0 ? (
            <SteadyButton class="button primary import-start" disabled={isBusy} onClick={start}>
              {upload === 'sending' ? t().sending : t().start(count)}
            </SteadyButton>
          ) : (
            !change.applied && <p role="status">{t().nothing}</p>
          )}
          {change.outcome}
          {upload !== null && upload !== 'sending' && 'problem' in upload && (
            <p class="callout" role="alert" data-tone="danger">
              {t().failed} {upload.problem}
            </p>
          )}
          {refusals.map(({ id, outcome }) => (
            <p key={id} class="callout plain" data-tone="danger">
              {t().refused} · {id}: {outcome}
            </p>
          ))}
          <Preview plan={plan} />
        </>
      )}
    </Loaded>
  )
}
