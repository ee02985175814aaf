// Runs the one preview that this host's row asks for, and stops it when it is no longer wanted.
import { isDropped } from '../../domain/projects/change.ts'
import { closeLogs } from '../../store/logs.ts'
import {
  closeLeftPreviews,
  type LivePreview,
  livePreviewOn,
  type Stop,
  stopPreviews,
} from '../../store/previews.ts'
import { repeat, warning } from '../../system/coalesce.ts'
import { type PreviewParts, runPreview } from './run.ts'

/** How often a preview that runs is compared with its change. With none, nothing is read. */
const LOOK_MS = { embedded: 500, hosted: 3000 }

interface Running {
  job: string
  control: AbortController
  done: Promise<unknown>
  /** Set once it has ended by itself. */
  stop?: Stop
  /** The devices that were signed in, any of which may have its link. */
  devices: string[]
}

export async function openPreviews(parts: PreviewParts): Promise<{ close(): Promise<void> }> {
  const { config, database, host, log, signals } = parts.core
  const warn = warning(log, 'Could not look after the preview')
  let running: Running | null = null
  let isDue = false

  async function end({ job, control, done }: Running): Promise<void> {
    control.abort()
    await done
    await closeLogs(database, job)
    running = null
  }

  function start(wanted: LivePreview): Running {
    const control = new AbortController()
    const done = runPreview(parts, wanted, control.signal).then((stop) => {
      started.stop = stop
      looks.request()
    })
    const started: Running = { job: wanted.job, control, done, devices: wanted.devices }
    return started
  }

  async function look(): Promise<void> {
    const wanted = await livePreviewOn(database, host.name)
    const own = running?.job === wanted?.job ? running : null
    const stop = wanted && (own?.stop ?? stopFor(wanted, own?.devices ?? []))
    // The processes go first, so that "stopped" is true when it is read.
    if (running && (!own || stop)) await end(running)
    if (!wanted) return
    if (stop) await stopPreviews(database, { job: wanted.job }, stop)
    else if (own) own.devices = wanted.devices
    else running = start(wanted)
  }

  async function lookIfDue(): Promise<void> {
    if (!isDue && !running) return
    isDue = false
    await look().catch((error: unknown) => {
      isDue = true
      throw error
    })
  }

  await closeLeftPreviews(database, host.name)
  const looks = repeat(LOOK_MS[config.hosted ? 'hosted' : 'embedded'], lookIfDue, warn)
  function wake(): void {
    isDue = true
    looks.request()
  }
  signals.on('preview', wake)
  signals.on('sweep', () => host.hasPeers && wake())
  return {
    async close() {
      await looks.close()
      if (!running) return
      await end(running).catch(warn)
      await closeLeftPreviews(database, host.name).catch(warn)
    },
  }
}

function stopFor({ change, revision, devices }: LivePreview, devicesBefore: string[]): Stop | undefined {
  if (!change || isDropped(change)) return { reason: 'discarded' }
  if (change.revision !== revision) return { reason: 'revised' }
  return devicesBefore.every((id) => devices.includes(id)) ? undefined : { reason: 'signed_out' }
}
