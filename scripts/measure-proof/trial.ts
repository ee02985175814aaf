// Puts one case through a whole company. The model is scripted: its worker makes the change, and its evaluator passes everything.
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import type { ReportCard } from '../../server/src/domain/company/messages.ts'
import { hasEnded } from '../../server/src/domain/runs/run.ts'
import { shellWords } from '../../server/src/domain/text/shell-words.ts'
import { poll } from '../../server/src/system/poll.ts'
import type { Company } from '../rig/company.ts'
import type { Script } from '../rig/script.ts'
import { until } from '../rig/until.ts'
import { buildRepository, type Case, CHANGE_REF } from './case.ts'

export interface Trial extends Pick<Case, 'group' | 'language' | 'name' | 'situation'> {
  /** `asked`: about its tests or a held file. `stuck`: it went back to its worker until the andon. `unusable`: its check fails. */
  outcome: 'done' | 'unverified' | 'failed' | 'cancelled' | 'asked' | 'stuck' | 'unusable'
  detail: string
}

export const SCRIPT: Script = {
  plan: ({ fs, folder, task }) => {
    const { check, declared } = JSON.parse(fs.readFileSync(`${folder}/case.json`, 'utf8')) as Case
    return { tasks: [task('a', { checks: [check], ...declared })], settings: { checks: [check] } }
  },
  work: ({ fs, folder, sh }) => {
    const { take } = JSON.parse(fs.readFileSync(`${folder}/case.json`, 'utf8')) as { take: string }
    sh(take)
  },
}

let serial = 0

export async function tryCase(company: Company, one: Case): Promise<Trial> {
  const { group, language, name, situation, check, declared } = one
  const about = { group, language, name, situation }
  const project = `case-${++serial}`
  const repository = path.join(company.folder, project)
  if (!(await buildRepository(one, repository, company.env)))
    return { ...about, outcome: 'unusable', detail: '' }

  const take = `git fetch -q ${shellWords([repository])} ${CHANGE_REF} && git read-tree -u --reset FETCH_HEAD`
  writeFileSync(path.join(company.folder, 'case.json'), JSON.stringify({ check, declared, take }))
  const row = { name: project, path: repository, branch: 'main' }
  await company.client().from('projects').insert(row).throwOnError()

  const id = await company.order(one.order, { project })
  await company.decide(id)
  const { status } = await untilSettled(company, id)
  if (hasEnded(status)) {
    const report = (await company.report(id)) as ReportCard
    return { ...about, outcome: status, detail: report.reason }
  }
  const { payload, content } = await company.request(id)
  await company.control('cancel', id)
  await until(async () => (await company.run(id))?.status === 'cancelled')
  return { ...about, outcome: payload.kind === 'andon' ? 'stuck' : 'asked', detail: content }
}

/** A slow suite, run several times, can outlast the rig's usual wait. */
async function untilSettled(company: Company, id: number): ReturnType<Company['settled']> {
  const busy = "select from runs where id = $1 and (status = 'active' or exists (select from engine.inbox))"
  const isIdle = async (): Promise<boolean> => (await company.sql(busy, [id])).length === 0
  await poll(isIdle, { everyMs: 200, signal: company.crashed })
  return company.settled(id)
}
