// `doctor --live`: says what it will cost, asks where there is a terminal, and makes the calls.
import { redactor, secretsIn } from '../../../guards/secrets.ts'
import { catchStopSignals } from '../../../system/stop-signals.ts'
import { EXIT } from '../../exit.ts'
import { canAsk, confirmAfterPause } from '../../terminal/confirm.ts'
import { print, warn } from '../../terminal/print.ts'
import type { Examined } from '../examine.ts'
import type { Finding } from '../finding.ts'
import { costText, targetsOf } from './plan.ts'
import { runLive } from './run.ts'

export async function* examineLive(
  { config, inUse, billings, findings }: Examined,
  { json, yes }: { json?: boolean; yes?: boolean },
): AsyncGenerator<Finding> {
  const targets = await targetsOf(inUse)
  if (!config || targets.length === 0)
    return yield { name: 'live', result: 'fail', detail: 'No call was made, because no model is ready.' }

  const tell = json ? warn : print
  tell(`\n${costText(targets, billings)}\n`)
  if (!yes && !json && canAsk() && !(await confirmAfterPause('Make these calls?')))
    return yield { name: 'live', result: 'note', detail: 'No call was made.' }

  using stop = catchStopSignals()
  const hasSandbox =
    !config.sandbox || findings.some(({ name, result }) => name === 'sandbox' && result === 'ok')
  // A provider may repeat the key that it refuses.
  const redact = redactor([...config.secrets, ...targets.flatMap(({ settings }) => secretsIn(settings.env))])
  for await (const finding of runLive({ config, targets, billings, hasSandbox, signal: stop.signal }))
    yield { ...finding, detail: redact(finding.detail) }
  if (!stop.signal.aborted) return
  process.exitCode = EXIT.interrupted
  yield { name: 'live', result: 'fail', detail: 'It was interrupted before every call was made.' }
}
