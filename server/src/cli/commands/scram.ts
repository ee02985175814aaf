import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Config, loadEmergencyConfig } from '../../config/config.ts'
import { makeDataFolder } from '../../config/home.ts'
import { stopEverything } from '../../runner/stop.ts'
import { kindMismatch } from '../../store/home-company.ts'
import { serverState } from '../../supabase/server-state.ts'
import type { Command } from '../command.ts'
import { reachCompany } from '../company/reach.ts'
import { awaitHalted } from '../company/runs.ts'
import { send } from '../company/send.ts'
import { print, warn } from '../terminal/print.ts'

const WAIT_MS = 2000

export function declare(command: Command): void {
  command.description('Stop every agent and check now, until "echelon lift"').action(scram)
}

async function scram(): Promise<void> {
  const { config, fault } = loadEmergencyConfig()
  const told = await Promise.race([
    tellServer(config).catch(() => false),
    sleep(WAIT_MS, false, { ref: false }),
  ])
  // The server is stopped, frozen or without its database. Its runners go on regardless, so they are ended here.
  if (!told) await stopHere(config)
  print('SCRAM. Every agent and check is stopped, and nothing starts until "echelon lift".', 'bold')
  if (!told && !existsSync(config.home.host) && !existsSync(config.home.keys))
    warn(
      `No server has run in ${config.home.root}. If yours has another home, set ECHELON_HOME and run this again.`,
    )
  if (fault)
    warn(`That is the company in ${config.home.root}. Before "echelon lift", put this right:\n${fault}`)
}

async function tellServer(config: Config): Promise<boolean> {
  if (kindMismatch(config)) return false
  if (!config.hosted && (await serverState(config)) !== 'ok') return false
  const db = await reachCompany(config)
  await send(db, { msg_type: 'control', content: 'scram' })
  return awaitHalted(db, true)
}

async function stopHere({ home }: Config): Promise<void> {
  makeDataFolder(home.root)
  await writeFile(home.scram, '', { flush: true })
  await stopEverything(home.spool)
}
