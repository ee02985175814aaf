import type { VNode } from 'preact'
import type { ProjectRow } from '../../../../src/domain/company/rows.ts'
import type { ChangeRow } from '../../../../src/domain/projects/change.ts'
import { ChangeActions } from '../../change/ChangeActions.tsx'
import { ChangeFacts } from '../../change/ChangeFacts.tsx'
import { db } from '../../data/client.ts'
import { LATEST_CHANGES, pendingChanges, settledChanges } from '../../data/live.ts'
import { readRows } from '../../data/pages.ts'
import { useReading } from '../../data/reading.ts'
import { route } from '../../router.ts'
import { lazy } from '../../ui/lazy.tsx'
import { Empty, Frame, Loaded } from '../parts/frame.tsx'
import { t } from './words.ts'
import './changes.css'

type Named = Pick<ProjectRow, 'id' | 'name' | 'branch'>

/** The grammars make it large, and the list does not need them. */
const DiffPage = lazy(async () => (await import('../diff/index.tsx')).DiffPage)

export function Changes(): VNode {
  const { argument } = route.value
  return argument ? <DiffPage argument={argument} /> : <List />
}

function List(): VNode {
  const settled = settledChanges.value.slice(0, LATEST_CHANGES)
  const byProject = Map.groupBy(pendingChanges.value, ({ project_id }) => project_id)
  const reading = useReading(
    (signal) => readRows<Named>(() => db.from('projects').select('id, name, branch').order('id'), signal),
    [Math.max(0, ...byProject.keys(), ...settled.map(({ project_id }) => project_id))],
  )
  return (
    <Frame title={t().title} summary={t().summary}>
      <Loaded reading={reading}>
        {(projects) => (
          <>
            {byProject.size === 0 && <Empty title={t().empty} text={t().emptyText} />}
            {projects
              .filter(({ id }) => byProject.has(id))
              .map(({ id, name, branch }) => (
                <section key={id} class="v-stack">
                  <h2>
                    {name} <small class="muted">{branch}</small>
                  </h2>
                  {byProject.get(id)?.map((change) => (
                    <Entry key={change.run_id} change={change} />
                  ))}
                </section>
              ))}
            {settled.length > 0 && (
              <section class="v-stack">
                <h2>{t().settled}</h2>
                {settled.map((change) => (
                  <Entry
                    key={change.run_id}
                    change={change}
                    project={projects.find(({ id }) => id === change.project_id)?.name}
                  />
                ))}
              </section>
            )}
          </>
        )}
      </Loaded>
    </Frame>
  )
}

function Entry({ change, project }: { change: ChangeRow; project?: string }): VNode {
  return (
    <article class="card changes-entry" aria-label={change.title}>
      <div class="change">
        <h3>
          <a href={`#/run/${change.latest_run_id}`}>{change.title}</a> <small class="muted">{project}</small>
        </h3>
        <ChangeFacts change={change} />
      </div>
      <div class="change">
        <ChangeActions change={change} shown={change.revision} />
      </div>
    </article>
  )
}
