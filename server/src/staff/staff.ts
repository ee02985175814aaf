// The company's agents. The database is the source, and the folders in the data folder are written from it.
import { hash } from 'node:crypto'
import { join } from 'node:path'
import type { Logger } from 'pino'
import type { Version, VersionSource } from '../domain/agents/agent-rows.ts'
import type { Agent } from '../domain/agents/agent.ts'
import { Problem } from '../domain/problem.ts'
import { type AgentFiles, type StaffChange, type Vetted, type Wanted } from '../domain/agents/staffing.ts'
import type { Home } from '../config/home.ts'
import { inOrder } from '../system/in-order.ts'
import { PRESETS } from '../system/installation.ts'
import { poll } from '../system/poll.ts'
import { insertVersion, latestVersions, lockStaff, staffState } from '../store/agents.ts'
import type { Database, Transaction } from '../store/database.ts'
import { insertAlert } from '../store/messages.ts'
import { agentOf, byId, findAgent, readCharter, readPresets } from './agents.ts'
import { changesNothing, stepOf } from './change.ts'
import { copyOf, ensureCopy, fingerprint, writeRoster } from './copies.ts'
import { checkId, sameFiles, skillsOf } from '../domain/agents/files.ts'
import {
  type Finding,
  signatureOf,
  type AgentFolder,
  agentFoldersIn,
  reconcile,
  stamp,
} from './folder-sync.ts'
import { makeImport } from './import.ts'
import { seedPresets, upgradePresets } from './seed.ts'
import { vet } from './vet.ts'

export interface Staff {
  /** The company's rules, which are put before an agent's instructions in the calls that need them. */
  charter: string
  /** Those at work, in order of id. */
  list(): Agent[]
  retired(): Agent[]
  /** Grows with every change, and is the same on every host that has heard of them all. */
  revision(): number
  /** Calls `listener` after each change. */
  watch(listener: () => void): void
  /** Waits for the changes that the chairman has sent, and takes in those that another host has made. */
  catchUp(): Promise<void>
  /** By id or name, in any case. Finds retired agents too. */
  find(idOrName: string): Agent | undefined
  filesOf(idOrName: string): AgentFiles
  /** Nobody has changed its files since Echelon shipped them. */
  isPreset(id: string): boolean
  /** Changes nothing. */
  vet(wanted: Wanted): Promise<Vetted>
  /** Throws a `Problem`, before it writes anything, if the change is not valid now. */
  apply(sql: Transaction, change: StaffChange, by: 'pm' | 'chairman' | 'ceo'): Promise<void>
  /** Makes every change of the batch that is valid, in one transaction. Safe to repeat. */
  applyImport(batch: string): Promise<{ made: number; refused: number }>
  /** Adopts hand edits, and repairs folders that are behind the database. */
  sync(): Promise<void>
}

const CATCH_UP = { everyMs: 50, slowestMs: 500, withinMs: 15_000 }

export async function openStaff(
  home: Home,
  database: Database,
  log: Logger,
  presets = PRESETS,
): Promise<Staff> {
  const root = join(home.root, 'agents')
  const known = new Map<string, { latest: Version; agent: Agent }>()
  /** How each folder looked, and at which version, when it was last dealt with. */
  const seen = new Map<string, string>()
  const unsent = new Map<string, string>()
  const listeners: (() => void)[] = []
  let versions: Version[] = []
  const revision = (): number => versions.reduce((sum, { version }) => sum + version, 0)
  const agentFor = (version?: Version): Agent | undefined => version && known.get(version.agent_id)?.agent

  /** A disk fault here must not undo a commit. The next `sync` tries again. */
  function tolerate(work: () => void): void {
    try {
      work()
    } catch (error) {
      log.warn({ err: error }, "Could not write an agent's files")
    }
  }

  function take(found: Version[]): void {
    const news = found.filter(({ agent_id, version }) => version > (known.get(agent_id)?.latest.version ?? 0))
    for (const latest of news) {
      known.set(latest.agent_id, { latest, agent: agentOf(latest, copyOf(home, latest)) })
    }
    if (news.length === 0) return
    versions = [...known.values()].map(({ latest }) => latest).toSorted(byId)
    tolerate(() => writeRoster(home, versions))
    const ids = news.map(({ agent_id }) => agent_id)
    tolerate(() => {
      for (const target of agentFoldersIn(root, ids)) if (ids.includes(target.id)) updateFolder(target)
    })
    for (const listener of listeners) listener()
  }

  function updateFolder(target: AgentFolder): Finding {
    const entry = known.get(target.id)
    if (entry) ensureCopy(entry.agent.folder, entry.latest)
    const finding = reconcile(target, entry?.latest)
    if (finding.type === 'set aside') {
      const content = `"${target.id}" changed while its folder held other text. The folder was written again, and what it held is in ${finding.to}.`
      unsent.set(finding.to, content)
    }
    return finding
  }

  async function save(sql: Transaction, change: StaffChange, source: VersionSource): Promise<void> {
    await lockStaff(sql)
    const step = await stepOf(sql, await latestVersions(sql), change)
    if (changesNothing(step)) return
    await insertVersion(sql, step.after, skillsOf(step.after.files), source)
    sql.afterCommit(() => take([step.after]))
  }

  async function adopt(target: AgentFolder, files: AgentFiles): Promise<void> {
    const id = checkId(target.id)
    const edited = known.get(id)?.latest.version
    await database.transaction(async (sql) => {
      await lockStaff(sql)
      const now = findAgent(await latestVersions(sql), id)
      if (now && now.agent_id !== id)
        throw new Problem(`"${id}" already names "${now.agent_id}". Rename the folder.`)
      // A change that came first wins, and sets this edit aside.
      if (now?.version !== edited) return
      sql.afterCommit(() => tolerate(() => stamp(target, files)))
      await save(sql, { action: 'save', id, files }, 'folder')
    })
    log.info({ agent: id }, "Read a hand edit of an agent's folder")
  }

  async function syncFolder(target: AgentFolder): Promise<void> {
    const finding = updateFolder(target)
    const refuse = (problem: string, content: string): void =>
      void unsent.set(
        `${target.id} ${known.get(target.id)?.latest.version} ${content}`,
        `The edit of ${target.folder} is not in use, and stays there for you to correct. ${problem}`,
      )
    if (finding.type === 'unreadable') refuse(finding.problem, finding.problem)
    if (finding.type !== 'edited') return
    await adopt(target, finding.files).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error
      refuse(error.message, fingerprint(finding.files))
    })
  }

  /** A commit whose answer was lost never ran its `afterCommit`, so the revisions are compared. False while a change is due. */
  async function readChanges(): Promise<boolean> {
    const stored = await staffState(database)
    if (stored.revision !== revision()) take(await latestVersions(database))
    return !stored.isChanging
  }

  async function sync(waitForEditor: boolean): Promise<void> {
    await readChanges()
    for (const target of agentFoldersIn(root, [...known.keys()])) {
      const entry = known.get(target.id)
      if (entry) tolerate(() => ensureCopy(entry.agent.folder, entry.latest))
      const signature = signatureOf(target, waitForEditor)
      const look = `${entry?.latest.version} ${signature}`
      if (signature === null || seen.get(target.id) === look) continue
      await syncFolder(target).then(
        () => seen.set(target.id, look),
        (error: unknown) =>
          log.warn({ err: error, agent: target.id }, "Could not bring an agent's folder in step"),
      )
    }
    for (const [cause, content] of unsent) {
      await insertAlert(database, {
        content,
        payload: { kind: 'error' },
        key: `echelon:staff:${hash('sha256', cause)}`,
      })
      unsent.delete(cause)
    }
  }

  const shipped = readPresets(presets, await latestVersions(database))
  take(await database.transaction((sql) => seedPresets(sql, shipped)))
  // Edits made while the server was down come before an upgrade, which must not overwrite them.
  await sync(false)
  take(await database.transaction((sql) => upgradePresets(sql, shipped)))

  return {
    charter: readCharter(presets),
    list: () => versions.flatMap((latest) => (latest.retired ? [] : (agentFor(latest) ?? []))),
    retired: () => versions.flatMap((latest) => (latest.retired ? (agentFor(latest) ?? []) : [])),
    revision,
    watch: (listener) => void listeners.push(listener),
    async catchUp() {
      await poll(readChanges, CATCH_UP)
    },
    find: (idOrName) => agentFor(findAgent(versions, idOrName)),
    filesOf: (idOrName) => findAgent(versions, idOrName)?.files ?? {},
    isPreset: (id) =>
      shipped.some(
        ({ agent_id, files }) => agent_id === id && sameFiles(files, known.get(id)?.latest.files ?? {}),
      ),
    vet: (wanted) => vet(database, versions, wanted),
    apply: save,
    applyImport: (batch) => database.transaction((sql) => makeImport(sql, batch, take)),
    sync: () => inOrder(root, () => sync(true)),
  }
}
