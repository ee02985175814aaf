import type { VNode } from 'preact'
import { DialogButton } from '../ui/DialogButton.tsx'
import { lazy } from '../ui/lazy.tsx'
import { t } from './words.ts'

const PullRequestDialog = lazy(async () => (await import('./PullRequestDialog.tsx')).PullRequestDialog)

export function PullRequestButton({ run, disabled }: { run: number; disabled: boolean }): VNode {
  return (
    <DialogButton label={t().pullRequest} disabled={disabled}>
      {(close) => <PullRequestDialog run={run} onClose={close} />}
    </DialogButton>
  )
}
