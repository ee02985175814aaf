// What has come down the chain of command so far.
import { mayUse, type Member } from '../../domain/agents/agent.ts'
import { namedIn, specialistsOf } from '../../domain/agents/roster.ts'
import type { Run } from '../../domain/runs/run.ts'
import { ownDomain, whoCovers } from '../../pipeline/core/chain.ts'
import { wordsOf } from '../../pipeline/core/chairman-words.ts'
import { writesDocuments } from '../../pipeline/tasks/documents.ts'
import type { Briefing } from './briefing.ts'
import { headed, type Part, quote, quoteEach } from './layout.ts'

export function operationsOrder({ opord }: Run): string {
  if (!opord) return ''
  const names = ['situation', 'mission', 'execution', 'sustainment', 'command'] as const
  return headed(
    "The CEO's operations order",
    quoteEach(names.map((label) => ({ label, text: opord[label] }))),
  )
}

export function delegations(run: Run): string {
  return headed(
    'Objectives, by officer',
    quoteEach(run.delegations.map(({ officer, objective }) => ({ label: officer, text: objective }))),
  )
}

export function ruling({ debate }: Run): string {
  return headed("The CEO's ruling, which overrides the operations order", quote(debate.ruling ?? ''))
}

export function argumentsMade(heading: string, made: Run['debate']['opinions']): string {
  return headed(
    heading,
    quoteEach(
      made.map(({ officer, agree, argument }) => ({
        label: `${officer} ${agree ? 'agrees' : 'disagrees'}`,
        text: argument,
      })),
    ),
  )
}

export function officers({ roster }: Run): string {
  const members = roster.filter(({ rank }) => rank === 'officer')
  return headed('The officers, by id', quoteEach(members.map(({ id, role }) => ({ label: id, text: role }))))
}

const SPECIALIST_CHARS = 160

export function knownDomains(run: Run): string {
  const { roster, staffed } = run
  const led = roster.filter(({ rank }) => rank === 'leader')
  const isLed = (domain = ''): boolean => led.some(({ domains }) => domains[0] === domain)
  const workers = roster.filter(({ rank, domains }) => rank === 'worker' && !isLed(domains[0]))
  const shortRole = ({ role }: Member): string =>
    role.length > SPECIALIST_CHARS ? `${role.slice(0, SPECIALIST_CHARS)}…` : role
  const onlyDocuments = (domain: string): string =>
    writesDocuments(run, whoCovers(run, 'worker', domain)) ? ' (documents only)' : ''
  return headed(
    'Domains',
    quoteEach(
      [
        ...led.flatMap(({ domains, role }) => domains.slice(0, 1).map((label) => ({ label, text: role }))),
        ...workers.map((one) => ({
          label: ownDomain(run, one),
          text: `${shortRole(one)}${mayUse(one, 'edit') ? '' : ' (edits nothing, and writes a report)'}`,
        })),
      ].map(({ label, text }) => ({ label, text: text + onlyDocuments(label) })),
    ),
    staffed.unlisted > 0 &&
      `${staffed.unlisted} more specialists are not listed. To see those for a craft, give the domain \`find: \` with a few English words, and you are asked again.`,
  )
}

export function namedDomains(run: Run): Part {
  const named = namedIn(wordsOf(run).join('\n'), specialistsOf(run.roster)).map((one) => ownDomain(run, one))
  return (
    named.length > 0 &&
    `The chairman's words name ${named.join(', ')}. If they ask for that agent, that is the domain.`
  )
}

export function whyReplan({ replan }: Run): string {
  if (!replan) return ''
  return headed(
    'Why this is being planned again',
    `The ${replan.from} sent it back${replan.reason.trim() ? ':' : ' and gave no reason.'}`,
    quote(replan.reason),
  )
}

export function toolHolders({ run, toolServers = [] }: Briefing): string {
  const holder = (id: string): string => {
    const member = run.roster.find((one) => one.id === id)
    return member?.rank === 'leader' || member?.rank === 'worker'
      ? `${id} (domain ${ownDomain(run, member)})`
      : id
  }
  return headed(
    "Who has the tools of the chairman's own servers. An order that needs one goes to such a domain",
    quoteEach(toolServers.map(({ name, agents }) => ({ label: name, text: agents.map(holder).join(', ') }))),
  )
}
