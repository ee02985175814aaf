import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { type Draft, send, type Sent } from '../data/send.ts'
import { dictionary } from '../i18n.ts'

const t = dictionary({
  en: {
    unknown: 'The server did not answer, so this may not have taken effect. Try again.',
    refused: 'Refused:',
  },
  ko: {
    unknown: '서버가 응답하지 않아 반영되지 않았을 수 있습니다. 다시 시도해 주세요.',
    refused: '거부됨:',
  },
})

interface Sending {
  busy: boolean
  fault: VNode | null
  /** True once it is stored. */
  submit: (draft: Draft) => Promise<boolean>
}

/** Sends a decision or a control now, or says that it could not. */
export function useSending(): Sending {
  const [state, setState] = useState<Sent | 'busy' | null>(null)
  const failed = state !== null && state !== 'busy' && state.outcome !== 'stored'
  return {
    busy: state === 'busy',
    fault: failed ? (
      <p class="fault" role="alert">
        {state.outcome === 'refused' ? `${t().refused} ${state.reason}` : t().unknown}
      </p>
    ) : null,
    async submit(draft) {
      setState('busy')
      const sent = await send(draft)
      setState(sent)
      return sent.outcome === 'stored'
    },
  }
}
