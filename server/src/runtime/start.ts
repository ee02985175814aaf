// Starts the work: SCRAM first, then the jobs that were under way, then new messages.
import { NUDGES, RETRY } from '../store/hosts.ts'
import { coalesce, repeat, warning } from '../system/coalesce.ts'
import { watchChanges } from './changes/watch.ts'
import { openLease } from './hosts/lease.ts'
import { openPeers } from './hosts/peers.ts'
import { collectOutbox, openEmergencyInbox, openInbox } from './inbox/inbox.ts'
import type { MessageParts } from './inbox/messages.ts'
import { startExecutor } from './jobs/executor.ts'
import type { Owners } from './jobs/owner.ts'
import { billingPublisher, holdPublisher } from './limits/publish.ts'
import { openScramTriggers } from './limits/scram-triggers.ts'
import { closedBy, type Runtime } from './open.ts'
import { openPreviews } from './previews/host.ts'
import { publishMissingNotes } from './projects/memory.ts'
import { openPreparingAhead } from './upkeep/prepare-ahead.ts'
import { openRestaffing } from './runs/restaff.ts'
import { openCleanup } from './upkeep/cleanup.ts'
import { openCouncil } from './upkeep/council.ts'
import { openPruning } from './upkeep/pruning.ts'
import { openRetention } from './upkeep/retention.ts'
import { stayAwake } from './upkeep/stay-awake.ts'

/** How often to check for work whose notification was lost. Each query of a hosted database costs egress. */
const SWEEP_MS = { embedded: 2000, hosted: 15_000 }

/** Returns a function that reads the inbox now. `undo` is given what stops each part. */
export async function startRuntime(
  runtime: Runtime,
  { owners, takeMail }: { owners: Owners; takeMail: MessageParts['takeMail'] },
  undo: AsyncDisposableStack,
): Promise<() => void> {
  const { core, provider, providerWaits, queue, routing, runners, runs, scram, staff } = runtime
  const { config, database, host, log, signals } = core
  const closing = closedBy(undo)

  // A SCRAM that was given while the server was down holds before any job is looked at.
  const emergencies = closing(openEmergencyInbox(core, scram, providerWaits))
  await emergencies.run()
  // After the rows, so that a waiting `lift` cannot undo it.
  closing(await openScramTriggers(core, scram, runners, emergencies.request))

  const peers = closing(openPeers({ ...runtime, owners }))
  const lease = closing(await openLease(runtime, peers.request))
  closing(await openPreviews(runtime))
  closing(openPreparingAhead(runtime))
  closing(openCleanup(runtime)).request()
  await closing(openRestaffing(runtime)).run()
  undo.use(await startExecutor(runtime, owners))
  undo.use(stayAwake(core, () => hasWork(runtime)))
  const inbox = closing(openInbox({ ...runtime, takeMail }))
  closing(watchChanges(runtime)).request()
  closing(openCouncil(core, runs, () => !scram.isOn() && provider.usual() !== null))
  closing(openRetention(core)).request()
  closing(openPruning(core, runtime.workspace)).request()
  await publishMissingNotes(core).catch(warning(log, "A project's notes are shown after its next run"))
  const publishHold = holdPublisher(database, routing)
  const publishBilling = billingPublisher(core, provider, providerWaits.overages)
  await publishBilling()
  const sweep = repeat(
    SWEEP_MS[config.hosted ? 'hosted' : 'embedded'],
    async () => {
      emergencies.request()
      await scram.sync()
      await providerWaits.overages.sync()
      await queue.recover()
      signals.emit('sweep')
      await collectOutbox(config.home, database).finally(inbox.request)
      await publishHold()
      await publishBilling()
      await staff.sync()
    },
    warning(log, 'A sweep failed'),
  )
  closing(sweep)
  signals.on('permission', () => providerWaits.overages.isAny() && sweep.request())
  const nudged = coalesce(
    async () => {
      if (!host.hasPeers) lease.renew()
      await scram.sync()
      signals.emit('mail')
      signals.emit('permission')
      signals.emit('preview')
      signals.emit('pr')
    },
    warning(log, "Another host's news waits for the sweep"),
  )
  closing(nudged)
  if (config.hosted)
    closing(database.listen(NUDGES, (news) => (news === RETRY ? providerWaits.retryNow() : nudged.request())))
  sweep.request()
  return () => {
    emergencies.request()
    inbox.request()
  }
}

/** A job that waits for a provider counts, since a sleeping machine would not take it up again. */
function hasWork({ running, routing, scram }: Runtime): boolean {
  const cause = routing.hold()?.cause
  const waits = (cause === 'rate_limit' || cause === 'overloaded') && running.size > 0
  return !scram.isOn() && (waits || running.values().some(({ slot }) => slot !== null))
}
