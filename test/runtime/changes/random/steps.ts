// The server's steps on changes, in a process that a test can hold up or kill. argv[2] is its database.
import { subscribe } from 'node:diagnostics_channel'
import { EventEmitter } from 'node:events'
import { existsSync, rmSync, writeSync } from 'node:fs'
import { loadConfig } from '../../../../server/src/config/config.ts'
import { commitTask } from '../../../../server/src/runtime/changes/commit.ts'
import { readChanges } from '../../../../server/src/runtime/changes/current.ts'
import { catchUp, deliver } from '../../../../server/src/runtime/changes/deliver.ts'
import { settle } from '../../../../server/src/runtime/changes/settle.ts'
import { openTaskWorktree, repositoryOf } from '../../../../server/src/runtime/projects/folders.ts'
import { openProject } from '../../../../server/src/runtime/runs/open-project.ts'
import { openDatabase } from '../../../../server/src/store/database.ts'
import { openWorkspace } from '../../../../server/src/workspace/workspace.ts'
import { applyEdits } from './edits.ts'

let [points, holdAt] = [0, 0]
const [parent, never] = [process.ppid, new Int32Array(new SharedArrayBuffer(4))]
const running = new Set<any>()

/** Before each git process and each transaction. A hold names the gits that are running, and lasts until there is a file `go`. */
function point() {
  if (++points !== holdAt) return
  writeSync(1, `${JSON.stringify([...running].flatMap(({ pid }) => pid ?? []))}\n`)
  while (!existsSync('go') && process.ppid === parent) Atomics.wait(never, 0, 0, 10)
  rmSync('go')
}

subscribe('child_process', ({ process: child }: any) => {
  point()
  running.add(child.once('exit', () => running.delete(child)))
})

const config = loadConfig()
const opened = openDatabase(process.argv[2])
const database = { ...opened, transaction: (work) => (point(), opened.transaction(work)) }
const host = { name: 'test', hasPeers: false }
const core: any = { config, database, host, redact: (text) => text, signals: new EventEmitter() }
const workspace = openWorkspace(config.home, config.gitEnv)
const parts: any = { core, workspace, quoteIssues: async () => [] }

const STEPS = {
  look: ({ project }) => readChanges(parts, project).then(() => null),
  open_project: ({ run }) => openProject(parts, run),
  async work({ run, step, edits }) {
    const [repository, task] = [repositoryOf(workspace, run), run.tasks.find(({ key }) => key === step.task)]
    applyEdits((await openTaskWorktree(repository, run, task)).path, edits)
    return commitTask(repository, run, task, {})
  },
  catch_up: ({ run, step }) => catchUp(parts, run, step.commit),
  deliver: ({ run }) => deliver(parts, run),
  settle: ({ project, request }) => settle(parts, { log: { warn() {} } } as any, project, request),
}

async function perform({ name, input, hold }) {
  ;[points, holdAt] = [0, hold]
  const ended = await STEPS[name](input).then(
    (result) => ({ result }),
    (error) => ({ error: error.stack, isRefusal: ['Problem', 'Refusal'].includes(error.constructor.name) }),
  )
  holdAt = 0
  process.send({ ...ended, points })
}

process.on('disconnect', () => process.exit())
process.on('message', (message: any) => void perform(message))
