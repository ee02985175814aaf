// How long a committed row takes to reach the screen, and how much JavaScript a first visit costs.
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import type { Page } from 'playwright-core'
import { launchBrowser, visitPage } from '../rig/browser.ts'
import { parseCount } from '../rig/command-line.ts'
import { temporaryCompany } from '../rig/company.ts'
import { median, percentile } from '../rig/figures.ts'
import { connectTo, type Server } from '../rig/server.ts'
import { until } from '../rig/until.ts'
import type { Figure, Suite } from './suite.ts'

const WARM_UP = 10
const TARGET_MS = 50
const TARGET_KB = 200

/** Notes when the frame with each row's text has been rendered. A task queued from a frame runs after it. */
const WATCH = `{
  const seen = new Set()
  window.drawn = {}
  new MutationObserver((changes) => {
    const text = changes.flatMap(({ addedNodes }) => [...addedNodes].map((node) => node.textContent)).join(' ')
    for (const [row] of text.matchAll(/row-\\d+-end/g)) {
      if (seen.has(row)) continue
      seen.add(row)
      requestAnimationFrame(() => setTimeout(() => (drawn[row] = Date.now())))
    }
  }).observe(document.body, { childList: true, subtree: true })
}`

const SCRIPTS = `performance.getEntriesByType('resource').map(({ name }) => name).filter((name) => name.endsWith('.js'))`

export const page: Suite = {
  declare(command) {
    command
      .description("the time from a committed row to the screen, and the first load's JavaScript")
      .option('--rows <number>', 'how many rows to time', parseCount, 100)
  },

  async measure(command, signal) {
    const { rows } = command.opts<{ rows: number }>()
    if (rows === 0) throw new Error('--rows must be at least 1.')
    await using company = await temporaryCompany('bench', {})
    await using browser = await launchBrowser()
    await company.start()
    const tab = await visitPage(browser, company)
    await tab.getByRole('textbox').waitFor()
    await tab.waitForLoadState('networkidle')
    const size = await measureScripts(tab)
    return [await measureDelay(company, tab, rows, signal), size]
  },
}

async function measureScripts(tab: Page): Promise<Figure> {
  const urls = await tab.evaluate<string[]>(SCRIPTS)
  const sizes = await Promise.all(urls.map(async (url) => gzipSync(await (await fetch(url)).bytes()).length))
  const kB = sizes.reduce((sum, size) => sum + size) / 1000
  return {
    name: 'JavaScript of the first load',
    measured: `${kB.toFixed(1)} kB with gzip`,
    target: `under ${TARGET_KB} kB`,
    met: kB < TARGET_KB,
  }
}

async function measureDelay(server: Server, tab: Page, rows: number, signal: AbortSignal): Promise<Figure> {
  const heard = new Map<string, number>()
  const [toScreen, toBare]: [number[], number[]] = [[], []]
  const bare = server.client()
  const database = await connectTo(server.keys().dbUrl)
  try {
    const channel = bare
      .channel('bench')
      .on<{ content: string }>(
        'postgres_changes',
        { event: 'INSERT', schema: 'public', table: 'messages' },
        (change) => heard.set(change.new.content, Date.now()),
      )
      .subscribe()
    await until(() => channel.state === 'joined')
    await tab.evaluate(WATCH)
    for (let index = 0; index < WARM_UP + rows; index++) {
      const text = `row-${index}-end`
      await database.query('begin')
      await database.query("insert into messages (msg_type, content) values ('agent_message', $1)", [text])
      const committed = Date.now()
      await database.query('commit')
      // Asking the browser sooner would slow what is being timed. The pause varies, to meet every phase of a frame.
      await sleep(100 + (index % 17), undefined, { signal })
      const drawn = await until(() => tab.evaluate<number | undefined>(`drawn['${text}']`))
      const received = await until(() => heard.get(text))
      if (index < WARM_UP) continue
      toScreen.push(drawn - committed)
      toBare.push(received - committed)
    }
  } finally {
    await Promise.all([database.end(), bare.removeAllChannels()])
  }
  const ratio = (median(toScreen) / median(toBare)).toFixed(1)
  return {
    name: 'Committed row to screen',
    measured: `${spread(toScreen)}; ${ratio} × a bare subscriber (${spread(toBare)})`,
    target: `median under ${TARGET_MS} ms`,
    met: median(toScreen) < TARGET_MS,
  }
}

function spread(times: number[]): string {
  return `median ${median(times)} ms, p95 ${percentile(times, 95)} ms`
}
