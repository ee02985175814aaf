import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'

const FIRST_LEAD_BYTE = 0xc0

/** From now on, each character of several bytes reaches the client in two packets. */
export function tear(response: ServerResponse): void {
  const [write, end] = [response.write.bind(response), response.end.bind(response)]
  let sent = Promise.resolve()

  function enqueue(text = ''): boolean {
    sent = sent.then(async () => {
      const bytes = Buffer.from(text)
      let start = 0
      for (const [index, byte] of bytes.entries()) {
        if (byte < FIRST_LEAD_BYTE) continue
        write(bytes.subarray(start, (start = index + 1)))
        await sleep(2)
      }
      write(bytes.subarray(start))
    })
    return true
  }

  Object.assign(response, {
    write: enqueue,
    end(text?: string): void {
      enqueue(text)
      void sent.then(() => end())
    },
  })
}
