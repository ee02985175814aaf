import { renderUnicodeCompact } from 'uqr'
import { type Config, loadConfig } from '../../config/config.ts'
import { lanAddresses } from '../../config/lan.ts'
import { isPageBuilt, NOT_BUILT } from '../../http/page.ts'
import { serverUrl } from '../../supabase/address.ts'
import { LINK_MINUTES, newSignInToken, signInLink } from '../../supabase/sign-in.ts'
import { COMMAND } from '../../system/installation.ts'
import { reachCompany } from '../company/reach.ts'
import { type Format, print, printJson, warn } from '../terminal/print.ts'

export interface LanOption {
  lan?: boolean
}

export function configFor({ lan }: LanOption): Config {
  const config = loadConfig()
  return lan && !config.lan ? loadConfig({ ...process.env, ECHELON_LAN: 'on' }) : config
}

export async function printSignIn(config: Config, { json }: Format = {}): Promise<void> {
  const db = await reachCompany(config)
  const token = await newSignInToken(config, db)
  const link = signInLink(serverUrl(config), token)
  const remote = []
  // A token works once. A hosted Supabase keeps only the latest, so there the links have to share it.
  for (const page of remotePages(config))
    remote.push(signInLink(page, config.hosted ? token : await newSignInToken(config, db)))
  if (json) return printJson({ link, remote })

  if (!isPageBuilt()) warn(NOT_BUILT)
  print(`Sign in: ${link}`, 'bold')
  for (const other of remote) print(`On a phone: ${other}`)
  if (remote[0]) print(renderUnicodeCompact(remote[0], { border: 2 }))
  else if (config.lan) warn('This machine has no address on a local network. Connect it to one.')
  const subject = remote.length === 0 ? 'This' : config.hosted ? 'Only the first link used' : 'Each link'
  print(
    `${subject} signs in one browser, within ${LINK_MINUTES} minutes. For another: ${COMMAND} login`,
    'dim',
  )
  if (config.hosted) print('On a hosted Supabase, each new link cancels the one before.', 'dim')
}

function remotePages({ hosted, publicUrl, lan, port }: Config): string[] {
  const onLan = (lan ? lanAddresses(lan) : []).map((address) => `http://${address}:${port}`)
  return [hosted?.pageUrl, publicUrl, ...onLan].filter((page) => typeof page === 'string')
}
