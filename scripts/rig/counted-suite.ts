// A project whose standing suite logs the tree of each of its runs.
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { tailOf } from '../../server/src/runner/spool.ts'
import type { Company } from './company.ts'
import type { Script } from './script.ts'

/** An order reads `Write a b c`, and may end with `, 300 ms apart`. Each word is a task that adds no test. */
const SCRIPT: Script = {
  plan: ({ call, task }) => {
    const [, ids = '', apart = '0'] = /Write ([a-z\d ]+)(?:, (\d+) ms apart)?\./.exec(call.prompt) ?? []
    return { tasks: ids.split(' ').map((id, at) => task(id, { brief: String(at * Number(apart)) })) }
  },
  work: async ({ call, sleep, write }) => {
    await sleep(Number(call.task?.brief))
    write(`${call.task?.id}.txt`)
  },
}

export interface CountedSuite {
  repository: string
  /** The trees that the suite has run on since the last time that this was asked. */
  newRuns(): string[]
  /** Orders these tasks, approves the plan, and gives the id of the run once it is done. */
  complete(tasks: string, apartMs?: number): Promise<number>
}

/** `company` is not yet started. `suite` is what the standing check runs once it has logged its tree. */
export async function countSuite(company: Company, suite = 'true'): Promise<CountedSuite> {
  const [repository, log] = [path.join(company.folder, 'shop'), path.join(company.folder, 'suite-runs')]
  // The sandbox would hide the log.
  company.env.ECHELON_SANDBOX = 'off'
  company.script(SCRIPT)
  await company.start()

  mkdirSync(repository)
  writeFileSync(log, '')
  writeFileSync(path.join(repository, '.gitignore'), '.env\ndist\n')
  const git = execa({ cwd: repository, env: company.env, extendEnv: false })
  await git`git init --initial-branch=main`
  await git`git add .`
  await git`git -c user.name=User -c user.email=user@example.com commit --message=Start`
  await company.cli(['project', 'add', repository], { reject: true })
  const check = `git rev-parse HEAD^{tree} >> ${log} && ${suite}`
  await company.cli(['project', 'set', 'shop', '--check', check, '--copy', '.env'], { reject: true })

  const readNewLines = tailOf(log)
  return {
    repository,
    newRuns: () => [...readNewLines()],
    async complete(tasks, apartMs = 0) {
      const run = await company.complete(`Write ${tasks}, ${apartMs} ms apart.`, { project: 'shop' })
      if (run.status !== 'done') throw new Error(`An order of ${tasks} is ${run.status}: ${run.reason}`)
      return run.id
    },
  }
}
