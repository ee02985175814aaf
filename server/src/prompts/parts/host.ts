import type { Briefing } from './briefing.ts'
import { headed, lines, oneLine } from './layout.ts'

/** What commands can reach, for whoever writes or runs them. */
export function network({ isOffline }: Briefing): string {
  return isOffline
    ? 'There is no network, and the dependencies are installed already.'
    : 'Only package registries, GitHub and approved hosts can be reached.'
}

/** A project's settings show which tools work, so only a plan that has to propose them is given the list. */
export function hostText(briefing: Briefing): string {
  const { host, run } = briefing
  if (!host) return ''
  const isListed = !run.project?.settings
  return headed(
    'The host',
    lines(
      `${oneLine(host.system)}.`,
      isListed && `On PATH: ${host.tools.join(', ') || 'no toolchain'}.`,
      isListed && host.lacks.length > 0 && `Not there: ${host.lacks.join(', ')}.`,
      host.sandboxed
        ? `Commands write only in the checkout: no \`sudo\`, Docker or global install. ${network(briefing)}`
        : 'There is no sandbox, so install nothing outside the checkout.',
    ),
  )
}
