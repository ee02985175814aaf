// The server's peak memory on inputs that are far too large, each in a company of its own.
import { print } from '../../server/src/cli/terminal/print.ts'
import type { RunRow } from '../../server/src/domain/company/rows.ts'
import { counted } from '../../server/src/domain/text/numbers.ts'
import { type Company, temporaryCompany } from '../rig/company.ts'
import { peakMebibytesOf } from '../rig/processes.ts'
import type { Script } from '../rig/script.ts'
import { until } from '../rig/until.ts'
import type { Figure, Suite } from './suite.ts'

const TARGET_MB = 400

interface Trial {
  name: string
  script: Script
  /** Says how it ended. */
  play(company: Company): Promise<string>
}

const ORDINARY: Trial = { name: 'A one-file change', script: {}, play: playOrder }

const TRIALS: Trial[] = [
  {
    name: 'A text file of 187 MB in a diff',
    script: { work: ({ sh }) => void sh('seq 100000000 199999999 | head -c 187000000 > a.txt') },
    play: playOrder,
  },
  {
    name: '187 text files of 1 MB in a diff',
    script: {
      work: ({ write }) => {
        for (let n = 0; n < 187; n++) write(n ? `${n}.txt` : 'a.txt', `line ${1000 + n}\n`.repeat(100_000))
      },
    },
    play: playOrder,
  },
  {
    name: 'A reply of 50 MB',
    script: { intake: () => ({ route: 'answer', text: 'word '.repeat(10_000_000) }) },
    play: playOrder,
  },
  {
    name: 'A plan of 500 tasks and 750 million tokens',
    script: {
      plan: ({ task }) => ({ tasks: Array.from({ length: 500 }, (_, n) => task(`t${n}`, { size: 'L' })) }),
    },
    play: playOrder,
  },
  {
    name: 'A check that hangs',
    script: { plan: ({ task }) => ({ tasks: [task('a', { checks: ['test -f a.txt && sleep 600'] })] }) },
    async play(company) {
      await company.stop()
      company.env.ECHELON_CHECK_SECONDS = '2'
      await company.start()
      return playOrder(company)
    },
  },
  { name: 'A payload nested 20,000 deep', script: {}, play: sendDeepPayload },
]

export const limits: Suite = {
  declare(command) {
    command.description("the server's peak memory on oversized diffs, replies, plans and payloads")
  },

  async measure(_, signal) {
    if (process.platform !== 'linux') throw new Error('This suite reads memory from /proc. Run it on Linux.')
    const ordinary = await measure(ORDINARY)
    const figures: Figure[] = []
    for (const trial of TRIALS) {
      signal.throwIfAborted()
      const { megabytes, end } = await measure(trial)
      figures.push({
        name: `${trial.name}: ${end}`,
        measured: `${Math.round(megabytes)} MB`,
        peer: `${Math.round(ordinary.megabytes)} MB`,
        ratio: `${(megabytes / ordinary.megabytes).toFixed(2)}×`,
        target: `under ${TARGET_MB} MB`,
        met: megabytes < TARGET_MB,
      })
    }
    return figures
  },
}

async function measure(trial: Trial): Promise<{ megabytes: number; end: string }> {
  print(trial.name, 'dim')
  await using company = await temporaryCompany('bench', trial.script)
  await company.start()
  const end = await trial.play(company)
  return { megabytes: (peakMebibytesOf(company.pid() ?? NaN) * 2 ** 20) / 1e6, end }
}

const SETTLED = `select runs.status, messages.payload->>'kind' as card, messages.payload->>'cause' as cause
  from runs left join messages on requests @> to_jsonb(messages.id)
  where runs.id = $1 and runs.status not in ('queued', 'active') and not exists (select from engine.inbox)`

interface Settled extends Pick<RunRow, 'status'> {
  card: string | null
  cause: string | null
}

/** Approves every card but an andon, so that an oversized file goes as far as a chairman can send it. */
async function playOrder(company: Company): Promise<string> {
  const run = await company.order()
  for (;;) {
    const { status, card, cause } = await until(async () => (await company.sql<Settled>(SETTLED, [run]))[0], {
      timeoutMs: 600_000,
    })
    if (card === null) return `${status}, with ${await filesIn(company, run)} delivered`
    if (card === 'andon') return `andon, ${cause}`
    await company.decide(run)
  }
}

async function filesIn(company: Company, run: number): Promise<string> {
  const { length } = await company.sql('select from diffs where run_id = $1', [run])
  return counted(length, 'file')
}

async function sendDeepPayload(company: Company): Promise<string> {
  const key = company.keys().secretKey
  const response = await fetch(`${company.url}/rest/v1/messages`, {
    method: 'POST',
    headers: { apikey: key, authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: `{"content":"Hi","payload":{"deep":${'['.repeat(20_000)}${']'.repeat(20_000)}}}`,
  })
  return `status ${response.status}`
}
