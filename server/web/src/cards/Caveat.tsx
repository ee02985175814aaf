import type { VNode } from 'preact'
import type { MessageRow } from '../../../src/domain/company/rows.ts'
import { caveatOf } from '../../../src/domain/shown/run.ts'
import { useChange } from '../change/use-change.ts'
import { company, runsById } from '../data/live.ts'
import { language } from '../i18n.ts'

export function Caveat({ message }: { message: MessageRow }): VNode | null {
  const run = runsById.value.get(message.run_id ?? 0)
  const change = useChange(run?.change_id ?? null)
  const around = { company: company.value, changes: change ? [change] : [] }
  const text = run && caveatOf(language.value, message, run, around)
  return text ? (
    <p class="callout" data-tone="warn">
      {text}
    </p>
  ) : null
}
