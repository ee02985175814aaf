// A user's own agent program, as small as one can be. It asks the scripted model, and speaks the command protocol.
import { execSync } from 'node:child_process'
import { json } from 'node:stream/consumers'

const emit = (line) => process.stdout.write(`${JSON.stringify(line)}\n`)
const call = await json(process.stdin)
const REASONS = { 401: 'auth', 429: 'rate_limit' }

for (;;) {
  const response = await fetch(`${process.argv[2]}/step`, { method: 'POST', body: JSON.stringify(call) })
  if (!response.ok) {
    const retry_at = new Date(Date.now() + 1000 * Number(response.headers.get('retry-after'))).toISOString()
    emit({ type: 'error', reason: REASONS[response.status], message: await response.text(), retry_at })
    break
  }
  // The scripted model answers in the protocol itself, so its bytes reach Echelon as they were cut.
  for await (const bytes of response.body) process.stdout.write(bytes)
  const commands = JSON.parse(response.headers.get('commands'))
  if (commands.length === 0) break
  if (call.writable) for (const command of commands) execSync(command)
}
