// Inside a runner: starts a project's `run` command, and opens what it serves.
// The browser is in the command's own sandbox, so a page reaches no more than the command does.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { plainText } from '../../domain/excerpt.ts'
import { messageOf } from '../../domain/problem.ts'
import type { CheckResult } from '../../domain/runs/check.ts'
import { type Sighting, sighting } from '../../domain/runs/launch.ts'
import { shellWords } from '../../domain/text/shell-words.ts'
import { type Attended, type CommandOptions, runCommand } from '../../sandbox/command.ts'
import { portsOf } from '../../system/listening.ts'
import { MARK, processesUnder } from '../../system/processes.ts'
import type { Launching } from '../contract.ts'
import { connect } from './devtools.ts'
import { visit } from './page.ts'

/** `quiet`: with no port and no output for this long, it is no server. `ports`: for its other ports to open. */
const WAIT_MS = { starting: 120_000, quiet: 15_000, ports: 1500, answer: 60_000, look: 200 }
const MOST_PORTS = 4

const PRINTED_ADDRESS =
  /\b(https?):\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d+)(\/[\w./~?=&%#-]*[\w/])?/g
const USAGE = /^\s*usage\b|--help\b/im
/** A screen, Docker or a service that the sandbox does not reach. */
const LACKING =
  /(open|connect to) (X )?display|\$DISPLAY|Missing X server|No available video device|Docker daemon|docker\.sock|ECONNREFUSED|Connection refused/i

const BROWSER_FLAGS = `--headless --remote-debugging-pipe --no-first-run --disable-gpu --disable-dev-shm-usage
  --disable-background-networking --disable-component-update --disable-breakpad --allow-insecure-localhost
  --hide-scrollbars --mute-audio --use-mock-keychain --password-store=basic`.split(/\s+/)

export async function launch(
  launching: Launching,
  options: CommandOptions,
  mark: string,
  signal: AbortSignal,
): Promise<Sighting> {
  const own = `${mark}-${randomUUID()}`
  let seen: Sighting | undefined
  const result = await runCommand(
    scriptOf(launching, options, own),
    {
      ...options,
      env: { ...options.env, BROWSER: 'none' },
      timeoutMs: 3 * WAIT_MS.starting + options.timeoutMs,
    },
    mark,
    signal,
    async (command) => {
      const found = await watch(launching, command, own, Math.min(options.timeoutMs, WAIT_MS.starting))
      // A request may have crashed it, and its exit then says more than the page.
      await sleep(WAIT_MS.look, null, { signal: command.ended })
      seen = found
    },
  )
  if (!seen) return afterExit(result)
  if (seen.output) options.onOutput?.(`${seen.output}\n`, 'browser')
  return { ...seen, output: [result.output, seen.output].filter(Boolean).join('\n\n') }
}

/** The browser waits for a line on its pipe, so it costs nothing for a program that serves no page. */
function scriptOf(
  { command, browser, file }: Launching,
  { confinement }: CommandOptions,
  mark: string,
): string {
  // Chromium's own sandbox works neither inside another one, nor for root.
  const flags = confinement || process.getuid?.() === 0 ? [...BROWSER_FLAGS, '--no-sandbox'] : BROWSER_FLAGS
  const folders = ['HOME', 'XDG_CACHE_HOME'].map((name) => `${name}="$TMPDIR"`).join(' ')
  const open = `${folders} ${shellWords([browser ?? '', ...flags])} --user-data-dir="$TMPDIR"/browser`
  return [
    browser ? `(read -r _ <&3 && ${open}; printf '\\0' >&4) >/dev/null 2>&1 &` : '',
    'exec 3<&- 4>&-',
    file ? 'read -r _' : `${MARK}=${mark} "$BASH" -c ${shellWords([command])}`,
    'exit $?',
  ].join('\n')
}

async function watch(
  launching: Launching,
  command: Attended,
  mark: string,
  limitMs: number,
): Promise<Sighting> {
  const urls = launching.file
    ? [launching.file]
    : addressesOf(await awaitPorts(command, mark, limitMs), command)
  if (urls.length === 0) return sighting('running')
  if (!launching.browser) return sighting('no_browser')
  try {
    const [toBrowser, fromBrowser] = command.pipes
    toBrowser.write('\n')
    const browser = connect(toBrowser, fromBrowser, Math.min(limitMs, WAIT_MS.answer))
    const emptyTab = await browser.openTab()
    const seen: Sighting[] = []
    for (const url of urls) {
      const one = await visit(browser, emptyTab, url)
      if (one.images.length > 0) return one
      seen.push(one)
    }
    return seen.find(({ outcome }) => outcome !== 'answers') ?? sighting('answers')
  } catch (error) {
    return sighting('browser_failed', messageOf(error))
  }
}

export async function awaitPorts(
  command: Attended,
  mark: string,
  limitMs: number,
  quietMs: number = WAIT_MS.quiet,
): Promise<number[]> {
  const deadline = Date.now() + limitMs
  let [ports, state, since]: [number[], string, number] = [[], '', Date.now()]
  while (Date.now() < deadline && Date.now() - since < (ports.length > 0 ? WAIT_MS.ports : quietMs)) {
    await sleep(WAIT_MS.look, null, { signal: command.ended })
    const pids = await processesUnder(mark)
    ports = portsOf(pids)
    // A build that prints nothing still starts one process after another.
    const now = ports.length > 0 ? ports.join() : `${command.output().length} ${pids.join()}`
    if (now !== state) [state, since] = [now, Date.now()]
  }
  return ports
}

/** Only ports that the command itself listens on. Those that it printed come first, with their paths. */
export function addressesOf(ports: number[], command: Attended): string[] {
  const printed = [...plainText(command.output()).matchAll(PRINTED_ADDRESS)]
  const ranked = new Set([
    ...printed.map(([, , port]) => Number(port)),
    command.port,
    ...ports.toSorted((a, b) => a - b),
  ])
  return [...ranked]
    .filter((port) => ports.includes(port))
    .slice(0, MOST_PORTS)
    .map((port) => {
      const [, scheme = 'http', , path = '/'] = printed.find((match) => Number(match[2]) === port) ?? []
      return `${scheme}://localhost:${port}${path}`
    })
}

function afterExit({ exit, output }: CheckResult): Sighting {
  if (exit === 0 || ([1, 2, 64].includes(Number(exit)) && USAGE.test(output)))
    return sighting('ended', output)
  return sighting(exit === 'unstarted' || LACKING.test(output) ? 'not_started' : 'crashed', output)
}
