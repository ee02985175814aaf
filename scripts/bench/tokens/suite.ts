import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { Option } from 'commander'
import { table } from '../../../server/src/cli/terminal/layout.ts'
import { print } from '../../../server/src/cli/terminal/print.ts'
import { cloneOption } from '../../rig/public-clone.ts'
import { compared } from '../speed/rows.ts'
import type { Figure, Suite } from '../suite.ts'
import { measureIntake } from './history.ts'
import { play } from './play.ts'
import { type Project, PROJECTS } from './projects.ts'
import { measureRequests } from './request.ts'
import { partsOf, type Sent, sizeOf, unchangedShare } from './sizes.ts'

const PARTS = ['orders', 'intake', 'request']
const MOST = { change: 14_000, bug: 28_000, growth: 1.05 }
const PAST_RUNS = [10, 1000]
const REQUEST = {
  show: (bytes: number) => `${(bytes / 1000).toFixed(1)} kB`,
  better: 'smaller',
  target: 8,
} as const

interface Options {
  only: string[]
  clone: string[]
  keep?: string
}

const count = (value: number): string => value.toLocaleString('en')
const percent = (share: number): string => `${Math.floor(share * 100)}%`

export const tokens: Suite = {
  declare(command) {
    command
      .description('the characters that are sent to models, on two real repositories')
      .addOption(new Option('--only <parts...>', 'the parts to measure').choices(PARTS).default(PARTS, 'all'))
      .addOption(cloneOption())
      .option('--keep <folder>', "write each order's requests there")
  },

  async measure(command, signal) {
    const { only, clone: clones, keep } = command.opts<Options>()
    const figures: Figure[] = []
    for (const project of only.includes('orders') ? PROJECTS : [])
      figures.push(...(await orderRows(project, clones, keep, signal)))
    if (only.includes('intake')) figures.push(await intakeRow(keep, signal))
    if (only.includes('request')) figures.push(...(await requestRows(clones, signal)))
    return figures
  },
}

async function orderRows(
  project: Project,
  clones: string[],
  keep: string | undefined,
  signal: AbortSignal,
): Promise<Figure[]> {
  const played = await play(project, clones, signal)
  const { first, second, bug, sentBack } = played
  const name = path.basename(project.name)
  for (const order of ['first', 'second', 'bug', 'sentBack'] as const)
    show(`${name}-${order}`, played[order], keep)
  const total = (what: string, calls: Sent[], most: number): Figure => ({
    name: `${name}: characters for ${what}, in ${calls.length} calls`,
    measured: count(sizeOf(calls)),
    target: `${count(most)} or fewer`,
    met: sizeOf(calls) <= most,
  })
  const share = (what: string, value: number): Figure => ({
    name: `${name}: unchanged prefix, ${what}`,
    measured: percent(value),
    target: '',
    met: null,
  })
  return [
    total("a project's first small change", first, MOST.change),
    total('its second', second, MOST.change),
    total('a small bug fix', bug, MOST.bug),
    share('from one small change to the next', unchangedShare(sentBack.slice(0, second.length), second)),
    share('within a run whose work is sent back once', unchangedShare(sentBack)),
  ]
}

function show(name: string, calls: Sent[], keep: string | undefined): void {
  const rows = calls.map((call) => [call.kind, ...partsOf(call).map(({ length }) => length), sizeOf([call])])
  print(`\n${table([[name, 'schema', 'instructions', 'prompt', 'all'], ...rows])}`, 'dim')
  if (!keep) return
  mkdirSync(keep, { recursive: true })
  const texts = calls.map((call) => [`===== ${call.kind}`, ...partsOf(call)].join('\n\n'))
  writeFileSync(path.join(keep, `${name}.txt`), texts.join('\n\n'))
}

async function intakeRow(keep: string | undefined, signal: AbortSignal): Promise<Figure> {
  const calls = await measureIntake(PAST_RUNS, signal)
  show('past-runs', calls, keep)
  const [few = 0, many = 0] = calls.map((call) => sizeOf([call]))
  return {
    name: `Characters of \`intake\` after ${PAST_RUNS.map(count).toReversed().join(' past runs, beside ')}`,
    measured: count(many),
    peer: count(few),
    ratio: `${(many / few).toFixed(2)}×`,
    target: `within ${MOST.growth}×`,
    met: many <= few * MOST.growth,
  }
}

async function requestRows(clones: string[], signal: AbortSignal): Promise<Figure[]> {
  const project = PROJECTS[0] as Project
  const { inNewProject, inRepository, byDefault } = await measureRequests(project, clones, signal)
  const rows = (where: string, sizes: Record<string, number>): Figure[] =>
    Object.entries(sizes).map(([kind, bytes]) =>
      compared(
        { ...REQUEST, name: `Request of \`${kind}\` ${where}, beside Claude Code's default` },
        bytes,
        byDefault,
      ),
    )
  const withTools = rows(`in ${path.basename(project.name)}, with tools`, { plan: inRepository.plan ?? NaN })
  return [...rows('in a new project', inNewProject), ...withTools]
}
