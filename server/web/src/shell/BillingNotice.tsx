import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { billingLines } from '../../../src/domain/text/billing.ts'
import { company } from '../data/live.ts'
import { storageKey } from '../data/storage.ts'
import { language } from '../i18n.ts'
import { Icon } from '../ui/Icon.tsx'
import { words } from '../words.ts'

const KEY = storageKey('billing-read')

const closed = signal(localStorage.getItem(KEY))

/** Names the calls that cost money as they go. Once closed, it returns when it has something else to say. */
export function BillingNotice(): VNode | null {
  const billing = company.value?.billing ?? []
  const metered = billing.filter((each) => /^(key|account|cloud)$/.test(each.payer) || each.creditsUntil)
  const said = billingLines('en', metered).join('\n')
  if (metered.length === 0 || said === closed.value) return null

  function close(): void {
    localStorage.setItem(KEY, said)
    closed.value = said
  }

  return (
    <div data-tone="neutral" class="hold">
      <p class="plain" tabIndex={0}>
        {billingLines(language.value, metered).join('\n')}
      </p>
      <button class="button quiet small" aria-label={words().close} onClick={close}>
        <Icon name="cross" />
      </button>
    </div>
  )
}
