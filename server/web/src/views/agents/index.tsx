import type { VNode } from 'preact'
import { everyAgent } from '../../data/live.ts'
import { route } from '../../router.ts'
import { lazy } from '../../ui/lazy.tsx'
import { Empty, Frame } from '../parts/frame.tsx'
import { agentLink, IMPORT_LINK } from '../parts/agent-link.ts'
import { Profile } from './profile.tsx'
import { Roster } from './roster.tsx'
import { t } from './words.ts'
import './agents.css'

/** It brings a YAML parser. */
const Import = lazy(async () => (await import('./import/import.tsx')).Import)

export function Agents(): VNode {
  const { argument } = route.value
  if (!argument) return <Roster />
  if (`#/agents/${argument}` === IMPORT_LINK) return <Import />
  const agent = everyAgent.value.find(({ id }) => agentLink(id) === `#/agents/${argument}`)
  if (agent) return <Profile key={agent.id} agent={agent} />
  return (
    <Frame title={t().title} back={['#/agents', t().title]}>
      {everyAgent.value.length > 0 && <Empty title={t().missing} text={t().missingText} />}
    </Frame>
  )
}
