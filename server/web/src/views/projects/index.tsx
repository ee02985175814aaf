import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ProjectRow } from '../../../../src/domain/company/rows.ts'
import { placeOf } from '../../../../src/domain/projects/project.ts'
import { db } from '../../data/client.ts'
import { replyingTo } from '../../data/draft.ts'
import { readRows } from '../../data/pages.ts'
import { orderProject, projectsMark } from '../../data/projects.ts'
import { Empty, Frame, Loaded } from '../parts/frame.tsx'
import { useReading } from '../../data/reading.ts'
import { runsMark } from '../parts/run-list.tsx'
import { adding, AddProject, NOTHING_TYPED } from './add.tsx'
import { Decisions } from './decisions.tsx'
import { editsOf } from './form.ts'
import { Notes } from './notes.tsx'
import { Offer } from './offer.tsx'
import { Settings } from './settings.tsx'
import { t } from './words.ts'
import { Work } from './work.tsx'
import './projects.css'

export function Projects(): VNode {
  const reading = useReading(
    (signal) =>
      readRows<ProjectRow>(() => db.from('projects').select().order('id', { ascending: false }), signal),
    [runsMark(), projectsMark.value],
  )
  const add = !adding.value && (
    <button class="button" onClick={() => (adding.value = NOTHING_TYPED)}>
      {t().addProject}
    </button>
  )
  return (
    <Frame title={t().title} summary={t().summary} controls={add}>
      {adding.value && <AddProject typed={adding.value} />}
      <Loaded reading={reading}>
        {(projects) =>
          projects.length === 0 ? (
            <Empty title={t().empty} text={t().emptyText} order />
          ) : (
            <div class="v-stack">
              {projects.map((project, index) => (
                <Project key={project.id} project={project} first={index === 0} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Frame>
  )
}

/** Its runs are read only once it is open. */
function Project({ project, first }: { project: ProjectRow; first: boolean }): VNode {
  const [open, setOpen] = useState(first || editsOf(project).value !== null)

  function orderHere(): void {
    orderProject.value = project.name
    replyingTo.value = null
  }

  return (
    <details class="project" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="project-name">
          <h2>{project.name}</h2>
          <span class="chip">
            {t().phases[project.phase]}
            {project.phase_pinned && ` · ${t().pinned}`}
          </span>
          {project.standing_tokens !== null && (
            <span class="chip" data-tone="warn">
              {t().standing}
            </span>
          )}
          {project.managed && <span class="chip">{t().managed}</span>}
        </span>
        <span class="v-facts">
          <span>{placeOf(project)}</span>
          <span>{project.branch}</span>
          <span>{t().builds(project.builds)}</span>
          {project.deployed && <span>{t().deployed}</span>}
        </span>
      </summary>
      {open && (
        <div class="project-body">
          <div>
            <Offer project={project} />
            <a class="button" href="#/" onClick={orderHere}>
              {t().order}
            </a>
            <Work project={project} />
            <Notes project={project.id} />
          </div>
          <div>
            <Decisions project={project} />
            <Settings project={project} />
          </div>
        </div>
      )}
    </details>
  )
}
