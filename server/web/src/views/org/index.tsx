import type { VNode } from 'preact'
import type { Rank } from '../../../../src/domain/agents/agent.ts'
import type { AgentRow } from '../../../../src/domain/agents/agent-rows.ts'
import { regularsOf } from '../../../../src/domain/agents/roster.ts'
import { agents, openRuns, runningCalls } from '../../data/live.ts'
import { doing, stepsUnderWay } from '../../data/shown.ts'
import { Empty, Frame } from '../parts/frame.tsx'
import { nameOf } from '../../words.ts'
import { agentLink } from '../parts/agent-link.ts'
import { RunList } from '../parts/run-list.tsx'
import { AtWork, ServerAtWork } from './at-work.tsx'
import { Convene } from './convene.tsx'
import { teamsOf } from './teams.ts'
import { t, teamName } from './words.ts'
import './org.css'

export function Org(): VNode {
  const [staff, calls] = [agents.value, runningCalls.value]
  if (staff.length === 0) {
    return (
      <Frame title={t().title}>
        <Empty title={t().empty} text={t().emptyText} />
      </Frame>
    )
  }
  const ranked = (wanted: Rank): AgentRow[] => staff.filter(({ rank }) => rank === wanted)
  const busy = staff.filter(({ id }) => calls.some(({ agent_id }) => agent_id === id)).length
  const regulars = new Set(regularsOf(staff))
  const shown = staff.filter((one) => regulars.has(one) || calls.some(({ agent_id }) => agent_id === one.id))
  const oldestFirst = calls.toSorted((a, b) => Date.parse(a.started_at) - Date.parse(b.started_at))
  return (
    <Frame
      title={t().title}
      summary={t().summary(busy, staff.length)}
      controls={
        <div class="v-buttons">
          <a class="button" href="#/agents">
            {t().manage}
          </a>
          <Convene />
        </div>
      }
    >
      <section class="v-stack" aria-label={t().now}>
        <h2 class="sr-only">{t().now}</h2>
        {calls.length + stepsUnderWay.value.length === 0 ? (
          <p class="panel muted">{t().quiet}</p>
        ) : (
          <ul class="org-calls">
            {oldestFirst.map((call) => (
              <AtWork key={call.id} call={call} />
            ))}
            {stepsUnderWay.value.map(({ run, work }) => (
              <ServerAtWork key={work.key} run={run} work={work} />
            ))}
          </ul>
        )}
        {openRuns.value.length > 0 && <RunList rows={openRuns.value} />}
      </section>
      <section class="org-chart" aria-label={t().chart}>
        <h2 class="sr-only">{t().chart}</h2>
        <p class="org-chairman">
          <strong>{t().chairman}</strong> {t().you}
        </p>
        <ul class="org-tier">{ranked('ceo').map(seat)}</ul>
        {ranked('officer').length > 0 && (
          <ul class="org-tier org-officers" aria-label={t().officers}>
            {ranked('officer').map(seat)}
          </ul>
        )}
        <div class="org-tier org-teams">
          {teamsOf(shown).map(([domain, members]) => (
            <Team key={domain} name={teamName(domain)} members={members} />
          ))}
          <Team name={t().evaluators} members={ranked('evaluator')} />
        </div>
        {shown.length < staff.length && (
          <a class="button quiet v-more" href="#/agents">
            {t().specialists(staff.length - shown.length)}
          </a>
        )}
      </section>
    </Frame>
  )
}

function Team({ name, members }: { name: string; members: AgentRow[] }): VNode {
  return (
    <div class="v-stack">
      <h3 class="label">{name}</h3>
      <ul class="org-team">{members.map(seat)}</ul>
    </div>
  )
}

const seat = (agent: AgentRow): VNode => <Seat key={agent.id} agent={agent} />

function Seat({ agent }: { agent: AgentRow }): VNode {
  // One agent can fill several slots at once.
  const calls = runningCalls.value.filter(({ agent_id }) => agent_id === agent.id)
  const kinds = [...new Set(calls.map(({ kind }) => doing(kind)))].join(', ')
  return (
    <li
      class="org-seat"
      data-rank={agent.rank}
      data-tone={calls.length > 0 ? 'accent' : undefined}
      title={agent.role}
    >
      <a href={agentLink(agent.id)}>{nameOf(agent.id)}</a>
      <span>
        {kinds || t().idle}
        {calls.length > 1 && ` ×${calls.length}`}
      </span>
    </li>
  )
}
