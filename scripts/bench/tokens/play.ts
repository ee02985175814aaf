// Gives a project's orders to a company whose agents are a `command` program that records its requests.
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { type Company, temporaryCompany } from '../../rig/company.ts'
import { cloneInto } from '../../rig/public-clone.ts'
import type { LoggedCall, Script } from '../../rig/script.ts'
import type { Bug, Change, Edit, Project } from './projects.ts'
import { repliesTo } from './replies.ts'

export interface Played {
  /** The project's first order, whose plan proposes its settings. */
  first: LoggedCall[]
  second: LoggedCall[]
  bug: LoggedCall[]
  /** The first change again, which its evaluator refuses once. */
  sentBack: LoggedCall[]
}

interface Lines {
  replies: Record<string, object>
  edits: Edit[]
  /** The evaluator refuses work while this file is missing. */
  refusesUntil: string | null
}

const say: Script[string] = ({ call, folder, fs }) => {
  const { replies, edits, refusesUntil } = JSON.parse(
    fs.readFileSync(`${folder}/lines.json`, 'utf8'),
  ) as Lines
  const isRepair = call.kind === 'work' && fs.existsSync(`${folder}/refused`)
  for (const [file, from, to] of call.kind === 'work' && !isRepair ? edits : [])
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to))
  if (isRepair && refusesUntil) fs.writeFileSync(refusesUntil, 'The change is described here.\n')
  if (call.kind !== 'evaluate' || !refusesUntil || fs.existsSync(refusesUntil))
    return replies[`${call.kind} ${call.agent}`] ?? replies[call.kind]
  fs.writeFileSync(`${folder}/refused`, '')
  return { pass: false, findings: [`The change is not described. Add ${refusesUntil}.`] }
}

const KINDS = ['intake', 'diagnosis', 'remedies', 'choice', 'plan', 'work', 'evaluate']

/** It becomes the project "subject". */
export async function addProject(company: Company, project: Project, clones: string[]): Promise<string> {
  const folder = path.join(company.folder, 'subject')
  await cloneInto(folder, project, clones)
  await company.cli(['project', 'add', folder], { reject: true })
  return folder
}

async function linkPython({ folder }: Company): Promise<void> {
  const found = await execa('python3', ['-c', 'import sys, pytest; print(sys.executable)'], { reject: false })
  if (found.failed) throw new Error('This benchmark needs python3 on PATH, with pytest 9 or later.')
  symlinkSync(found.stdout, path.join(folder, 'bin', 'python3'))
}

export async function play(project: Project, clones: string[], signal: AbortSignal): Promise<Played> {
  await using company = await temporaryCompany('bench', Object.fromEntries(KINDS.map((kind) => [kind, say])))
  if (project.needsPytest) await linkPython(company)
  await company.start()
  const folder = await addProject(company, project, clones)

  /** The first change is discarded, so that it can be ordered again. The others are accepted. */
  async function give(change: Change | Bug, more: Partial<Lines> = {}): Promise<LoggedCall[]> {
    signal.throwIfAborted()
    const before = company.calls().length
    const replies = repliesTo(change, before === 0 ? project.settings : undefined)
    const lines: Lines = { replies, edits: change.edits, refusesUntil: null, ...more }
    writeFileSync(path.join(company.folder, 'lines.json'), JSON.stringify(lines))
    const { id, status, reason } = await company.complete(change.order, { project: 'subject' })
    if (status !== 'done') throw new Error(`"${change.title}" is ${status} on ${project.name}: ${reason}`)
    await company.cli([change === project.changes[0] ? 'discard' : 'accept', String(id)], { reject: true })
    return company.calls().slice(before)
  }

  const first = await give(project.changes[0])
  const second = await give(project.changes[1])
  const [file, from, to] = project.bug.fault
  writeFileSync(path.join(folder, file), readFileSync(path.join(folder, file), 'utf8').replace(from, to))
  const author = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com']
  await execa('git', ['-C', folder, ...author, 'commit', '--quiet', '-am', 'Simplify'], {
    env: company.env,
    extendEnv: false,
  })
  const bug = await give(project.bug)
  return { first, second, bug, sentBack: await give(project.changes[0], { refusesUntil: 'NOTE.md' }) }
}
