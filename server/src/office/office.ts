// What the office's tools work with.
import type { Core } from '../runtime/context.ts'
import type { RunningJobs } from '../runtime/jobs/running.ts'
import type { ScramSwitch } from '../runtime/limits/scram.ts'
import type { Runs } from '../runtime/runs/transition.ts'
import type { Staff } from '../staff/staff.ts'
import type { JobQueue } from '../store/jobs.ts'
import type { ToolPool } from '../tool-servers/pool.ts'
import type { Mailer } from './post.ts'
import type { Waits } from './wait.ts'

export interface Office {
  core: Core
  staff: Staff
  scram: ScramSwitch
  queue: JobQueue
  running: RunningJobs
  mailer: Mailer
  waits: Waits
  runs: Runs
  toolPool: ToolPool
}
