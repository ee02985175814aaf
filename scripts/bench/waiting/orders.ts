// Orders on a real repository, with its real installs and test suite, and an agent that takes no time.
import { appendFileSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { whichCommandSync } from 'which-command'
import { allowListed } from '../../../server/src/domain/environment.ts'
import { type Company, temporaryCompany } from '../../rig/company.ts'
import { median } from '../../rig/figures.ts'
import { cloneInto } from '../../rig/public-clone.ts'
import type { Script } from '../../rig/script.ts'
import type { Subject } from './subjects.ts'

const PROJECT = 'subject'
const TIMED = 5

/** The setup command prints this as its last act, so a log that holds it is an install. */
const MARK = 'the-install-ran'
const INSTALLS = `select distinct logs.id from logs join log_chunks on log_id = logs.id
  where run_id = $1 and kind = 'setup' and log_chunks.lines::text like '%${MARK}%'`

const SCRIPT: Script = {
  plan: ({ fs, folder }) => ({
    tasks: JSON.parse(fs.readFileSync(`${folder}/tasks.json`, 'utf8')) as unknown,
  }),
  work: ({ fs, call }) => {
    const [file = '', line] = call.task?.brief.split('\n') ?? []
    fs.appendFileSync(file, `${line}\n`)
  },
}

export interface Waiting {
  /** Medians, in seconds. */
  suite: number
  order: number
  installs: { oneLine: number; sixTasks: number; changed: number }
}

export async function measureWaiting(
  subject: Subject,
  clones: string[],
  signal: AbortSignal,
): Promise<Waiting> {
  await using company = await temporaryCompany('bench', SCRIPT)
  // An install needs the machine's certificates and proxy, and Python.
  Object.assign(company.env, { ...allowListed(process.env as Record<string, string>, []), ...company.env })
  const python = whichCommandSync('python3', { path: '/usr/bin:/usr/local/bin' })
  if (!python) throw new Error('Install python3 and its venv module.')
  symlinkSync(python, path.join(company.env.PATH ?? '', 'python3'))

  const checkout = path.join(company.folder, PROJECT)
  const inCheckout = execa({ cwd: checkout, env: company.env, extendEnv: false, cancelSignal: signal })
  await cloneInto(checkout, subject, clones)
  await inCheckout`bash -c ${subject.setup}`
  const suite = await medianSeconds(() => inCheckout`bash -c ${subject.suite}`)
  await inCheckout`git clean -dfxq`

  await company.start()
  await company.cli(['project', 'add', checkout])
  const settings = ['--setup', `${subject.setup} && echo ${MARK}`, '--check', subject.suite]
  await company.cli(['project', 'set', PROJECT, ...settings])
  let made = 0
  const change = (count: number): Promise<Ordered> => {
    signal.throwIfAborted()
    const names = Array.from({ length: count }, () => `added${++made}`)
    return order(company, subject, names)
  }

  await change(1)
  const warm: Ordered[] = []
  while (warm.length < TIMED) warm.push(await change(1))
  const six = await change(6)
  appendFileSync(path.join(checkout, subject.manifest), '\n')
  await inCheckout`git -c user.name=Bench -c user.email=bench@example.invalid commit -qam Dependencies`
  const changed = await change(1)
  const oneLine = Math.max(...warm.map(({ installs }) => installs))
  return {
    suite,
    order: median(warm.map(({ seconds }) => seconds)),
    installs: { oneLine, sixTasks: six.installs, changed: changed.installs },
  }
}

interface Ordered {
  /** From the order until it is done, with its plan approved at once. */
  seconds: number
  installs: number
}

/** The first task adds its line to the main module. Any others write a file each, so that none conflict. */
async function order(company: Company, subject: Subject, names: string[]): Promise<Ordered> {
  const tasks = names.map((id, index) => ({
    id,
    title: `Add ${id}`,
    brief: index === 0 ? `${subject.source}\n${subject.line(id)}` : `${id}.txt\n${id}`,
    size: 'S',
    needs: [],
    checks: [index === 0 ? subject.check(id) : `test -f ${id}.txt`],
    criteria: [`${id} is there`],
  }))
  writeFileSync(path.join(company.folder, 'tasks.json'), JSON.stringify(tasks))
  const began = performance.now()
  const { id, status, reason } = await company.complete(`Add ${names.join(', ')}`, { project: PROJECT })
  const seconds = (performance.now() - began) / 1000
  if (status !== 'done') throw new Error(`An order on ${subject.name} ended as ${status}: ${reason}`)
  await company.cli(['accept', String(id)])
  return { seconds, installs: (await company.sql(INSTALLS, [id])).length }
}

async function medianSeconds(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = []
  while (times.length < TIMED) {
    const began = performance.now()
    await work()
    times.push((performance.now() - began) / 1000)
  }
  return median(times)
}
