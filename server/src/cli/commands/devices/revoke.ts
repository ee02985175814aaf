import { z } from 'zod'
import { Misuse, Problem } from '../../../domain/problem.ts'
import { shortId } from '../../../domain/text/device.ts'
import { counted } from '../../../domain/text/numbers.ts'
import { COMMAND } from '../../../system/installation.ts'
import type { Command } from '../../command.ts'
import { type Device, readDevices, SIGN_IN } from '../../company/devices.ts'
import { rows } from '../../company/query.ts'
import { reachCompany } from '../../company/reach.ts'
import { print } from '../../terminal/print.ts'

export function declare(command: Command): void {
  command
    .description('Sign devices out at once, and stop their notifications')
    .argument('[id...]', 'ids from the list')
    .option('--all', 'every device, and every sign-in link not yet used')
    .examples('devices revoke 3f9c01ab', 'devices revoke --all')
    .action(revokeDevices)
}

async function revokeDevices(ids: string[], { all = false }: { all?: boolean }): Promise<void> {
  if (all === ids.length > 0) throw new Misuse(`Give either ids from "${COMMAND} devices", or --all.`)
  const db = await reachCompany()
  const devices = await readDevices(db)
  const chosen = [...new Set(ids.map((id) => findDevice(devices, id)))]
  const revocations: object[] = all ? [{ all_devices: true }] : chosen.map(({ id }) => ({ device_id: id }))
  await rows(z.unknown(), db.from('revocations').insert(revocations).select())
  for (const device of chosen) print(`Signed out ${shortId(device)} (${device.name}).`)
  if (all) print(`Signed out ${counted(devices.length, 'device')}, and cancelled unused links. ${SIGN_IN}`)
}

function findDevice(devices: Device[], wanted: string): Device {
  const id = wanted.trim().toLowerCase()
  const device = devices.find((one) => one.id === id || shortId(one) === id)
  if (device) return device
  throw new Problem(
    `No signed-in device has the id "${wanted}", so nothing was revoked. "${COMMAND} devices" lists them.`,
  )
}
